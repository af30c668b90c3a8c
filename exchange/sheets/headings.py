"""Headings as people write them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from woundtrack.exchange.sheets.columns import COLUMNS, RECORD_NUMBER, Column
from woundtrack.records.matching import words_of

HEADER_WITHIN_ROWS = 50

UNITS: dict[str, dict[str, float]] = {
    "cm": {"cm": 1, "mm": 0.1, "in": 2.54, "inch": 2.54, "inches": 2.54},
    "cm²": {"cm2": 1, "sqcm": 1, "mm2": 0.01, "sqmm": 0.01},
    "%": {"pct": 1, "percent": 1},
    "days": {"days": 1, "weeks": 7},
}
"""For each of ours, what one of another is worth, by its `key_of`."""

_DATE_ORDERS = {"ddmmyyyy": "day-first", "mmddyyyy": "month-first", "yyyymmdd": None}
_BRACKETS = re.compile(r"[(\[].*[)\]]")


def key_of(text: str) -> str:
    """Without case, accents, spaces or punctuation."""
    return "".join(words_of(unicodedata.normalize("NFKC", text).replace("%", "pct")))


@dataclass(frozen=True)
class Heading:
    column: Column
    factor: float | None = None
    """Into the column's unit. Unknown when the heading names none."""
    date_order: str | None = None
    foreign_unit: bool = False


def _spellings() -> dict[str, Heading]:
    known = {}
    for column in COLUMNS:
        for name in filter(None, map(key_of, (column.name, *column.also.split(",")))):
            known[name] = Heading(column)
            for unit, factor in UNITS.get(column.unit, {}).items():
                known[name + unit] = known[f"{name}in{unit}"] = Heading(column, factor)
            for pattern, order in _DATE_ORDERS.items() if column.holds is date else ():
                known[name + pattern] = Heading(column, date_order=order)
    return known


_KNOWN = _spellings()


@lru_cache(maxsize=1024)
def heading_of(text: str) -> Heading | None:
    if known := _KNOWN.get(key_of(text)):
        return known
    bare = _KNOWN.get(key_of(_BRACKETS.sub("", unicodedata.normalize("NFKC", text))))
    return Heading(bare.column, foreign_unit=True) if bare and bare.column.unit else None


def columns_in(row: Iterable[object]) -> set[Column]:
    found = (heading_of(cell) for cell in row if isinstance(cell, str) and len(cell) < 100)
    return {heading.column for heading in found if heading}


def header_index(rows: Sequence[Sequence[object]]) -> int | None:
    """Of the row that names the most columns, so that a title above it does no harm."""
    named = [columns_in(row) for row in rows[:HEADER_WITHIN_ROWS]]
    fit = [index for index, one in enumerate(named) if RECORD_NUMBER in one and len(one) > 1]
    return max(fit, key=lambda index: len(named[index]), default=None)
