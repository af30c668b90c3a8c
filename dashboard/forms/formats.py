"""How a field's value is shown in its input, and read from it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from woundtrack.core.wording import format_day

_DECIMAL = re.compile(r"-?(\d{1,9}([.,]\d*)?|[.,]\d+)", re.ASCII)
_WHOLE = re.compile(r"-?\d{1,9}", re.ASCII)
# A numeric keypad may have no hyphen, so the eight digits alone will do.
_DAY = re.compile(r"(\d{4})(\d\d)(\d\d)|(\d{4})[-/., ](\d\d?)[-/., ](\d\d?)", re.ASCII)


@dataclass(frozen=True)
class Format:
    write: Callable[[Any], Any] = lambda value: value
    parse: Callable[[Any], Any] = lambda entry: entry
    """Raises ValueError, with the words to show beside the field."""
    words: Callable[[Any], str] = str
    """A value that is not blank, in a sentence."""

    def read(self, entry: Any) -> Any:
        """What cannot be parsed is kept as typed, so that it is never taken for a blank."""
        return entry if self.fault(entry) else self.parse(entry)

    def fault(self, entry: Any) -> str:
        try:
            self.parse(entry)
        except ValueError as error:
            return str(error)
        return ""


def choice(labels: Mapping[Any, str]) -> Format:
    return Format(
        write=lambda value: value if value in labels else None,
        words=lambda value: labels.get(value, str(value)),
    )


def choices(labels: Mapping[Any, str]) -> Format:
    return Format(
        write=lambda values: [value for value in values or () if value in labels],
        words=lambda values: ", ".join(map(choice(labels).words, values)),
    )


def as_day(value: str | None) -> date | None:
    """Of a date field's value. None while it is blank, or is no date."""
    return None if not value or DAY.fault(value) else date.fromisoformat(DAY.parse(value))


def _typed(parse: Callable[[str], object], words: Callable[[Any], str]) -> Format:
    return Format(_as_text, lambda entry: parse(entry.strip()) if entry.strip() else None, words)


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.10f}".rstrip("0").removesuffix(".")
    return "" if value is None else str(value)


def _decimal(text: str) -> float:
    if not _DECIMAL.fullmatch(text):
        raise ValueError("Type a number, such as 0.5 or 0,5.")
    return float(text.replace(",", "."))


def _whole(text: str) -> int:
    if not _WHOLE.fullmatch(text):
        raise ValueError("Type a whole number.")
    return int(text)


def _day(text: str) -> str:
    if not (parts := _DAY.fullmatch(text)):
        raise ValueError("Type the year, month and day, such as 2026-03-31.")
    try:
        return date(*(int(part) for part in parts.groups() if part)).isoformat()
    except ValueError:
        raise ValueError("There is no such date. Check the month and the day.") from None


def _day_words(value: str) -> str:
    return format_day(day) if (day := as_day(value)) else value


TEXT = Format(_as_text)
TICK = Format(bool, words=lambda ticked: "ticked" if ticked else "not ticked")
DECIMAL = _typed(_decimal, _as_text)
WHOLE = _typed(_whole, _as_text)
DAY = _typed(_day, _day_words)
