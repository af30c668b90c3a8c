"""Rows into views, in a fixed number of indexed queries."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields, replace
from datetime import date, datetime, timedelta
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from sqlmodel import Session, col, select

from woundtrack.core.healing.concerns import clinical_concerns, schedule_concerns
from woundtrack.core.healing.course import Course
from woundtrack.core.healing.progress import progress_of
from woundtrack.records.closures import Closures, closures_of
from woundtrack.records.courses import ancestry, course_of
from woundtrack.records.inputs import ClinicSettings, WoundState
from woundtrack.records.photo_views import FiledPhoto, Revision
from woundtrack.records.tables import PatientRow, PhotoRow, RevisionRow, VisitRow, WoundRow
from woundtrack.records.views import Patient, Visit, Wound, WoundChart

View = TypeVar("View")


def view_of(view: type[View], row: object, **more: object) -> View:
    """Takes each field from `more`, or else from the row's column of that name."""
    dataclass: Any = view
    names = (field.name for field in fields(dataclass) if field.name not in more)
    return view(**{name: getattr(row, name) for name in names}, **more)


def wounds_of(session: Session, patient_id: str) -> Sequence[WoundRow]:
    wounds = select(WoundRow).where(WoundRow.patient_id == patient_id)
    return session.exec(wounds.order_by(col(WoundRow.added_at), WoundRow.id)).all()


def visit_order(visit: Visit | VisitRow) -> tuple[date, datetime, str]:
    return visit.details.day or date.max, visit.begun_at, visit.id


def visits_from(session: Session, rows: Sequence[VisitRow]) -> list[Visit]:
    """With their photos and revisions, the oldest first."""
    found = session.exec(
        select(PhotoRow, RevisionRow)
        .join(RevisionRow)
        .where(col(PhotoRow.visit_id).in_([row.id for row in rows]))
        .order_by(col(PhotoRow.added_at), PhotoRow.id, col(RevisionRow.number))
    ).all()
    revisions = defaultdict(list)
    for photo, revision in found:
        revisions[photo.id].append(view_of(Revision, revision))
    photos = defaultdict(list)
    for photo in {photo.id: photo for photo, _ in found}.values():
        filed = view_of(FiledPhoto, photo, revisions=tuple(revisions[photo.id]))
        photos[photo.visit_id, photo.void_reason is None].append(filed)
    return [
        view_of(
            Visit,
            row,
            photos=tuple(photos[row.id, True]),
            voided_photos=tuple(photos[row.id, False]),
        )
        for row in sorted(rows, key=visit_order)
    ]


def wound_charts(
    session: Session,
    patient: PatientRow,
    settings: ClinicSettings,
    today: date,
    only_wound_id: str | None = None,
) -> list[WoundChart]:
    filed = wounds_of(session, patient.id)
    wounds, closures = [view_of(Wound, row) for row in filed], closures_of(session, filed)
    wanted = [wound for wound in wounds if only_wound_id in (None, wound.id)]
    needed = {one for wound in wanted for one in ancestry(wound, wounds)}
    rows = select(VisitRow).where(col(VisitRow.wound_id).in_(needed))
    visits = visits_from(session, session.exec(rows).all())
    return charts_of(view_of(Patient, patient), wanted, wounds, closures, visits, settings, today)


def charts_of(
    person: Patient,
    wanted: Sequence[Wound],
    wounds: Sequence[Wound],
    closures: Closures,
    visits: Sequence[Visit],
    settings: ClinicSettings,
    today: date,
) -> list[WoundChart]:
    """`wounds` are all the patient's, and `visits` are in `visit_order`."""
    charts = []
    for wound in wanted:
        own = tuple(visit for visit in visits if visit.wound_id == wound.id)
        course = course_of(wound, wounds, closures, visits, ZoneInfo(settings.time_zone))
        chart = _chart(person, wound, own, course, settings, today)
        charts.append(replace(chart, closures=closures.get(wound.id, ())))
    return charts


def _chart(
    patient: Patient,
    wound: Wound,
    visits: tuple[Visit, ...],
    course: Course,
    settings: ClinicSettings,
    today: date,
) -> WoundChart:
    progress = progress_of(course, settings.rules)
    if wound.state is not WoundState.OPEN or wound.void_reason or patient.void_reason:
        return WoundChart(patient, wound, visits, course, progress, (), None)
    last_seen = course.observations[-1].day if course.observations else wound.opened_on
    interval = timedelta(wound.details.review_days or settings.review_days)
    due_on = max(last_seen, wound.reopened_on or date.min) + interval
    awaiting = any(visit.awaiting_confirmation for visit in visits)
    concerns = (
        *clinical_concerns(course, progress, settings.rules),
        *schedule_concerns(due_on, today, awaiting),
    )
    return WoundChart(patient, wound, visits, course, progress, concerns, due_on)
