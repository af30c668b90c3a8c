"""Reading what an import meets, and landing it in one short transaction.

Every row is made beforehand, so the lock is held only to insert them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import inspect
from sqlmodel import Session, SQLModel, col, func, insert, select

from woundtrack.records.access import Actor, Right
from woundtrack.records.additions import Additions, Held, Outset
from woundtrack.records.charts import visits_from
from woundtrack.records.clinic import Clinic
from woundtrack.records.inputs import PatientDetails, new_id
from woundtrack.records.photos import PreparedPhoto, file_photo
from woundtrack.records.schema import METADATA
from woundtrack.records.summaries import delete_summaries, summary_rows
from woundtrack.records.tables import AuditRow, ChangeRow, PatientRow, PhotoRow, VisitRow, WoundRow
from woundtrack.records.transaction import Transaction, audited

PREVIEW, IMPORT = "preview import", "import"
PATIENTS_AT_A_TIME = 20
_KEYS_AT_A_TIME = 500
_READING = ("view ", "list ", "search ", "export ", "preview ")
"""How the names of actions that change nothing begin. Any other is taken to be a change."""

Inserts = list[tuple[str, dict[str, Any]]]
"""Rows as plain values, each after its table's name."""


def begin_import(clinic: Clinic, actor: Actor) -> Outset:
    with audited(clinic, actor, PREVIEW, Right.CASELOAD) as tx:
        last = tx.session.exec(select(func.max(AuditRow.id))).one()
        return Outset(actor, tx.now, tx.today, tx.settings, last or 0)


def read_held(clinic: Clinic, actor: Actor, keys: Sequence[str]) -> Iterator[tuple[str, Held]]:
    """Those with these record keys, a few at a time, so that the clinic works on."""
    with _reading(clinic, actor) as session:
        known = _among(session, PatientRow.record_key, keys)
    for some in _in_batches(sorted(known), PATIENTS_AT_A_TIME):
        with audited(clinic, actor, PREVIEW, Right.CASELOAD) as tx:
            found = _held(tx, some)
        yield from found.items()


def namesakes(clinic: Clinic, actor: Actor, name_keys: Sequence[str]) -> list[PatientDetails]:
    found: list[PatientDetails] = []
    for some in _in_batches(name_keys, _KEYS_AT_A_TIME):
        with _reading(clinic, actor) as session:
            named = select(PatientRow).where(col(PatientRow.name_key).in_(some))
            found += (row.details for row in session.exec(named) if not row.void_reason)
    return found


def ids_in_use(clinic: Clinic, actor: Actor, ids: Sequence[str]) -> set[str]:
    """By any wound or visit."""
    with _reading(clinic, actor) as session:
        return _among(session, WoundRow.id, ids) | _among(session, VisitRow.id, ids)


def land(
    clinic: Clinic,
    outset: Outset,
    planned: Mapping[str, Additions],
    photos: Mapping[str, PreparedPhoto],
    plan_again: Callable[[str, Held | None], Additions],
) -> None:
    """`planned` is by record key. A patient who has changed meanwhile is planned again."""
    plans, inserts = dict(planned), {}
    for key, additions in plans.items():
        with _reading(clinic, outset.actor) as session:
            inserts[key] = _inserts(session, additions)
    with audited(clinic, outset.actor, IMPORT, Right.CASELOAD) as tx:
        for key in _overtaken(tx, outset, plans):
            plans[key] = plan_again(key, _held(tx, [key]).get(key))
            inserts[key] = _inserts(tx.session, plans[key])
        changed = [one.patient.id for one in plans.values() if one.rows and not one.is_new]
        for some in _in_batches(changed, _KEYS_AT_A_TIME):
            delete_summaries(tx.session, some)
        _insert(tx.session, (row for rows in inserts.values() for row in rows))
        for additions in plans.values():
            for visit in additions.visits:
                if checksum := additions.photos.get(visit.id):
                    file_photo(tx, new_id(), visit.id, visit.wound_id, photos[checksum])


@contextmanager
def _reading(clinic: Clinic, actor: Actor) -> Iterator[Session]:
    actor.require(Right.CASELOAD)
    with Session(clinic.engine.execution_options(read_only=True)) as session:
        yield session


def _in_batches(items: Sequence[str], size: int) -> Iterator[Sequence[str]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def _among(session: Session, column: Any, values: Sequence[str]) -> set[str]:
    batches = _in_batches(values, _KEYS_AT_A_TIME)
    return {one for some in batches for one in session.exec(select(column).where(column.in_(some)))}


def _held(tx: Transaction, keys: Sequence[str]) -> dict[str, Held]:
    found = tx.session.exec(select(PatientRow).where(col(PatientRow.record_key).in_(keys))).all()
    held = {}
    for patient in found:
        tx.get(PatientRow, patient.id)
        theirs = WoundRow.patient_id == patient.id
        wounds = tx.session.exec(select(WoundRow).where(theirs).order_by(col(WoundRow.added_at)))
        visits = tx.session.exec(select(VisitRow).join(WoundRow).where(theirs)).all()
        files = select(PhotoRow.id, PhotoRow.original_file).join(VisitRow).join(WoundRow)
        originals = dict(tx.session.exec(files.where(theirs)).all())
        views = visits_from(tx.session, visits)
        held[patient.record_key or ""] = Held(patient, wounds.all(), views, originals)
    return held


def _overtaken(tx: Transaction, outset: Outset, plans: Mapping[str, Additions]) -> list[str]:
    if tx.settings != outset.settings:
        return list(plans)
    since = select(AuditRow.patient_id, AuditRow.action).where(
        col(AuditRow.id) > outset.last_audit_id
    )
    changed = {one for one, action in tx.session.exec(since) if not action.startswith(_READING)}
    taken = _among(tx.session, PatientRow.record_key, [k for k in plans if plans[k].is_new])
    return [key for key, one in plans.items() if key in taken or one.patient.id in changed]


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
    history = (step | {"subject_id": row.id, "snapshot": row.model_dump_json()} for row in filed)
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
