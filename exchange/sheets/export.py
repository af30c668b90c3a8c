"""A caseload as one row a confirmed visit."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from woundtrack.core.healing.series import Phase
from woundtrack.exchange.confirmed import push_totals
from woundtrack.exchange.sheets.columns import COLUMNS, PHOTO, Part
from woundtrack.exchange.sheets.values import Values, patient_values, visit_values, wound_values
from woundtrack.exchange.sheets.writing import add_sheet, new_workbook, write_csv_rows
from woundtrack.records.views import PatientChart, WoundChart

EXPORTED = tuple(column for column in COLUMNS if column is not PHOTO)


def write_csv(charts: Iterable[PatientChart], out: BinaryIO) -> None:
    write_csv_rows(EXPORTED, _rows(charts), out)


def write_excel(charts: Iterable[PatientChart], out: BinaryIO) -> None:
    with new_workbook(out) as book:
        add_sheet(book, "Visits", EXPORTED, _rows(charts))


def _rows(charts: Iterable[PatientChart]) -> Iterator[list[object]]:
    for chart in charts:
        for parts in () if chart.patient.void_reason else _patient_rows(chart):
            yield [parts.get(column.part, {}).get(column.field) for column in EXPORTED]


def _patient_rows(chart: PatientChart) -> Iterator[dict[Part, Values]]:
    """A patient or wound with no confirmed visit has one row without a date, so none is lost."""
    patient = {Part.PATIENT: patient_values(chart.patient)}
    wounds = {one.wound.id: one for one in chart.wounds if not one.wound.void_reason}
    if not wounds:
        yield patient
    for one in wounds.values():
        values = wound_values(one)
        values |= {tie: None for tie in ("merged_into", "split_from") if values[tie] not in wounds}
        wound, derived = patient | {Part.WOUND: values}, _derived(one)
        if not one.visits:
            yield wound
        for visit in one.visits:
            yield wound | visit_values(visit) | {Part.DERIVED: derived[visit.id]}


def _derived(chart: WoundChart) -> dict[str, Values]:
    by_visit: dict[str, Values] = defaultdict(dict)
    for seen in chart.course.observations:
        by_visit[seen.visit_id]["ruler_cm2"] = seen.findings.ruler_cm2
    for series in (chart.progress.traced, chart.progress.ruler):
        for point in series.points:
            if point.phase is not Phase.BEFORE_DEBRIDEMENT and point.reduction_pct is not None:
                by_visit[point.visit_id][series.method] = round(point.reduction_pct, 2)
    for visit_id, total in push_totals(chart).items():
        by_visit[visit_id]["push"] = total
    return by_visit
