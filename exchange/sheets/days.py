"""Dates as people write them. One that can be read two ways is asked about."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime

from dateutil import parser

from woundtrack.core.errors import InputError
from woundtrack.core.wording import format_day
from woundtrack.exchange.sheets.report import Answers, Question, quoted

ORDERS = {"day-first": (2, 1, 0), "month-first": (2, 0, 1), "year-first": (0, 1, 2)}
"""Where each has its year, month and day."""

_TIME = re.compile(r"[,\sT]+\d\d?:\d\d[\d:.,]*\s*(?:[AP]M)?\s*(?:Z|UTC|[+-][\d:]+)?$", re.I)
_NUMERIC = re.compile(r"(\d{1,4})[-/.\s年]+(\d\d?)[-/.\s月]+(\d{1,4})[.日]?")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)")
_MONTHS = parser.parserinfo()
_LEAP_YEAR = 2000

Parts = tuple[str, int, int]
"""The year as it is written, the month and the day."""


class DayReader:
    """For one column. Its other dates may leave only one order, as 31/01/2026 does."""

    def __init__(
        self, texts: Iterable[str], order: str | None, answers: Answers, today: date, births: bool
    ) -> None:
        self._answers, self._today, self._births = answers, today, births
        self._order = order or answers.dates
        readings = [found for text in texts if (found := self._readings(text))]
        telling = [set(found) for found in readings if not _is_iso(found)]
        self._orders = set(ORDERS).intersection(*telling) or set(ORDERS)
        self.only_unswappable = bool(telling) and all(len(orders) == 1 for orders in telling)

    def read(self, text: str) -> date:
        readings = self._readings(text)
        if not readings:
            return self._day(text, _with_month_name(text))
        if not _is_iso(readings):
            if self._order and self._order not in readings:
                raise InputError(f"{quoted(text)} is not a date when read {self._order}.")
            allowed = {self._order} if self._order else self._orders
            readings = {order: parts for order, parts in readings.items() if order in allowed}
        if len({(int(year), month, day) for year, month, day in readings.values()}) > 1:
            days = {order: self._in_words(parts) for order, parts in readings.items()}
            raise Question("dates", f"Which date is {quoted(text)}?", days)
        return self._day(text, next(iter(readings.values())))

    def _readings(self, text: str) -> dict[str, Parts]:
        bare = _TIME.sub("", text)
        if not (match := _NUMERIC.fullmatch(bare) or _COMPACT.fullmatch(bare)):
            return {}
        found = {}
        for order, places in ORDERS.items():
            year, month, day = (match[place + 1] for place in places)
            # 31/01/26 is no date in 2031.
            ahead = order == "year-first" and not self._births and self._is_ahead(year)
            if len(year) in (2, 4) and len(month) <= 2 and len(day) <= 2 and not ahead:
                with suppress(ValueError):
                    date(_LEAP_YEAR, int(month), int(day))
                    found[order] = year, int(month), int(day)
        return found

    def _is_ahead(self, year: str) -> bool:
        return len(year) == 2 and 2000 + int(year) > self._today.year

    def _in_words(self, parts: Parts) -> str:
        year, month, day = parts
        return f"{format_day(date(_LEAP_YEAR, month, day)).rpartition(' ')[0]} {year}"

    def _day(self, text: str, parts: Parts) -> date:
        written, month, day = parts
        year = int(written)
        if len(written) == 2 and not self._births:
            year += 2000
        elif self._is_ahead(written):
            year += 1900
        elif len(written) == 2:
            if not self._answers.birth_century:
                years = {str(start): str(start + year) for start in (1900, 2000)}
                raise Question("birth_century", f"Which year of birth is {quoted(text)}?", years)
            year += int(self._answers.birth_century)
        try:
            return date(year, month, day)
        except ValueError:
            raise _no_date(text) from None


def _is_iso(readings: dict[str, Parts]) -> bool:
    return len(readings.get("year-first", ("",))[0]) == 4


def _with_month_name(text: str) -> Parts:
    bare = _TIME.sub("", text)
    numbers = re.findall(r"\d+", bare)
    if len(numbers) == 2 and any(map(_MONTHS.month, re.findall(r"[A-Za-z]+", bare))):
        year, day = numbers if len(numbers[0]) == 4 else numbers[::-1]
        with suppress(ValueError, OverflowError):
            found = parser.parse(bare, default=datetime(_LEAP_YEAR, 1, 1), ignoretz=True)
            if len(year) in (2, 4) and found.day == int(day):
                return year, found.month, found.day
    raise _no_date(text)


def _no_date(text: str) -> InputError:
    if re.fullmatch(r"\d{5}(\.\d+)?", text):
        return InputError(f"{text} is a spreadsheet's serial number. Format the column as dates.")
    return InputError(f"{quoted(text)} is not a whole date. Write it as 2026-01-31.")
