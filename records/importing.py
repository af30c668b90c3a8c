"""Reading what an import meets, and landing it in one short transaction.

Every row is made beforehand, so the lock is held only to insert them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from typing import Any

from sqlalchemy import inspect
from sqlmodel import Session, SQLModel, col, func, insert, select

from woundtrack.records.access import Actor, Right
from woundtrack.records.additions import Additions, Held, Outset
from woundtrack.records.charts import visits_from, wounds_of
from woundtrack.records.clinic import Clinic
from woundtrack.records.closures import closures_of
from woundtrack.records.inputs import PatientDetails, new_id
from woundtrack.records.matching import name_key
from woundtrack.records.photos import PreparedPhoto, file_photo
from woundtrack.records.schema import METADATA
from woundtrack.records.summaries import delete_summaries, summary_rows
from woundtrack.records.tables import (
    AuditRow,
    ChangeRow,
    PatientRow,
    PhotoRow,
    RevisionRow,
    VisitRow,
    WoundRow,
)
from woundtrack.records.transaction import Transaction, audited

PREVIEW, IMPORT = "preview import", "import"
PATIENTS_AT_A_TIME = 20
_KEYS_AT_A_TIME = 500

Inserts = list[tuple[str, dict[str, Any]]]
"""Rows as plain values, each after its table's name."""


def begin_import(clinic: Clinic, actor: Actor) -> Outset:
    with audited(clinic, actor, PREVIEW, Right.CASELOAD) as tx:
        return _outset(tx)


def read_held(clinic: Clinic, actor: Actor, keys: Sequence[str]) -> Iterator[tuple[str, Held]]:
    """Those with these record keys, a few at a time, so that the clinic works on."""
    with _reading(clinic, actor) as session:
        known = _among(session, PatientRow.record_key, keys)
    for some in _in_batches(sorted(known), PATIENTS_AT_A_TIME):
        with audited(clinic, actor, PREVIEW, Right.CASELOAD) as tx:
            found = _held(tx, some)
        yield from found.items()


def namesakes(
    clinic: Clinic, actor: Actor, people: Iterable[PatientDetails]
) -> list[PatientDetails]:
    """Those here who have the name and date of birth of one of `people`."""
    wanted = {person_key(one) for one in people}
    with audited(clinic, actor, PREVIEW, Right.CASELOAD) as tx:
        standing = select(PatientRow).where(col(PatientRow.void_reason).is_(None))
        named = (
            row
            for some in _in_batches(sorted({name for name, _ in wanted}), _KEYS_AT_A_TIME)
            for row in tx.session.exec(standing.where(col(PatientRow.name_key).in_(some))).all()
        )
        found = [row for row in named if person_key(row.details) in wanted]
        return [tx.get(PatientRow, row.id).details for row in found]


def person_key(details: PatientDetails) -> tuple[str, date]:
    return name_key(details.name), details.born_on


def ids_in_use(clinic: Clinic, actor: Actor, ids: Sequence[str]) -> set[str]:
    """By any wound or visit."""
    with _reading(clinic, actor) as session:
        return _among(session, WoundRow.id, ids) | _among(session, VisitRow.id, ids)


def land(
    clinic: Clinic,
    outset: Outset,
    planned: Mapping[str, Additions],
    photos: Mapping[str, PreparedPhoto],
    plan_again: Callable[[Outset, str, Held | None], Additions],
) -> None:
    """`planned` is by record key. A patient who has changed meanwhile is planned again."""
    plans, inserts = dict(planned), {}
    for key, additions in plans.items():
        with _reading(clinic, outset.actor) as session:
            inserts[key] = _inserts(session, additions)
    with audited(clinic, outset.actor, IMPORT, Right.CASELOAD) as tx:
        marks = _marks(tx.session, list(plans))
        for key, additions in planned.items():
            if tx.settings != outset.settings or marks.get(key) != additions.held.mark:
                plans[key] = plan_again(_outset(tx), key, _held(tx, [key]).get(key))
                inserts[key] = _inserts(tx.session, plans[key])
        changed = [one.patient.id for one in plans.values() if one.rows and not one.is_new]
        for some in _in_batches(changed, _KEYS_AT_A_TIME):
            delete_summaries(tx.session, some)
        _insert(tx.session, (row for rows in inserts.values() for row in rows))
        for additions in plans.values():
            for visit in additions.visits:
                if checksum := additions.photos.get(visit.id):
                    file_photo(tx, new_id(), visit.id, visit.wound_id, photos[checksum])


