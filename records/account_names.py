"""Account names, which a reader of the audit must be able to tell apart."""

import re
import unicodedata
from hashlib import sha256

from woundtrack.records.errors import InvalidError
from woundtrack.records.matching import PLAIN_LETTERS

MAX_NAME_LENGTH = 50

# One alphabet, since others hold letters that look the same. No brackets: they mark the actors
# that have no account.
_ALLOWED = re.compile(r"[a-z0-9][a-z0-9 .'’@_-]+")
_LOOKALIKES = str.maketrans("01i", "oll", " .'’@_-")


def checked_name(typed: str) -> str:
    name = " ".join(unicodedata.normalize("NFKC", typed).split())
    if not 2 <= len(name) <= MAX_NAME_LENGTH:
        raise InvalidError({"name": f"A name has 2 to {MAX_NAME_LENGTH} characters."})
    if not _ALLOWED.fullmatch(_unaccented(name)):
        words = "Write the name in Latin letters and digits, with spaces or . ' @ _ - among them."
        raise InvalidError({"name": words})
    return name


def name_key(name: str) -> str:
    """The same for names that differ only in case, accents, punctuation or lookalike letters."""
    return _unaccented(name).translate(_LOOKALIKES).replace("rn", "m").replace("vv", "w")


def name_digest(typed: str) -> str:
    """Too short to give away a password that was typed in place of the name."""
    return sha256(name_key(typed).encode()).hexdigest()[:6]


def _unaccented(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).casefold()
    return re.sub(r"[\u0300-\u036f]", "", letters).translate(PLAIN_LETTERS)
