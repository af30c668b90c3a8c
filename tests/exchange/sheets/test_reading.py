from datetime import date, datetime
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st

from tests.exchange.sheets.files import as_csv, as_excel, table
from tests.records.builders import TODAY
from woundtrack.core.errors import InputError
from woundtrack.exchange.sheets import grid
from woundtrack.exchange.sheets.columns import COLUMNS, Part
from woundtrack.exchange.sheets.headings import heading_of
from woundtrack.exchange.sheets.report import Answers
from woundtrack.exchange.sheets.sheet import read_sheet

NO_RULER = {"Length (cm)": None, "Width (cm)": None}


def read(content, **answers):
    return read_sheet(content, Answers(**answers), TODAY)


def values(content, **answers):
    sheet = read(content, **answers)
    assert not sheet.report.blocked, sheet.report
    return [row.parts for row in sheet.rows]


def as_old_excel(rows):
    book, out = xlwt.Workbook(), BytesIO()
    sheet = book.add_sheet("Visits")
    for number, row in enumerate(rows):
        for place, cell in enumerate(row):
            value, pattern = cell if isinstance(cell, tuple) else (cell, "General")
            sheet.write(number, place, value, xlwt.easyxf(num_format_str=pattern))
    book.save(out)
    return out.getvalue()


TYPED = {"Record number": (123, "000000"), "Visit date": (datetime(2026, 1, 5, 9), "d/m/yy")}
SAME = {
    "decimal comma": as_csv({"Length (cm)": "2,5"}, separator=";"),
    "Unicode text": as_csv(separator="\t", encoding="utf-16"),
    "title and gaps": b"sep=,\r\nWound list, March\r\n\r\n" + as_csv() + b",,\r\n \r\n",
    "totals": as_csv() + b"Total,,,,,,2.5,2",
    "headings": as_csv().replace(b"Record number", b" MRN ").replace(b"Length (cm)", b"LENGTH_CM"),
    "millimetres": as_csv(NO_RULER | {"Length (mm)": "25", "width in mm": "20"}),
    "units in cells": as_csv(NO_RULER | {"Length": "25 mm", "Width": "2cm"}),
    "month names": as_csv({"Visit date": "Jan 5th, 2026", "Date of birth": "03-Feb-50"}),
    "time of day": as_csv({"Visit date": "2026-01-05T23:30:00+01:00"}),
    "order in heading": as_csv({"Visit date": None, "Date (dd/mm/yyyy)": "05/01/2026"}),
    "shielded zeros": as_csv({"Record number": '="00123"'}),
    "xlsx": as_excel(TYPED | {"Record number": (123, "00000"), "Length (cm)": 2.5}),
    "xls": as_old_excel(table(TYPED | {"Record number": (123, "00000")})),
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_a_file_as_people_save_it_reads_as_a_clean_one(content):
    assert values(content) == values(as_csv())


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("José", "cp1252"),
        ("O’Brien", "cp1252"),
        ("Muñoz", "cp1252"),
        ("Sørensen", "cp1252"),
        ("Conceição", "cp1252"),
        ("Œuvray", "cp1252"),
    ],
)
def test_excels_encodings_are_read_and_named(name, encoding):
    sheet = read(as_csv({"Family name": name}, encoding=encoding))
    assert sheet.rows[0].parts[Part.PATIENT]["family_name"] == name
    assert name in sheet.report.notices[0].words


@pytest.mark.parametrize(
    "content",
    [
        as_csv({"Family name": "José"}, encoding="mac-roman"),
        as_csv({"Family name": "Müller"}, encoding="mac-roman"),
        as_csv({"Family name": "Muñoz"}, encoding="cp850"),
        as_csv({"Family name": "Łukasz"}, encoding="cp1250"),
        as_csv({"Family name": "Иванов"}, encoding="cp1251"),
        as_csv({"Family name": "Νίκος"}, encoding="cp1253"),
        as_csv({"Family name": "José", "Notes": "?"}).replace(b"?", b"\xb0"),
    ],
    ids=["Mac", "Mac too", "DOS", "Polish", "Cyrillic", "Greek", "mixed"],
)
def test_another_encoding_is_refused_with_its_cause(content):
    [error] = read(content).report.errors
    assert (error.row, "not Unicode" in error.words) == (2, True)


@pytest.mark.parametrize("note", ["Dressing costs £20", "¿Dolor? Sí", "50¢ a swab"])
def test_western_signs_are_not_taken_for_garbled_letters(note):
    content = as_csv({"Notes": note}, encoding="cp1252")
    assert values(content) == values(as_csv({"Notes": note}))
    assert not read(content).report.errors


def test_an_encoding_can_be_given():
    [parts] = values(as_csv({"Family name": "Dvořák"}, encoding="cp1250"), encoding="cp1250")
    assert parts[Part.PATIENT]["family_name"] == "Dvořák"


def test_every_heading_of_ours_names_its_own_column():
    assert all(heading_of(column.heading).column is column for column in COLUMNS)


