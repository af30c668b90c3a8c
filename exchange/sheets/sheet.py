"""A file as rows of values, with every cell that cannot be read named."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date

from openpyxl.utils import get_column_letter

from woundtrack.core.errors import InputError
from woundtrack.exchange.sheets.amounts import AmountReader, NoUnitError
from woundtrack.exchange.sheets.cells import CellReader, plain, shown
from woundtrack.exchange.sheets.columns import BY_FIELD, VISIT_DATE, VISIT_PARTS, Column, Part
from woundtrack.exchange.sheets.days import DayReader
from woundtrack.exchange.sheets.grid import Cell, Grid, is_blank, read_grid
from woundtrack.exchange.sheets.headings import Heading, heading_of, key_of
from woundtrack.exchange.sheets.report import Answers, Question, Remark, Report, quoted
from woundtrack.exchange.sheets.values import Values

_TOTALS = ("total", "totals", "grandtotal")
# What Windows-1252 makes of other encodings' letters: Íßêïò, JosÃ©, JosŽ, Mu¤oz, £ukasz.
_GARBLED = re.compile(r"[À-ÿ]{3}|Ã[¡-¿]|[\u201a†‡\u02c6ŽŸ¤¥¯¹]|[A-Za-z][¢£¿]|£[A-Za-z]")


@dataclass
class Row:
    number: int
    parts: dict[Part, Values] = field(default_factory=dict)
    """Only what is known."""
    unread: tuple[Column, ...] = ()


@dataclass
class Sheet:
    rows: list[Row] = field(default_factory=list)
    headings: dict[Column, str] = field(default_factory=dict)
    """As the file writes them."""
    report: Report = field(default_factory=Report)
    has_faulty_heading: bool = False

    def remark(self, row: int, column: Column | None, words: str) -> Remark:
        return Remark(row, self.headings.get(column, column.heading) if column else "", words)


def read_sheet(content: bytes, answers: Answers, today: date, with_visits: bool = True) -> Sheet:
    """Raises InputError for a fault of the whole file."""
    sheet = Sheet()
    try:
        grid = read_grid(content, answers)
    except Question as question:
        sheet.report.questions[question.name] = question
        return sheet
    if not grid.rows:
        raise InputError("There are no rows below the headings.")
    _drop_report_furniture(sheet, grid)
    sheet.rows = [Row(number) for number, _ in grid.rows]
    headings = dict(_headings(sheet, grid, with_visits))
    sheet.has_faulty_heading = bool(sheet.report.errors)
    _check_widths(sheet, grid)
    if grid.assumes_western:
        _show_accents(sheet, grid)
    numeric = (place for place, heading in headings.items() if heading.column.holds is float)
    texts = (text for place in numeric for text in _texts(_cells(grid, place)))
    amounts = AmountReader(texts, answers.decimal, grid.separator)
    for place, heading in headings.items():
        cells, column = _cells(grid, place), heading.column
        dates = _texts(cells) if column.holds is date else set()
        days = DayReader(dates, heading.date_order, answers, today, column.field == "born_on")
        if days.only_unswappable:
            _check_not_half_converted(sheet, column, cells)
        _read_column(sheet, grid.header_row, CellReader(heading, amounts, days), cells)
    return sheet


def _drop_report_furniture(sheet: Sheet, grid: Grid) -> None:
    """Reports repeat their headings on every page, and end in totals."""
    number, last = grid.rows[-1]
    if key_of(next(shown(cell) for cell in last if not is_blank(cell))) in _TOTALS:
        grid.rows.pop()
        sheet.report.notices.append(Remark(number, "", "This row of totals is not imported."))
    grid.rows[:] = [one for one in grid.rows if list(one[1]) != list(grid.header)]


def _headings(sheet: Sheet, grid: Grid, with_visits: bool) -> Iterator[tuple[int, Heading]]:
    """Those to read, by place."""
    texts, report = [shown(cell) for cell in grid.header], sheet.report
    found = [heading_of(text) for text in texts]
    has_visits = any(heading and heading.column is VISIT_DATE for heading in found)
    if with_visits and not has_visits and any(map(_is_measured, found)):
        report.errors.append(Remark(grid.header_row, "", "There is no column “Visit date”."))
    for place, (text, heading) in enumerate(zip(texts, found, strict=True)):
        if heading and not has_visits and key_of(text) in ("notes", "note", "comments"):
            heading = Heading(BY_FIELD[Part.PATIENT, "notes"])
        column, left_out, fault = heading and heading.column, "", ""
        if not (heading and column):
            left_out = "This heading is not understood, so its column is not imported."
        elif column.part is Part.DERIVED:
            left_out = "This is not imported, but worked out again from the measurements."
        elif column.part in VISIT_PARTS and not with_visits:
            left_out = "This belongs to visits, so it is not imported with patients."
        elif heading.foreign_unit:
            fault = f"This unit is not understood. Give it in {column.unit}."
        elif column in sheet.headings:
            fault = f"This is the same column as {quoted(sheet.headings[column])}. Keep one."
        else:
            sheet.headings[column] = text
            yield place, heading
        name = text or get_column_letter(place + 1)
        if fault:
            report.errors.append(Remark(grid.header_row, name, fault))
        elif left_out and not all(map(is_blank, _cells(grid, place))):
            report.notices.append(Remark(grid.header_row, name, left_out))


def _is_measured(heading: Heading | None) -> bool:
    return bool(heading and heading.column.part in VISIT_PARTS and heading.column.unit)


def _cells(grid: Grid, place: int) -> list[Cell]:
    return [row[place] if place < len(row) else None for _, row in grid.rows]


def _texts(cells: Sequence[Cell]) -> set[str]:
    return {plain(cell) for cell in set(cells) if isinstance(cell, str)}


def _check_widths(sheet: Sheet, grid: Grid) -> None:
    """In CSV, a separator inside a value moves every later value into the wrong column."""
    named = max(place for place, cell in enumerate(grid.header, start=1) if not is_blank(cell))
    for number, row in grid.rows:
        if grid.separator and (len(row) > len(grid.header) or not all(map(is_blank, row[named:]))):
            advice = f"Put any value that holds “{grid.separator}” in quotation marks."
            sheet.report.errors.append(
                Remark(number, "", f"This row has more cells than there are headings. {advice}")
            )
        elif not all(map(is_blank, row[len(grid.header) :])):
            words = "What lies past the last heading is not imported."
            sheet.report.notices.append(Remark(number, "", words))


def _show_accents(sheet: Sheet, grid: Grid) -> None:
    """Only a person can tell Western Muñoz from Central European Muńoz."""
    texts = ((number, shown(cell)) for number, row in grid.rows for cell in row)
    accented = [(number, text) for number, text in texts if not text.isascii()]
    garbled = [one for one in accented if _GARBLED.search(one[1])]
    for number, text in (garbled or accented)[:1]:
        words = (
            f"This file is not Unicode, and as Windows-1252 it says {quoted(text)}. "
            f"{'Save' if garbled else 'If that is misspelt, save'} it as CSV UTF-8."
        )
        (sheet.report.errors if garbled else sheet.report.notices).append(Remark(number, "", words))


def _check_not_half_converted(sheet: Sheet, column: Column, cells: Sequence[Cell]) -> None:
    """Excel, set for the other order, swaps the dates that it can and leaves the rest as text."""
    days = {row.number: c for row, c in zip(sheet.rows, cells, strict=True) if isinstance(c, date)}
    swappable = [number for number, day in days.items() if day.day != day.month]
    if swappable and all(day.day <= 12 for day in days.values()):
        words = (
            "Only dates up to the 12th are stored as dates in this column, so a spreadsheet may "
            "have swapped their day and month. Check them, and enter the rest as dates too."
        )
        sheet.report.errors.append(sheet.remark(swappable[0], column, words))


def _read_column(sheet: Sheet, header_row: int, reader: CellReader, cells: Sequence[Cell]) -> None:
    column, report = reader.heading.column, sheet.report
    known: dict[Cell, object] = {}
    faults: dict[Remark, None] = {}
    for row, cell in zip(sheet.rows, cells, strict=True):
        if cell is None or cell == "":
            continue
        try:
            value = known[cell] if cell in known else reader.read(cell)
        except Question as question:
            where = sheet.remark(row.number, column, str(question))
            asked = Question(question.name, str(where), question.choices)
            report.questions.setdefault(question.name, asked)
        except InputError as error:
            number = header_row if isinstance(error, NoUnitError) else row.number
            faults[sheet.remark(number, column, str(error))] = None
        else:
            if isinstance(cell, str):  # 1 and True are one key.
                known[cell] = value
            if value is not None:
                row.parts.setdefault(column.part, {})[column.field] = value
            continue
        row.unread += (column,)
    report.errors += faults
