"""One column's cells as its values."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cache

from woundtrack.core.errors import InputError
from woundtrack.core.healing.findings import Choice, Pocket
from woundtrack.core.healing.outcomes import Ending, Fate
from woundtrack.exchange.sheets.amounts import AmountReader, NoUnitError, converted
from woundtrack.exchange.sheets.columns import Code, Part
from woundtrack.exchange.sheets.days import DayReader
from woundtrack.exchange.sheets.grid import Cell, ErrorCell, Formatted
from woundtrack.exchange.sheets.headings import Heading, key_of
from woundtrack.exchange.sheets.report import quoted
from woundtrack.exchange.sheets.values import LENGTHS, AtLeast, text_of
from woundtrack.records.inputs import BodyPosition, Stage, validated
from woundtrack.records.views import Staging

UNKNOWN = {"", "-", "–", "—", "?", "n/a", "na", "nan", "null", "unknown", "not assessed"}
_YES_NO = dict.fromkeys(("yes", "y", "true", "1"), True)
_YES_NO |= dict.fromkeys(("no", "n", "false", "0"), False)
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4, "v": 5, "vi": 6}
_OTHER_WORDS = {
    "female": "f, woman",
    "male": "m, man",
    "left": "l",
    "right": "r",
    "died": "dead, death, deceased",
    "in_care": "active",
    "pressure": "pressure ulcer, pressure injury, pressure sore",
    "diabetic_foot": "diabetic, diabetic foot ulcer, dfu",
    "venous": "venous ulcer, venous leg ulcer, vlu",
    "arterial": "arterial ulcer",
    "surgical": "surgical wound",
    "traumatic": "trauma",
    "amputated": "amputation",
    "transferred": "transfer",
    "discharged": "discharge",
    "epithelialising": "epithelializing",
    "oedematous": "edematous",
    "deep_tissue": "dti, deep tissue injury",
    **{f"stage_{n}": f"{n}, {numeral}, stage {numeral}" for numeral, n in _ROMAN.items()},
}
_AT_LEAST = re.compile(r"(?:at least|>=?|≥)\s*", re.I)
_POCKET = re.compile(r"(.+?)\s*(?:at|from) (\d\d?)(?: to (\d\d?))?(?: o.clock)?", re.I)
_CLOSURE = re.compile(r"(healed|surgically closed) on (.+?),? reopened on (.+)", re.I)
_INVISIBLE = re.compile("[\0\u200b\ufeff]")
_EXACT_DIGITS = 15


@dataclass(frozen=True)
class CellReader:
    heading: Heading
    amounts: AmountReader
    days: DayReader

    def read(self, cell: Cell) -> object:
        """None for an unknown. Raises InputError."""
        column = self.heading.column
        if isinstance(cell, ErrorCell):
            raise InputError(f"This cell holds the spreadsheet's error {cell.code}.")
        if column.holds is Code:
            return _code(cell) or None
        if column.holds is str:
            return shown(cell) or None
        if isinstance(cell, date) and column.holds is date:
            return cell
        if (text := plain(cell)).casefold() in UNKNOWN:
            return None
        if column.holds in (float, int):
            return self._number(cell, text)
        if not column.many:
            return self._word(text)
        if key_of(text) in ("none", "no", "nil", "noneseen"):
            return ()
        parts = re.split(";" if column.holds in (Pocket, Ending) else "[;,\n]", text)
        return tuple(dict.fromkeys(self._word(part.strip()) for part in parts if part.strip()))

    def _number(self, cell: Cell, text: str) -> object:
        column, factor = self.heading.column, self.heading.factor
        if column.field == "phototype" and text.lower() in _ROMAN:
            return _ROMAN[text.lower()]
        traced = column.part is not Part.VISIT and column.field in (*LENGTHS, "area_cm2")
        if traced and (partial := _AT_LEAST.match(text)):
            return AtLeast(self.amounts.read(text[partial.end() :], column.unit, factor))
        if isinstance(cell, Formatted):
            cell, factor = self._unformatted(cell)
        if isinstance(cell, int | float) and not isinstance(cell, bool):
            number = converted(cell, column.unit, factor)
        else:
            number = self.amounts.read(text, column.unit, factor)
        if column.holds is int and not number.is_integer():
            raise InputError(f"{quoted(text)} is not a whole number.")
        return column.holds(number)

    def _unformatted(self, cell: Formatted) -> tuple[float, float | None]:
        """Its number and factor, since a format such as 0" mm" can hold the unit."""
        unit, factor = self.heading.column.unit, self.heading.factor
        literals = re.findall(r'"([^"]*)"|\\(.)', cell.pattern.partition(";")[0])
        words = "".join(map("".join, literals)).strip()
        if "%" in cell.pattern and "%" not in words:
            if unit != "%":
                raise InputError("This cell is formatted as a percentage.")
            return 100 * cell.number, factor
        if re.search("[a-z]", words, re.I):
            factor = self.amounts.read(plain(f"1 {words}"), unit, factor)
        return cell.number, factor

    def _word(self, text: str) -> object:
        holds = self.heading.column.holds
        if holds is date:
            return self.days.read(text)
        if holds is bool:
            if (answer := _YES_NO.get(text.casefold().rstrip("."))) is None:
                raise InputError(f"{quoted(text)} is neither Yes nor No.")
            return answer
        if issubclass(holds, Choice):
            return _choice(holds, text)
        if holds is Staging:
            stage, _, day = text.partition(" on ")
            return _choice(Stage, stage), self.days.read(day) if day else None
        if holds is Ending and (match := _CLOSURE.fullmatch(text)):
            return Ending(Fate(_choice(Fate, match[1])), *map(self.days.read, match.groups()[1:]))
        if holds is Pocket and (match := _POCKET.fullmatch(text)):
            with suppress(NoUnitError):
                depth = self.amounts.read(match[1], "cm", None)
                return validated(Pocket, depth_cm=depth, from_clock=match[2], to_clock=match[3])
        if holds is BodyPosition:
            with suppress(ValueError, InputError):
                view, x, y = text.lower().split()
                return validated(BodyPosition, view=view, x=x, y=y)
        raise InputError(f"{quoted(text)} is not understood. {self.heading.column.hint}")


def shown(cell: Cell) -> str:
    if not isinstance(cell, str):
        return text_of(cell.number if isinstance(cell, Formatted) else getattr(cell, "code", cell))
    return tidy(cell)


def tidy(text: str) -> str:
    """Without what differs between systems and cannot be seen."""
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).replace("\r\n", "\n").strip()


def plain(cell: Cell) -> str:
    """With full-width letters and digits as the usual ones."""
    return unicodedata.normalize("NFKC", shown(cell)).replace("−", "-")


def _code(cell: Cell) -> str:
    number = cell.number if isinstance(cell, Formatted) else cell
    text = shown(cell)
    too_long = isinstance(number, int | float) and abs(number) >= 10**_EXACT_DIGITS
    if isinstance(cell, date) or too_long or re.fullmatch(r"\d([.,]\d+)?E\+\d+", text):
        raise InputError(
            f"A spreadsheet has turned this into {quoted(text)}. Format the column as text, and "
            "enter it again."
        )
    if isinstance(cell, Formatted) and text.isdigit():
        return _padded(text, cell.pattern)
    kept = re.fullmatch(r'="([^"]*)"', text)  # How some systems shield zeros in CSV.
    return kept[1] if kept else text


def _padded(digits: str, pattern: str) -> str:
    """As a format such as 000000 or "A"00-000 shows them."""
    marks = re.findall(r'"[^"]*"|\\.|.', re.sub(r"\[.*?\]", "", pattern).partition(";")[0])
    if "0" not in marks or {".", ",", "%", "E"} & set(marks):
        return digits
    filled = digits.zfill(marks.count("0"))
    extra = len(filled) - marks.count("0")
    groups = iter((filled[: extra + 1], *filled[extra + 1 :]))
    return "".join(next(groups) if mark == "0" else mark.strip('"\\#_') for mark in marks).strip()


def _choice(choices: type[Choice], text: str) -> Choice:
    if found := _spellings(choices).get(key_of(text)):
        return found
    offered = ", ".join(choice.label.lower() for choice in choices)
    raise InputError(f"{quoted(text)} is not one of: {offered}.")


@cache
def _spellings(choices: type[Choice]) -> dict[str, Choice]:
    return {
        key_of(words): choice
        for choice in choices
        for words in (choice.label, *_OTHER_WORDS.get(choice, choice.label).split(","))
    }
