"""Empty sheets to fill in. They hold no example row, which could be imported by mistake."""

from datetime import date
from io import BytesIO

from woundtrack.core.healing.findings import Choice
from woundtrack.exchange.sheets.columns import COLUMNS, Column, Part
from woundtrack.exchange.sheets.writing import add_sheet, new_workbook, write_csv_rows

_ONLY_IN_EXPORTS = {
    Part.WOUND: {"opened_on", "closures", "merged_into", "split_from", "position"},
    Part.VISIT: {"id"},
}
_NAMING = {"record_number", "family_name", "born_on", "id", "site", "side", "wound_type"}
_OF_A_TRACING = {"area_cm2", "partial_cm2", "granulation_pct", "slough_pct", "eschar_pct"}
_FORMS = {date: "A date, such as 2026-01-31.", bool: "Yes or No."}


def template(with_visits: bool, excel: bool) -> bytes:
    columns = [column for column in COLUMNS if _is_offered(column, with_visits)]
    out = BytesIO()
    if not excel:
        write_csv_rows(columns, (), out)
        return out.getvalue()
    with new_workbook(out) as book:
        add_sheet(book, "Visits" if with_visits else "Patients", columns)
        guide = book.add_worksheet("Guide")
        guide.set_column(0, 0, 30)
        guide.set_column(1, 1, 120)
        for row, column in enumerate(columns):
            guide.write_row(row, 0, [column.heading, guidance(column)])
    return out.getvalue()


def guidance(column: Column) -> str:
    form = _FORMS.get(column.holds, "")
    if issubclass(column.holds, Choice):
        choices = ", ".join(choice.label.lower() for choice in column.holds)
        form = f"None, or any of: {choices}." if column.many else f"One of: {choices}."
    return f"{column.hint} {form}".strip()


def _is_offered(column: Column, with_visits: bool) -> bool:
    if column.field in _ONLY_IN_EXPORTS.get(column.part, ()):
        return False
    if column.part in (Part.PATIENT, Part.WOUND):
        return not with_visits or column.field in _NAMING
    traced = column.part is Part.TRACING and column.field in _OF_A_TRACING
    return with_visits and (column.part is Part.VISIT or traced)
