"""The worklist's row for each open wound, kept ready so that reading it needs no visit."""

from collections.abc import Sequence
from datetime import date

from sqlmodel import Session, SQLModel, col, delete

from woundtrack.core.healing.concerns import ConcernKind
from woundtrack.core.healing.series import AreaPoint
from woundtrack.records.outcome_rows import outcome_rows
from woundtrack.records.outcome_tables import CorrectionRow, OutcomeRow
from woundtrack.records.tables import Glance, SparkPoint, SummaryRow
from woundtrack.records.views import WoundChart

CALM_RANK = ConcernKind.OVERDUE.rank
"""Of a wound with no clinical concern. The later kinds are settled when the worklist is read."""

SPARKLINE_POINTS = 16


def replace_summaries(session: Session, patient_id: str, charts: Sequence[WoundChart]) -> None:
    delete_summaries(session, [patient_id])
    session.add_all(summary_rows(session, patient_id, charts))


def delete_summaries(session: Session, patient_ids: Sequence[str]) -> None:
    for table in (SummaryRow, OutcomeRow, CorrectionRow):
        session.exec(delete(table).where(col(table.patient_id).in_(patient_ids)))


def summary_rows(session: Session, patient_id: str, charts: Sequence[WoundChart]) -> list[SQLModel]:
    """All that is kept ready of a patient. This only reads, so it needs no lock."""
    summaries = (_summary(chart, chart.due_on) for chart in charts if chart.due_on)
    return [*summaries, *outcome_rows(session, patient_id, charts)]


def _summary(chart: WoundChart, due_on: date) -> SummaryRow:
    concerns = tuple(concern for concern in chart.concerns if concern.kind.rank < CALM_RANK)
    series, seen, awaiting = chart.progress.leading, chart.course.observations, chart.awaiting
    baseline, latest = series.baseline, series.latest
    photo = chart.last_photo or (awaiting[-1].main_photo if awaiting else None)
    glance = Glance(
        concerns,
        series.method,
        tuple(map(_spark, series.points[-SPARKLINE_POINTS:])),
        _spark(latest) if latest else None,
        # An older reduction would be read as belonging to the area beside it.
        baseline.reduction_pct if baseline and baseline.latest == latest else None,
        photo.id if photo else None,
        awaiting[-1].id if awaiting else None,
    )
    return SummaryRow(
        wound_id=chart.wound.id,
        patient_id=chart.patient.id,
        rank=concerns[0].kind.rank if concerns else CALM_RANK,
        awaiting=bool(awaiting),
        due_on=due_on,
        last_seen_on=seen[-1].day if seen else None,
        ward=chart.patient.details.ward,
        wound_type=chart.wound.details.wound_type,
        glance=glance,
    )


def _spark(point: AreaPoint) -> SparkPoint:
    return SparkPoint(point.day, point.area_cm2, point.at_least)
