"""Small sheets, and the calls that every test of them makes."""

import csv
from io import BytesIO, StringIO

from xlsxwriter import Workbook

from tests.records.builders import ADMINISTRATOR
from woundtrack.exchange.sheets.export import write_csv
from woundtrack.exchange.sheets.importer import SheetImport
from woundtrack.exchange.sheets.photos import uploaded
from woundtrack.exchange.sheets.report import Answers
from woundtrack.records.caseload import export_caseload

ROW = {
    "Record number": "00123",
    "Family name": "Example",
    "Date of birth": "1950-02-03",
    "Site": "Left heel",
    "Wound type": "venous",
    "Visit date": "2026-01-05",
    "Length (cm)": "2.5",
    "Width (cm)": "2",
}


def table(*changes):
    """Each row is ROW with some cells changed. None removes one."""
    rows = [{k: v for k, v in (ROW | one).items() if v is not None} for one in changes or [{}]]
    headings = list(dict.fromkeys(name for row in rows for name in row))
    return [headings, *([row.get(name, "") for name in headings] for row in rows)]


def as_csv(*changes, separator=",", encoding="utf-8"):
    text = StringIO()
    csv.writer(text, delimiter=separator).writerows(table(*changes))
    return text.getvalue().encode(encoding)


def as_excel(*changes, sheets=("Visits",)):
    """A cell may be a value with its number format."""
    out = BytesIO()
    with Workbook(out, {"default_date_format": "dd/mm/yyyy"}) as book:
        for sheet in map(book.add_worksheet, sheets):
            for number, row in enumerate(table(*changes)):
                for place, cell in enumerate(row):
                    if isinstance(cell, tuple):
                        sheet.write(
                            number, place, cell[0], book.add_format({"num_format": cell[1]})
                        )
                    else:
                        sheet.write(number, place, cell)
    return out.getvalue()


def job(clinic, content, photos=(), actor=ADMINISTRATOR, with_visits=True, **answers):
    found = photos if callable(photos) else uploaded(dict(photos).items())
    return SheetImport(clinic, actor, content, found, Answers(**answers), with_visits)


def bring(clinic, content, **options):
    report = job(clinic, content, **options).run()
    assert not report.blocked, (report.errors, report.questions)
    return report


def faults(clinic, content, **options):
    return [(one.row, one.column) for one in job(clinic, content, **options).run().errors]


def charts(clinic):
    return list(export_caseload(clinic, ADMINISTRATOR, "export csv"))


def exported(clinic, write=write_csv):
    out = BytesIO()
    write(charts(clinic), out)
    return out.getvalue()


def rows_of(clinic):
    return list(csv.DictReader(StringIO(exported(clinic).decode("utf-8-sig"), newline="")))
