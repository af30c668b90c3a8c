"""Numbers as people write them. One that can be read two ways is asked about."""

import re
from collections.abc import Iterable

from woundtrack.core.errors import InputError
from woundtrack.exchange.sheets.headings import UNITS, key_of
from woundtrack.exchange.sheets.report import Question, quoted

_MARKS = {"point": ".", "comma": ","}
_AMOUNT = re.compile(r"([+-]?[.,]?\d[\d.,]*(?:e[+-]?\d{1,3})?)\s*([a-z%][a-z .^2]*)?", re.I)
AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
"""Such as 1.234, which some read as over a thousand."""
_SPACED = re.compile(r"^([1-9]\d{0,2})[ '’](?=\d{3}(?!\d))")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(?!\1)[.,]\d+")


class AmountReader:
    """For one file. Its other numbers may show its decimal mark, as 2,5 does."""

    def __init__(self, texts: Iterable[str], answer: str | None, separator: str | None) -> None:
        numbers = (match[1] for text in texts if (match := _amount_in(text)))
        seen = {_last_mark(one) for one in numbers if not AMBIGUOUS.fullmatch(one)} - {""}
        if separator == ",":
            seen = seen or {"."}
        self._answered = _MARKS[answer] if answer else None
        self._shown = seen.pop() if len(seen) == 1 else None

    def read(self, text: str, unit: str, factor: float | None) -> float:
        """In `unit`. `factor` is the heading's, and a unit in the cell must agree with it."""
        if not (match := _amount_in(text)):
            raise InputError(f"{quoted(text)} is not a number.")
        if match[2]:
            own = UNITS.get(unit, {}).get(key_of(match[2]))
            if own is None or factor not in (None, own):
                raise InputError(f"{quoted(text)} is not a number in this column's unit.")
            factor = own
        return converted(self._number(match[1]), unit, factor)

    def _number(self, text: str) -> float:
        mark, digits = _last_mark(text), text
        if AMBIGUOUS.fullmatch(text):
            if not self._answered and mark != self._shown:
                readings = {
                    name: text.replace(mark, "." if mark == one else "")
                    for name, one in _MARKS.items()
                }
                words = {name: f"{float(number):g}" for name, number in readings.items()}
                raise Question("decimal", f"Which number is {quoted(text)}?", words)
            if self._answered not in (None, mark):
                digits = text.replace(mark, "")
        elif grouped := _GROUPED.fullmatch(text):
            digits = text.replace(grouped[1], "")
        try:
            return float(digits.replace(",", "."))
        except ValueError:
            raise InputError(f"{quoted(text)} is not a number.") from None


class NoUnitError(InputError):
    def __init__(self, unit: str) -> None:
        super().__init__(f"This heading names no unit. Add it, such as ({unit}).")


def converted(number: float, unit: str, factor: float | None) -> float:
    if factor is None and unit.startswith("cm"):
        raise NoUnitError(unit)
    return round(float(number) * (factor or 1), 9)


def _amount_in(text: str) -> re.Match[str] | None:
    return _AMOUNT.fullmatch(_SPACED.sub(r"\1", text))


def _last_mark(number: str) -> str:
    return re.sub(r"[^.,]", "", number)[-1:]
