"""Open wounds, the most worrying first."""

from dataclasses import dataclass
from datetime import date

from sqlalchemy import ColumnElement
from sqlmodel import col, false, func, select, true

from woundtrack.core.healing.concerns import Concern, schedule_concerns
from woundtrack.core.healing.findings import WoundType
from woundtrack.core.healing.series import Method
from woundtrack.records.charts import view_of
from woundtrack.records.clinic import Clinic
from woundtrack.records.inputs import Actor
from woundtrack.records.patients import matches
from woundtrack.records.summaries import CALM_RANK
from woundtrack.records.tables import PatientRow, SparkPoint, SummaryRow, WoundRow
from woundtrack.records.transaction import Transaction, audited
from woundtrack.records.views import Patient, Wound

Conditions = list[ColumnElement[bool]]

_FEW_WOUNDS = 200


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
        filters = _filters(tx, search, ward, wound_type)
        if seen_today is not None:
            filters.append(
                seen if seen_today else col(SummaryRow.last_seen_on).is_distinct_from(today)
            )
        worrying, calm = col(SummaryRow.rank) < CALM_RANK, col(SummaryRow.rank) == CALM_RANK
        overdue, awaiting = col(SummaryRow.due_on) < today, col(SummaryRow.awaiting) == true()
        total, *counts = _counts(tx, filters, [true(), worrying, overdue, awaiting, seen])
        page_count = max(1, -(-total // page_size))
        page = min(max(page, 1), page_count)
        # Each band is a range of an index, so that today's order needs no sort and no rewrite.
        bands = (
            [worrying],
            [calm, overdue],
            [calm, ~overdue, awaiting],
            [calm, ~overdue, col(SummaryRow.awaiting) == false()],
        )
        wound_ids: list[str] = []
        for band in bands:
            if room := min(total, page * page_size) - len(wound_ids):
                wound_ids += _first(tx, filters + band, room)
        items = _items(tx, wound_ids[(page - 1) * page_size :])
        return Worklist(today, items, page, page_count, total, *counts)


def _filters(
    tx: Transaction, search: str, ward: str | None, wound_type: WoundType | None
) -> Conditions:
    filters: Conditions = []
    if words := matches(search):
        # A narrow search is run once, not again for each count and band.
        found = col(SummaryRow.patient_id).in_(select(PatientRow.id).where(*words))
        few = tx.session.exec(select(SummaryRow.wound_id).where(found).limit(_FEW_WOUNDS)).all()
        filters.append(col(SummaryRow.wound_id).in_(few) if len(few) < _FEW_WOUNDS else found)
    if ward:
        filters.append(col(SummaryRow.ward) == ward)
    if wound_type:
        filters.append(col(SummaryRow.wound_type) == wound_type)
    return filters


def _counts(tx: Transaction, filters: Conditions, kinds: Conditions) -> list[int]:
    """With filters, one pass over what they leave. Without, each kind's own index is quicker."""
    if filters:
        counts = select(*(func.count().filter(kind) for kind in kinds)).select_from(SummaryRow)
        return list(tx.session.connection().execute(counts.where(*filters)).one())
    count = select(func.count()).select_from(SummaryRow)
    return [tx.session.exec(count.where(kind)).one() for kind in kinds]


def _first(tx: Transaction, conditions: Conditions, limit: int) -> list[str]:
    order = (col(SummaryRow.rank), col(SummaryRow.due_on), col(SummaryRow.wound_id))
    wound_ids = select(SummaryRow.wound_id).where(*conditions).order_by(*order).limit(limit)
    return list(tx.session.exec(wound_ids))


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
