"""A CSV or Excel file as rows of cells."""

import csv
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import date, datetime
from io import BytesIO, StringIO
from itertools import chain, islice
from typing import Any, TypeAlias
from zipfile import ZipFile

import chardet
import openpyxl
import xlrd
from openpyxl.utils.escape import unescape

from woundtrack.core.errors import InputError
from woundtrack.exchange.sheets.headings import HEADER_WITHIN_ROWS, header_index
from woundtrack.exchange.sheets.report import Answers, Question
from woundtrack.exchange.sheets.writing import EXCEL_ROWS, unguarded

MAX_MEGABYTES = 50
MAX_UNPACKED_MEGABYTES = 200
MAX_ROWS = 50_000
MAX_COLUMNS = 300

_EXCELS_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_NO_HEADER = (
    f"None of the first {HEADER_WITHIN_ROWS} rows holds the headings. One of them must be "
    "“Record number”, as in the template."
)
_TOO_LONG = f"This sheet is over the limit of {MAX_ROWS:,} rows. Split it into several."
_FILLED_ROW = re.compile(rb"</(?:v|is)></c>(?:<c [^<>]*/>)*</row>")
_UNWORKED_FORMULA = re.compile(
    rb'<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f[^<>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
)


@dataclass(frozen=True)
class Formatted:
    """A number whose format changes what it says, as 000000 and 0% do."""

    number: float
    pattern: str


@dataclass(frozen=True)
class ErrorCell:
    code: str


Cell: TypeAlias = str | float | bool | date | Formatted | ErrorCell | None


@dataclass(frozen=True)
class Grid:
    header_row: int
    header: Sequence[Cell]
    rows: list[tuple[int, Sequence[Cell]]]
    """Those below the header that are not empty, each after its number."""
    separator: str | None = None
    assumes_western: bool = False
    """Excel's plain CSV is in its computer's code page, and does not say which."""


def read_grid(content: bytes, answers: Answers) -> Grid:
    if len(content) > MAX_MEGABYTES * 10**6:
        raise InputError(f"This file is over the limit of {MAX_MEGABYTES} MB.")
    if not content.strip():
        raise InputError("This file is empty.")
    if not content.startswith((_ZIP, _OLD_EXCEL)):
        return _csv(content, answers.encoding)
    with _workbook_errors():
        if content.startswith(_OLD_EXCEL):
            return _chosen(_xls_sheets(content), answers.sheet)
        _check_archive(content)
        with closing(openpyxl.load_workbook(BytesIO(content), True, data_only=True)) as book:
            shown = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
            return _chosen({sheet.title: _xlsx_rows(sheet) for sheet in shown}, answers.sheet)


def _encoding_of(content: bytes) -> str:
    found = chardet.detect(
        content, max_bytes=len(content), include_encodings=_EXCELS_ENCODINGS, compat_names=False
    )
    if not found["encoding"]:
        raise InputError("This is not a CSV or Excel file.")
    return found["encoding"]


def _csv(content: bytes, given: str | None) -> Grid:
    encoding = given or _encoding_of(content)
    try:
        text = content.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        raise InputError(f"This file cannot be read as {encoding}. Save it as CSV UTF-8.") from None
    for separator in ",;\t|":
        top: list[list[Cell]] = []
        with suppress(InputError):  # The right separator meets it again below.
            top.extend(islice(_csv_rows(text, separator), HEADER_WITHIN_ROWS))
        if (index := header_index(top)) is not None:
            rows = _below(index, _csv_rows(text, separator))
            return Grid(index + 1, top[index], rows, separator, encoding == "cp1252" and not given)
    raise InputError(_NO_HEADER)


def _csv_rows(text: str, separator: str) -> Iterator[list[Cell]]:
    number = 1
    lines = StringIO(text, newline="")
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            if len(row) > MAX_COLUMNS and any(row[MAX_COLUMNS:]):
                raise InputError(f"Row {number} is over the limit of {MAX_COLUMNS} columns.")
            yield [cell and unguarded(cell) for cell in row[:MAX_COLUMNS]]
            number += 1
    except csv.Error as error:
        raise InputError(f"Row {number} has a stray or missing quotation mark: {error}.") from None


def _below(index: int, rows: Iterable[Sequence[Cell]]) -> list[tuple[int, Sequence[Cell]]]:
    numbered = islice(enumerate(rows, start=1), index + 1, None)
    filled = (one for one in numbered if not all(map(is_blank, one[1])))
    if len(kept := list(islice(filled, MAX_ROWS + 1))) > MAX_ROWS:
        raise InputError(_TOO_LONG)
    return kept


