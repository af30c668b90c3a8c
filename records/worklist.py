"""Open wounds, the most worrying first."""

from dataclasses import dataclass
from datetime import date

from sqlalchemy import ColumnElement
from sqlmodel import col, false, func, select, true

from woundtrack.core.healing.concerns import Concern, schedule_concerns
from woundtrack.core.healing.findings import WoundType
from woundtrack.core.healing.series import Method
from woundtrack.records.access import Actor
from woundtrack.records.charts import view_of
from woundtrack.records.clinic import Clinic
from woundtrack.records.patients import matches
from woundtrack.records.sightings import note_listed
from woundtrack.records.summaries import CALM_RANK
from woundtrack.records.tables import PatientRow, SparkPoint, SummaryRow, WoundRow
from woundtrack.records.transaction import Transaction, audited
from woundtrack.records.views import Patient, Wound

Conditions = list[ColumnElement[bool]]

MOST_MATCHES = 100
"""A search lists no more wounds than this, so that its time does not grow with the caseload."""


@dataclass(frozen=True)
class WorklistItem:
    patient: Patient
    wound: Wound
    concerns: tuple[Concern, ...]
    """The most worrying first."""
    due_on: date
    last_seen_on: date | None
    seen_today: bool
    """At a confirmed visit."""
    method: Method
    """Of `sparkline`, `latest` and `reduction_pct`."""
    sparkline: tuple[SparkPoint, ...]
    latest: SparkPoint | None
    reduction_pct: float | None
    """At `latest`, from the baseline in force."""
    photo_id: str | None
    awaiting_visit_id: str | None


@dataclass(frozen=True)
class Worklist:
    """One page. The counts are of wounds, over all pages that the filters leave."""

    today: date
    items: tuple[WorklistItem, ...]
    page: int
    page_count: int
    total: int
    worrying: int
    """With a clinical concern."""
    overdue: int
    awaiting: int
    seen_today: int
    is_capped: bool
    """More match the search. The pages and counts are of the first `MOST_MATCHES`."""


def get_worklist(
    clinic: Clinic,
    actor: Actor,
    search: str = "",
    ward: str | None = None,
    wound_type: WoundType | None = None,
    seen_today: bool | None = None,
    page: int = 1,
    page_size: int = 20,
) -> Worklist:
    """Pages count from 1, and one out of range gives the nearest."""
    with audited(clinic, actor, "view worklist") as tx:
        today = tx.today
        seen = col(SummaryRow.last_seen_on) == today
        filters = _filters(ward, wound_type)
        if seen_today is not None:
            filters.append(
                seen if seen_today else col(SummaryRow.last_seen_on).is_distinct_from(today)
            )
        worrying, calm = col(SummaryRow.rank) < CALM_RANK, col(SummaryRow.rank) == CALM_RANK
        overdue, awaiting = col(SummaryRow.due_on) < today, col(SummaryRow.awaiting) == true()
        # Each band is a range of an index, so that today's order needs no sort and no rewrite.
        bands = [
            [worrying],
            [calm, overdue],
            [calm, ~overdue, awaiting],
            [calm, ~overdue, col(SummaryRow.awaiting) == false()],
        ]
        is_capped = False
        if words := matches(search):
            found = _search(tx, words, filters, bands)
            is_capped = len(found) > MOST_MATCHES
            filters = [col(SummaryRow.wound_id).in_(found[:MOST_MATCHES])]
        total, *counts = _counts(tx, filters, [true(), worrying, overdue, awaiting, seen])
        page_count = max(1, -(-total // page_size))
        page = min(max(page, 1), page_count)
        wound_ids = _first(tx, filters, bands, min(total, page * page_size))
        items = _items(tx, wound_ids[(page - 1) * page_size :])
        note_listed(tx, (item.patient.id for item in items))
        of_concern, late, to_confirm, seen_count = counts
        return Worklist(
            today,
            items,
            page,
            page_count,
            total,
            of_concern,
            late,
            to_confirm,
            seen_count,
            is_capped,
        )


def _filters(ward: str | None, wound_type: WoundType | None) -> Conditions:
    filters: Conditions = []
    if ward:
        filters.append(col(SummaryRow.ward) == ward)
    if wound_type:
        filters.append(col(SummaryRow.wound_type) == wound_type)
    return filters


def _search(
    tx: Transaction, words: Conditions, filters: Conditions, bands: list[Conditions]
) -> list[str]:
    """The wounds that match, or the first of them in order, with one more than is listed."""
    enough = MOST_MATCHES + 1
    patients = select(PatientRow.id).where(*words)
    few = tx.session.exec(patients.limit(enough)).all()
    # Few patients are looked up. With many, walking the worklist soon meets enough of them.
    if len(few) < enough:
        matched = col(SummaryRow.patient_id).in_(few)
        wound_ids = tx.session.exec(select(SummaryRow.wound_id).where(matched, *filters)).all()
        if len(wound_ids) < enough:
            return list(wound_ids)
    matching = patients.where(PatientRow.id == SummaryRow.patient_id).exists()
    return _first(tx, [matching, *filters], bands, enough)


def _counts(tx: Transaction, filters: Conditions, kinds: Conditions) -> list[int]:
    """With filters, one pass over what they leave. Without, each kind's own index is quicker."""
    if filters:
        counts = select(*(func.count().filter(kind) for kind in kinds)).select_from(SummaryRow)
        return list(tx.session.connection().execute(counts.where(*filters)).one())
    count = select(func.count()).select_from(SummaryRow)
    return [tx.session.exec(count.where(kind)).one() for kind in kinds]


def _first(tx: Transaction, filters: Conditions, bands: list[Conditions], limit: int) -> list[str]:
    order = (col(SummaryRow.rank), col(SummaryRow.due_on), col(SummaryRow.wound_id))
    in_order = select(SummaryRow.wound_id).where(*filters).order_by(*order)
    wound_ids: list[str] = []
    for band in bands:
        if room := limit - len(wound_ids):
            wound_ids += tx.session.exec(in_order.where(*band).limit(room))
    return wound_ids


def _items(tx: Transaction, wound_ids: list[str]) -> tuple[WorklistItem, ...]:
    found = tx.session.exec(
        select(SummaryRow, WoundRow, PatientRow)
        .join(WoundRow, col(WoundRow.id) == SummaryRow.wound_id)
        .join(PatientRow, col(PatientRow.id) == SummaryRow.patient_id)
        .where(col(SummaryRow.wound_id).in_(wound_ids))
    )
    items = {
        wound.id: _item(summary, wound, patient, tx.today) for summary, wound, patient in found
    }
    return tuple(items[wound_id] for wound_id in wound_ids if wound_id in items)


def _item(summary: SummaryRow, wound: WoundRow, patient: PatientRow, today: date) -> WorklistItem:
    glance = summary.glance
    return view_of(
        WorklistItem,
        glance,
        patient=view_of(Patient, patient),
        wound=view_of(Wound, wound),
        concerns=glance.concerns + schedule_concerns(summary.due_on, today, summary.awaiting),
        due_on=summary.due_on,
        last_seen_on=summary.last_seen_on,
        seen_today=summary.last_seen_on == today,
    )
