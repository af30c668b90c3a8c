"""Rows into CSV and Excel files, in which text stays text."""

import csv
import re
from collections.abc import Iterable, Sequence
from datetime import date
from io import TextIOWrapper
from typing import Any, BinaryIO

from xlsxwriter import Workbook

from woundtrack.core.errors import InputError
from woundtrack.exchange.sheets.columns import Column
from woundtrack.exchange.sheets.values import cell_of, text_of

EXCEL_ROWS = 1_048_576

# Leading apostrophes count too, so that taking one off again always gives the text back.
_FORMULA = re.compile(r"'*\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")


def guarded(text: str) -> str:
    """For CSV, where only an apostrophe keeps a spreadsheet from running a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text.removeprefix("'") if _FORMULA.match(text) else text


def write_csv_rows(
    columns: Sequence[Column], rows: Iterable[Sequence[object]], out: BinaryIO
) -> None:
    # Excel needs the byte order mark to take it as UTF-8.
    text = TextIOWrapper(out, "utf-8-sig", newline="")
    try:
        writer = csv.writer(text)
        writer.writerow(column.heading for column in columns)
        for row in rows:
            writer.writerow(guarded(v) if type(v) is str else text_of(v) for v in row)
    finally:
        text.detach()


def new_workbook(out: BinaryIO) -> Any:
    return Workbook(out, {"constant_memory": True, "default_date_format": "yyyy-mm-dd"})


def add_sheet(
    book: Any, name: str, columns: Sequence[Column], rows: Iterable[Sequence[object]] = ()
) -> None:
    sheet, as_text = book.add_worksheet(name), book.add_format({"num_format": "@"})
    bold = book.add_format({"bold": True, "text_wrap": True, "valign": "top"})
    for place, column in enumerate(columns):
        # So that a record number typed in later keeps its zeros.
        style = as_text if issubclass(column.holds, str) else None
        sheet.set_column(place, place, 16, style)
        sheet.write_string(0, place, column.heading, bold)
    sheet.freeze_panes(1, 1)
    for number, row in enumerate(rows, start=1):
        if number == EXCEL_ROWS:
            raise InputError("There are more visits than Excel has rows. Export them as CSV.")
        for place, cell in enumerate(map(cell_of, row)):
            if isinstance(cell, str) and cell.startswith("<r>") and cell.endswith("</r>"):
                # xlsxwriter would take it for its own markup, and not escape it.
                sheet.write_rich_string(number, place, cell[0], cell[1], cell[2:])
            elif isinstance(cell, str):
                sheet.write_string(number, place, cell)
            elif isinstance(cell, date):
                sheet.write_datetime(number, place, cell)
            elif cell is not None:
                sheet.write_number(number, place, cell)