@pytest.mark.parametrize(
    ("cell", "question", "answer", "value"),
    [
        ({"Visit date": "03/02/2026"}, "dates", "month-first", date(2026, 3, 2)),
        ({"Visit date": "25-02-03"}, "dates", "year-first", date(2025, 2, 3)),
        ({"Date of birth": "3 Feb 20"}, "birth_century", "1900", date(1920, 2, 3)),
        ({"Traced area (mm²)": "1,234"}, "decimal", "point", 12.34),
        ({"Traced area (cm²)": "1,234"}, "decimal", "comma", 1.234),
    ],
)
def test_what_can_be_read_two_ways_is_asked_about(cell, question, answer, value):
    assert list(read(as_csv(cell)).report.questions) == [question]
    [parts] = values(as_csv(cell), **{question: answer})
    assert any(value in part.values() for part in parts.values())


@given(
    st.lists(st.dates(date(2000, 1, 1), TODAY), min_size=1, max_size=3),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m-%d-%y", "%y/%m/%d", "%d %B %y"]),
)
def test_a_date_is_read_rightly_or_asked_about(days, pattern):
    sheet = read(as_csv(*({"Visit date": day.strftime(pattern)} for day in days)))
    found = [row.parts[Part.VISIT].get("day") for row in sheet.rows]
    assert not sheet.report.errors
    assert all(got in (None, day) for got, day in zip(found, days, strict=True))
    assert (None in found) == bool(sheet.report.questions)


def test_a_columns_other_dates_can_settle_its_order():
    rows = values(as_csv({"Visit date": "03/02/2026"}, {"Visit date": "13/02/2026"}))
    assert rows[0][Part.VISIT]["day"] == date(2026, 2, 3)


def test_excels_formats_keep_their_meaning():
    cells = {"Record number": (1234, '"A"00\\-000'), "Slough (%)": (0.45, "0%")}
    [parts] = values(as_excel(cells | {"Depth": (12, '0" mm"')}))
    assert parts[Part.PATIENT]["record_number"] == "A01-234"
    assert (parts[Part.TRACING]["slough_pct"], parts[Part.VISIT]["depth_cm"]) == (45, 1.2)


@pytest.mark.parametrize(
    ("content", "row", "column", "cause"),
    [
        (as_csv({"Depth (ft)": "1"}), 1, "Depth (ft)", "unit"),
        (as_csv({"Depth": "1"}), 1, "Depth", "no unit"),
        (as_csv({"Depth (cm)": "12 mm"}), 2, "Depth (cm)", "unit"),
        (as_csv({"Ruler width (cm)": "1"}), 1, "Ruler width (cm)", "same column"),
        (as_csv({"Record number": "1.23E+11"}), 2, "Record number", "as text"),
        (as_csv({"Visit date": "46027"}), 2, "Visit date", "serial"),
        (as_csv({"Visit date": "Jan 2026"}), 2, "Visit date", "whole date"),
        (as_csv({"Notes": "a\nb"}, {"Pain": "2.5"}), 3, "Pain", "whole number"),
        (as_csv().replace(b"2.5", b"2,5"), 2, "", "more cells"),
        (as_excel(TYPED, {"Visit date": "13/01/2026"}), 2, "Visit date", "swapped"),
    ],
    ids=lambda one: one if isinstance(one, str) else "",
)
def test_an_error_names_its_row_column_and_cause(content, row, column, cause):
    [error] = read(content).report.errors
    assert (error.row, error.column) == (row, column)
    assert cause in error.words


def test_a_column_that_is_not_understood_is_named():
    [notice] = read(as_csv({"Area (cm²)": "5"})).report.notices
    assert notice.column == "Area (cm²)"


def test_one_of_several_sheets_is_asked_for():
    content = as_excel(sheets=("North", "South"))
    assert list(read(content).report.questions["sheet"].choices) == ["North", "South"]
    assert len(values(content, sheet="South")) == 1


def _unworked_formula():
    book, out = openpyxl.Workbook(), BytesIO()
    for row in table({"Width (cm)": "=1+1"}):
        book.active.append(row)
    book.save(out)
    return out.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"a,b\n1,2\n", "Record number"),
        (as_csv().splitlines()[0], "no rows"),
        (as_csv() + b'"00124,Open', "Row 3"),
        (as_excel()[:999], "damaged"),
        (_unworked_formula(), "H2"),
    ],
    ids=lambda one: one if isinstance(one, str) else "",
)
def test_a_fault_of_the_whole_file_is_named(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_limits_are_kept(monkeypatch):
    monkeypatch.setattr(grid, "MAX_ROWS", 2)
    monkeypatch.setattr(grid, "MAX_UNPACKED_MEGABYTES", 1)
    bomb = BytesIO(as_excel())
    with ZipFile(bomb, "a", ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", b" " * 10**6)
    assert len(values(as_csv({}, {}))) == 2
    for content in (as_csv({}, {}, {}), as_excel({}, {}, {}), bomb.getvalue()):
        with pytest.raises(InputError, match="over"):
            read(content)
