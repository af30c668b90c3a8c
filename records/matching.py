"""Names and record numbers, as people mistype them."""

import unicodedata
from difflib import SequenceMatcher

# Letters that Unicode does not split into a base and an accent.
PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "\u0131": "i"}
)
_ALIKE_RATIO = 0.8


def words_of(text: str) -> list[str]:
    """Without case, accents or punctuation."""
    letters = (
        unicodedata.normalize("NFKD", text).casefold().translate(PLAIN_LETTERS).replace("-", " ")
    )
    return "".join(c for c in letters if c.isalnum() or c.isspace()).split()


def name_key(name: str) -> str:
    """The same whichever name comes first."""
    return " ".join(sorted(words_of(name)))


def record_key(record_number: str) -> str:
    """Without case or spacing. Leading zeros count."""
    return "".join(unicodedata.normalize("NFKC", record_number).casefold().split())


def search_text(name: str, record_number: str) -> str:
    return f"{' '.join(words_of(name))} {''.join(words_of(record_number))}"


def names_alike(one_key: str, other_key: str) -> bool:
    """A shared word, as after a marriage, or a slip of the keys."""
    shared = {word for word in one_key.split() if len(word) > 1} & set(other_key.split())
    return bool(shared) or SequenceMatcher(None, one_key, other_key).ratio() >= _ALIKE_RATIO