def is_blank(cell: Cell) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


@contextmanager
def _workbook_errors() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # Of styles and extensions that it skips.
            yield
    except InputError:
        raise
    except Exception as error:  # The readers' errors share no base class.
        raise InputError(
            "This workbook cannot be read: it is damaged, has a password, or is not Excel's. "
            "Save it as .xlsx or CSV, without a password."
        ) from error


def _check_archive(content: bytes) -> None:
    """Far quicker than reading the cells. No member unpacks past the size that it states."""
    with ZipFile(BytesIO(content)) as archive:
        if sum(one.file_size for one in archive.infolist()) > MAX_UNPACKED_MEGABYTES * 10**6:
            raise InputError(f"This workbook unpacks to over {MAX_UNPACKED_MEGABYTES} MB.")
        for name in archive.namelist():
            xml = archive.read(name) if name.startswith("xl/worksheets/") else b""
            if sum(1 for _ in _FILLED_ROW.finditer(xml)) > MAX_ROWS + HEADER_WITHIN_ROWS:
                raise InputError(_TOO_LONG)
            if b"</f>" in xml and (cell := _UNWORKED_FORMULA.search(xml)):
                raise InputError(
                    f"Cell {cell[1].decode()} holds a formula that was never worked out. "
                    "Open the workbook in a spreadsheet program, and save it again."
                )


def _chosen(sheets: dict[str, Iterator[list[Cell]]], wanted: str | None) -> Grid:
    if wanted is not None and wanted not in sheets:
        raise InputError(f"There is no sheet “{wanted}”, only {', '.join(sheets)}.")
    grids = {}
    for name, rows in sheets.items():
        top = list(islice(rows, HEADER_WITHIN_ROWS)) if wanted in (None, name) else []
        if (index := header_index(top)) is not None:
            grids[name] = index, top, rows
    if not grids:
        raise InputError(_NO_HEADER)
    if len(grids) > 1:
        words = "Several sheets hold records. Which is to be imported?"
        raise Question("sheet", words, {name: name for name in grids})
    [(index, top, rows)] = grids.values()
    return Grid(index + 1, top[index], _below(index, chain(top, rows)))


def _xlsx_rows(sheet: Any) -> Iterator[list[Cell]]:
    sheet.reset_dimensions()  # Some programs state them wrongly.
    spanned = 0
    for number, row in enumerate(sheet.iter_rows(), start=1):
        spanned += len(row)
        if number > EXCEL_ROWS or spanned > MAX_ROWS * MAX_COLUMNS:
            raise InputError(
                "This sheet is formatted far past its records. Copy them to a new one."
            )
        if any(cell.value is not None for cell in row[MAX_COLUMNS:]):
            raise InputError(f"Row {number} is over the limit of {MAX_COLUMNS} columns.")
        yield [None if cell.value is None else _xlsx_cell(cell) for cell in row[:MAX_COLUMNS]]


def _xlsx_cell(cell: Any) -> Cell:
    if cell.data_type == "e":
        return ErrorCell(cell.value)
    if isinstance(cell.value, str):
        return str(unescape(cell.value))
    return _typed(cell.value, cell.number_format)


def _xls_sheets(content: bytes) -> dict[str, Iterator[list[Cell]]]:
    book = xlrd.open_workbook(file_contents=content, formatting_info=True, logfile=StringIO())

    def cell_of(cell: Any) -> Cell:
        match cell.ctype:
            case xlrd.XL_CELL_ERROR:
                return ErrorCell(xlrd.error_text_from_code[cell.value])
            case xlrd.XL_CELL_DATE if cell.value >= 1:
                return _typed(xlrd.xldate_as_datetime(cell.value, book.datemode), "")
            case xlrd.XL_CELL_BOOLEAN:
                return bool(cell.value)
        return _typed(
            cell.value, book.format_map[book.xf_list[cell.xf_index].format_key].format_str
        )

    shown = (sheet for sheet in book.sheets() if not sheet.visibility)
    return {one.name: (list(map(cell_of, row)) for row in one.get_rows()) for one in shown}


def _typed(value: object, pattern: str) -> Cell:
    match value:
        case datetime():
            return value.date()
        case bool() | str() | date():
            return value
        case int() | float():
            return value if pattern == "General" else Formatted(value, pattern)
    return str(value)
