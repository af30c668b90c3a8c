"""Visits that hold a photo from the inbox, until a person confirms them or sends it back."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time

from sqlalchemy import ColumnElement, and_, exists
from sqlalchemy.orm import defer
from sqlmodel import col, delete, or_, select

from woundtrack.core.errors import InputError
from woundtrack.core.healing.findings import Findings
from woundtrack.records.access import Actor
from woundtrack.records.charts import view_of
from woundtrack.records.clinic import Clinic
from woundtrack.records.inbox_tables import InboxRow
from woundtrack.records.photo_roles import undo_making_way
from woundtrack.records.photos import day_taken
from woundtrack.records.sightings import note_listed
from woundtrack.records.tables import PatientRow, PhotoRow, VisitRow, WoundRow
from woundtrack.records.transaction import Transaction, audited
from woundtrack.records.views import Filing, Patient, Wound

SENT_BACK = "Sent back to the inbox."

_HOLDS = and_(
    col(PhotoRow.original_file) == InboxRow.original_file,
    col(VisitRow.id) == PhotoRow.visit_id,
    col(WoundRow.id) == VisitRow.wound_id,
    col(PatientRow.id) == WoundRow.patient_id,
    *(col(table.void_reason).is_(None) for table in (PhotoRow, VisitRow, WoundRow, PatientRow)),
)
_UNCONFIRMED = or_(
    col(VisitRow.confirmed_at).is_(None), col(VisitRow.confirmed_at) < PhotoRow.added_at
)


def _is_held(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    return exists().where(_HOLDS, *conditions).correlate(InboxRow)


IS_FILED = _is_held()
WITHOUT_RESULT = defer(InboxRow.result)  # type: ignore[arg-type]


@dataclass(frozen=True)
class Queued:
    filing: Filing
    photo_id: str
    photo_count: int
    assigned_by: str


@dataclass(frozen=True)
class Queue:
    total: int
    first: tuple[Queued, ...]


@dataclass(frozen=True)
class Place:
    """Among the visits that one person assigned, so that two people do not chase the same ones."""

    others: int
    next_visit_id: str | None


@dataclass(frozen=True)
class _Entry:
    photo_id: str
    visit_id: str
    assigned_by: str


def list_queue(clinic: Clinic, actor: Actor, limit: int = 30) -> Queue:
    """The actor's own first, each part in time order."""
    with audited(clinic, actor, "view inbox queue") as tx:
        by_visit = sorted(_entries(tx).values(), key=lambda of: of[0].assigned_by != actor.name)
        first = tuple(_queued(tx, entries) for entries in by_visit[:limit])
        note_listed(tx, (one.filing.patient.id for one in first))
        return Queue(len(by_visit), first)


def place_in_queue(clinic: Clinic, actor: Actor, visit_id: str) -> Place | None:
    """None for a visit that is not in it."""
    with audited(clinic, actor, "view inbox queue") as tx:
        if not _originals(tx, visit_id):
            return None
        entries = _entries(tx)
    assigner = entries[visit_id][0].assigned_by
    ids = [one for one, (entry, *_) in entries.items() if entry.assigned_by == assigner]
    index = ids.index(visit_id)
    others = ids[index + 1 :] + ids[:index]
    return Place(len(others), next(iter(others), None))


def send_back(clinic: Clinic, actor: Actor, visit_id: str) -> None:
    """Undoes an assignment: voids the photos, their copies under other wounds, and the drafts that
    were begun for them."""
    with audited(clinic, actor, "send photos back to inbox") as tx:
        tx.get(VisitRow, visit_id)
        if not (originals := _originals(tx, visit_id)):
            raise InputError("This visit has just been confirmed or sent back.")
        held = select(PhotoRow).where(
            _HOLDS, _UNCONFIRMED, col(InboxRow.original_file).in_(originals)
        )
        photos = sorted(tx.session.exec(held), key=lambda row: row.added_at, reverse=True)
        for photo in photos:
            photo.void_reason = SENT_BACK
            undo_making_way(tx, photo)
            tx.save(photo, SENT_BACK)
        for photo in photos:
            visit = tx.get(VisitRow, photo.visit_id)
            is_bare = visit.begun_at == photo.added_at or visit.details.findings == Findings()
            if is_bare and not (visit.confirmed_at or visit.void_reason or tx.visit(visit).photos):
                visit.void_reason = SENT_BACK
                tx.save(visit, SENT_BACK)


def keep_extras(clinic: Clinic, actor: Actor, visit_id: str) -> None:
    """Takes out of the queue a confirmed visit that gained only photos that count in no trend."""
    with audited(clinic, actor, "keep inbox photos") as tx:
        if tx.visit(tx.get(VisitRow, visit_id)).awaiting_confirmation:
            raise InputError("This visit awaits confirmation.")
        originals = _originals(tx, visit_id)
        tx.session.exec(delete(InboxRow).where(col(InboxRow.original_file).in_(originals)))


def clear_finished(tx: Transaction) -> None:
    tx.session.exec(delete(InboxRow).where(IS_FILED, ~_is_held(_UNCONFIRMED)))


def time_taken(tx: Transaction, row: InboxRow) -> time | None:
    """On the clinic's clock. Unknown when the camera's date is not the photo's."""
    if not (row.taken_at and row.day and day_taken(tx, row.taken_at) == row.day):
        return None
    return (row.taken_at.astimezone(tx.zone) if row.taken_at.tzinfo else row.taken_at).time()


def moment(tx: Transaction, row: InboxRow) -> tuple[datetime, str, str]:
    return datetime.combine(row.day or date.min, time_taken(tx, row) or time.max), row.name, row.id


def _originals(tx: Transaction, visit_id: str) -> Sequence[str]:
    held = select(InboxRow.original_file).where(_HOLDS, _UNCONFIRMED, VisitRow.id == visit_id)
    return tx.session.exec(held).all()


def _entries(tx: Transaction) -> dict[str, list[_Entry]]:
    """By visit, in time order."""
    held = select(InboxRow, PhotoRow.id, PhotoRow.visit_id, PhotoRow.added_by)
    rows = tx.session.exec(held.where(_HOLDS, _UNCONFIRMED).options(WITHOUT_RESULT))
    entries: dict[str, list[_Entry]] = {}
    for _, photo_id, visit_id, by in sorted(rows, key=lambda row: (moment(tx, row[0]), row[1])):
        entries.setdefault(visit_id, []).append(_Entry(photo_id, visit_id, by))
    return entries


def _queued(tx: Transaction, entries: Sequence[_Entry]) -> Queued:
    last = entries[-1]
    visit = tx.session.get_one(VisitRow, last.visit_id)
    _, wound, patient = tx.lineage(visit)
    filing = Filing(view_of(Patient, patient), view_of(Wound, wound), visit.id, visit.details.day)
    return Queued(filing, last.photo_id, len(entries), entries[0].assigned_by)
