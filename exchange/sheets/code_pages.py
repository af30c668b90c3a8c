"""A CSV file's text. Excel saves in its computer's code page, and does not say which."""

import re

import chardet

from woundtrack.core.errors import InputError
from woundtrack.exchange.sheets.report import Question, quoted

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le")
_WINDOWS = {
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
}
_CODE_PAGES = _WINDOWS | {"mac-roman": "Macintosh", "cp850": "MS-DOS"}
_ACCENTED_WORD = re.compile(r"(?<![A-Za-z])[A-Za-z]*[^\x00-\x7f][A-Za-z\x80-\U0010ffff]*")
# What a wrong code page makes of a name: JosŽ, Mu¤oz, Íßêïò.
_MISSPELT = re.compile(
    r"[a-z][À-ÖØ-ÞŒŠŽŸŹ\u201a†‡„]|[A-Za-z][Ÿ\u0370-\u04ff]|[a-z][¡-±¶-¹»-¿][a-z]|[a-z]–[a-z]|^[À-ÿ]{2,}$"
)


def decode(content: bytes, encoding: str | None) -> tuple[str, str | None]:
    """The text, and the code page if it was guessed. Asks where the guess spells a word badly."""
    likely = [*_UNICODE, *_WINDOWS]
    used = (
        encoding
        or chardet.detect(content, max_bytes=len(content), include_encodings=likely)["encoding"]
    )
    if not used:
        raise InputError("This is not a CSV or Excel file.")
    try:
        text = content.decode(used).removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        raise InputError(f"This file cannot be read as {used}. Save it as CSV UTF-8.") from None
    if encoding or used.lower() in _UNICODE:
        return text, None
    if word := next(filter(_MISSPELT.search, _ACCENTED_WORD.findall(text)), None):
        spellings = {page: word.encode(used).decode(page, "replace") for page in _CODE_PAGES}
        choices = {page: f"{quoted(one)} ({_CODE_PAGES[page]})" for page, one in spellings.items()}
        raise Question("encoding", "This file is not Unicode. Which spelling is right?", choices)
    return text, used