def _outset(tx: Transaction) -> Outset:
    return Outset(tx.actor, tx.now, tx.today, tx.settings)


@contextmanager
def _reading(clinic: Clinic, actor: Actor) -> Iterator[Session]:
    actor.require(Right.CASELOAD)
    with clinic.reading() as session:
        yield session


def _in_batches(items: Sequence[str], size: int) -> Iterator[Sequence[str]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def _among(session: Session, column: Any, values: Sequence[str]) -> set[str]:
    batches = _in_batches(values, _KEYS_AT_A_TIME)
    return {one for some in batches for one in session.exec(select(column).where(column.in_(some)))}


def _held(tx: Transaction, keys: Sequence[str]) -> dict[str, Held]:
    found = tx.session.exec(select(PatientRow).where(col(PatientRow.record_key).in_(keys))).all()
    held, marks = {}, _marks(tx.session, keys)
    for patient in found:
        tx.get(PatientRow, patient.id)
        theirs = WoundRow.patient_id == patient.id
        wounds = wounds_of(tx.session, patient.id)
        visits = tx.session.exec(select(VisitRow).join(WoundRow).where(theirs)).all()
        files = select(PhotoRow.id, PhotoRow.original_file).join(VisitRow).join(WoundRow)
        originals = dict(tx.session.exec(files.where(theirs)).all())
        views, closures = visits_from(tx.session, visits), closures_of(tx.session, wounds)
        key = patient.record_key or ""
        held[key] = Held(patient, wounds, views, originals, closures, marks[key])
    return held


def _marks(session: Session, keys: Sequence[str]) -> dict[str | None, object]:
    """By record key. A write adds a change or a revision, or moves a visit away with its own."""
    filed = [col(table.id) for table in (PatientRow, WoundRow, VisitRow, PhotoRow)]
    marks = (
        select(PatientRow.record_key, func.count(), func.max(ChangeRow.id))
        .select_from(PatientRow)
        .outerjoin(WoundRow)
        .outerjoin(VisitRow)
        .outerjoin(PhotoRow)
        .outerjoin(RevisionRow)
        .outerjoin(ChangeRow, col(ChangeRow.subject_id).in_(filed))
        .group_by(col(PatientRow.record_key))
    )
    return {
        key: (count, last)
        for some in _in_batches(keys, _KEYS_AT_A_TIME)
        for key, count, last in session.exec(marks.where(col(PatientRow.record_key).in_(some)))
    }


def _inserts(session: Session, additions: Additions) -> Inserts:
    if not (filed := additions.rows):
        return []
    patient_id, name, now = additions.patient.id, additions.outset.actor.name, additions.now
    rows = [*filed, *summary_rows(session, patient_id, additions.charts())]
    if not additions.photos:  # Filing a photo names its patient in the audit.
        rows.append(
            AuditRow(
                at=now, actor=name, action=IMPORT, patient_id=patient_id, subject_id=patient_id
            )
        )
    step = {"version": 1, "action": IMPORT, "note": "", "saved_by": name, "saved_at": now}
    history = (
        step | {"subject_id": row.id, "snapshot": row.model_dump_json()}
        for row in additions.history
    )
    return [*map(_plain, rows), *((str(ChangeRow.__tablename__), one) for one in history)]


def _plain(row: SQLModel) -> tuple[str, dict[str, Any]]:
    table = inspect(type(row), raiseerr=True).local_table
    values = {column.name: getattr(row, column.name) for column in table.columns}
    return table.name, {k: v for k, v in values.items() if not (k == "id" and v is None)}


def _insert(session: Session, rows: Iterable[tuple[str, dict[str, Any]]]) -> None:
    by_table, ties = defaultdict(list), []
    for name, values in rows:
        if values.get("merged_into") or values.get("split_from"):  # It may name a later row.
            ties.append({key: values[key] for key in ("id", "merged_into", "split_from")})
            values = values | {"merged_into": None, "split_from": None}
        by_table[name].append(values)
    for table in METADATA.sorted_tables:
        if by_table[table.name]:
            session.connection().execute(insert(table), by_table[table.name])
    session.bulk_update_mappings(WoundRow, ties)
