"""Erasing a patient for good. Only the audit's rows stay, which hold ids and no identity."""

import json
import re
import sqlite3
from contextlib import closing
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Table, delete
from sqlmodel import col, select

from woundtrack.core.errors import InputError
from woundtrack.records import matching
from woundtrack.records.access import Actor, Right
from woundtrack.records.clinic import Clinic
from woundtrack.records.errors import FilesLeftError, InvalidError
from woundtrack.records.folder import DataFolder
from woundtrack.records.inbox_queue import IS_FILED
from woundtrack.records.inbox_tables import InboxRow
from woundtrack.records.named_files import file_columns
from woundtrack.records.schema import METADATA
from woundtrack.records.tables import (
    AuditRow,
    DraftRow,
    PatientRow,
    PhotoRow,
    VisitRow,
    WoundRow,
)
from woundtrack.records.transaction import Transaction, audited

OWNED_THROUGH = {
    "summary": "patient_id",
    "outcome": "patient_id",
    "correction": "patient_id",
    "change": "subject_id",
    "revision": "photo_id",
    "photo": "id",
    "visit": "id",
    "wound": "id",
    "patient": "id",
}
"""A row goes when this column holds the id of the patient, or of a wound, visit or photo of theirs.

A row comes before the one that it points to. Drafts and the inbox are matched by content.
"""

ERASE = "erase patient"


@dataclass(frozen=True)
class Holdings:
    """The ids of all that is filed under a patient, voided or not."""

    wounds: frozenset[str]
    visits: frozenset[str]
    photos: frozenset[str]


def holdings_of(clinic: Clinic, actor: Actor, patient_id: str) -> Holdings:
    """What erasing would remove."""
    with audited(clinic, actor, "view what erasing removes", Right.ADMINISTER) as tx:
        return _holdings(tx, tx.get(PatientRow, patient_id))


def erase_patient(clinic: Clinic, actor: Actor, patient_id: str, record_number: str) -> None:
    """`record_number` is the person's confirmation. A file that another row names stays."""
    try:
        _delete_rows_and_files(clinic, actor, patient_id, record_number)
    except FilesLeftError:  # The rows are gone, so the erasure cannot be asked for again.
        _remove_old_copies(clinic)
        raise
    _remove_old_copies(clinic)


def _delete_rows_and_files(
    clinic: Clinic, actor: Actor, patient_id: str, record_number: str
) -> None:
    with audited(clinic, actor, ERASE, Right.ADMINISTER) as tx:
        patient = tx.get(PatientRow, patient_id)
        if matching.record_key(record_number) != matching.record_key(patient.details.record_number):
            raise InvalidError({"record_number": "This is not this patient's record number."})
        held = _holdings(tx, patient)
        ids = held.wounds | held.visits | held.photos | {patient.id}
        _forget_visits_moved_away(tx, patient, held)
        _delete_drafts(tx, patient, ids)
        assigned = tx.session.exec(select(InboxRow.id).where(IS_FILED)).all()
        for name, column in OWNED_THROUGH.items():
            table = METADATA.tables[name]
            _delete_with_files(tx, table, table.columns[column].in_(ids))
        # Their photos would otherwise wait in the inbox again.
        _delete_with_files(tx, METADATA.tables["inbox"], col(InboxRow.id).in_(assigned) & ~IS_FILED)


def _remove_old_copies(clinic: Clinic) -> None:
    """Even with `secure_delete`, a SQLite page can keep a copy of a row that moved to another."""
    DataFolder(clinic.data_dir).remove_migration_backups()
    if clinic.engine.dialect.name != "sqlite":
        return
    try:
        with closing(clinic.engine.raw_connection()) as connection:  # Outside any transaction.
            connection.cursor().execute("VACUUM")
    except sqlite3.OperationalError as error:
        raise InputError(
            f"The patient is erased, but the database file could not be rewritten ({error}), so "
            "scraps of their text may remain in it until the next erasure."
        ) from error


def _holdings(tx: Transaction, patient: PatientRow) -> Holdings:
    wounds = select(WoundRow.id).where(WoundRow.patient_id == patient.id)
    visits = select(VisitRow.id).where(col(VisitRow.wound_id).in_(wounds))
    photos = select(PhotoRow.id).where(col(PhotoRow.visit_id).in_(visits))
    return Holdings(*(frozenset(tx.session.exec(ids)) for ids in (wounds, visits, photos)))


def _delete_with_files(tx: Transaction, table: Table, owned: ColumnElement[bool]) -> None:
    for column in file_columns():
        if column.table is table:
            tx.discard_files(filter(None, tx.session.exec(select(column).where(owned)).all()))
    tx.session.exec(delete(table).where(owned))


def _forget_visits_moved_away(tx: Transaction, patient: PatientRow, held: Holdings) -> None:
    """Such a visit is another patient's, and stays. Its time under this one leaves its history."""
    touched = select(AuditRow.subject_id).where(AuditRow.patient_id == patient.id)
    moved = select(VisitRow).where(
        col(VisitRow.id).in_(touched), col(VisitRow.wound_id).not_in(held.wounds)
    )
    for visit in tx.session.exec(moved).all():
        was_theirs = False
        for change in tx.changes(visit):
            is_theirs = json.loads(change.snapshot)["wound_id"] in held.wounds
            if is_theirs:
                tx.session.delete(change)
            elif was_theirs:
                change.note = ""  # The reason for a move may well say whose it was not.
            was_theirs = is_theirs


def _delete_drafts(tx: Transaction, patient: PatientRow, ids: frozenset[str]) -> None:
    for key in tx.session.exec(select(DraftRow.actor, DraftRow.key)).all():
        draft = tx.session.get_one(DraftRow, tuple(key))
        text = draft.content.decode() if draft.is_json else "null"
        has_id = not ids.isdisjoint(re.findall(r"[\w-]+", f"{draft.key} {text}"))
        if has_id or _describes(json.loads(text), patient):
            tx.session.delete(draft)


def _describes(draft: object, patient: PatientRow) -> bool:
    """Whether a form that is filed under no record of theirs was adding or finding this patient."""
    match draft:
        case {"changes": {"record_number": str(number)}} if number.strip():
            return matching.record_key(number) == matching.record_key(patient.details.record_number)
        case {"changes": {"family_name": str(family_name)} as typed}:
            name = f"{typed.get('given_name') or ''} {family_name}"
            return matching.name_key(name) == patient.name_key
        case {"changes": {"search": str(search)}} if words := matching.words_of(search):
            return all(word in patient.search_text for word in words)
    return False
