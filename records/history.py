"""Voiding and restoring mistakes, and every earlier state of a record."""

import json
from typing import Literal, TypeAlias

from sqlmodel import select

from woundtrack.records.access import Actor
from woundtrack.records.charts import view_of
from woundtrack.records.clinic import Clinic
from woundtrack.records.dates import check_within_wound
from woundtrack.records.errors import InvalidError
from woundtrack.records.filings import check_counted_once
from woundtrack.records.inbox_tables import InboxRow
from woundtrack.records.inputs import WoundState
from woundtrack.records.patients import index_patient
from woundtrack.records.photo_roles import make_way_for, undo_making_way
from woundtrack.records.rating_tables import RatingRow, RoundRow
from woundtrack.records.tables import (
    ChangeRow,
    DraftRow,
    Filed,
    PatientRow,
    PhotoRow,
    RevisionRow,
    VisitRow,
    WoundRow,
)
from woundtrack.records.transaction import audited
from woundtrack.records.views import Change
from woundtrack.records.wounds import check_in_care

Kind: TypeAlias = Literal["patient", "wound", "visit", "photo"]

MAX_REASON_LENGTH = 2_000

_TABLES: dict[Kind, type[Filed]] = {
    "patient": PatientRow,
    "wound": WoundRow,
    "visit": VisitRow,
    "photo": PhotoRow,
}


def void(clinic: Clinic, actor: Actor, kind: Kind, record_id: str, reason: str) -> None:
    """Take a mistake, and all that is filed under it, out of every list and trend."""
    if not reason.strip():
        raise InvalidError({"reason": "Say why this is voided."})
    if len(reason) > MAX_REASON_LENGTH:
        words = f"This is too long. Keep it to {MAX_REASON_LENGTH:,} characters."
        raise InvalidError({"reason": words})
    with audited(clinic, actor, f"void {kind}") as tx:
        row = tx.get(_TABLES[kind], record_id)
        if not row.void_reason:
            row.void_reason = reason.strip()
            if isinstance(row, PatientRow):
                index_patient(tx, row)
            elif isinstance(row, PhotoRow):
                undo_making_way(tx, row)
            tx.save(row, row.void_reason)


def restore(clinic: Clinic, actor: Actor, kind: Kind, record_id: str) -> None:
    """Refused if it no longer fits, as when a patient's record number has been given out again."""
    with audited(clinic, actor, f"restore {kind}") as tx:
        row = tx.get(_TABLES[kind], record_id)
        if not row.void_reason:
            return
        row.void_reason = None
        match row:
            case PatientRow():
                index_patient(tx, row)
            case WoundRow(state=WoundState.OPEN):
                check_in_care(tx.patient_of(row))
            case VisitRow():
                check_within_wound(tx, row.details.day, tx.get(WoundRow, row.wound_id))
            case PhotoRow():
                make_way_for(tx, row)
        tx.save(row)
        check_counted_once(tx, row)


def list_changes(clinic: Clinic, actor: Actor, kind: Kind, record_id: str) -> tuple[Change, ...]:
    """The oldest first."""
    with audited(clinic, actor, f"view {kind} history") as tx:
        record = tx.get(_TABLES[kind], record_id)
        details = getattr(record, "details", None)
        return tuple(
            view_of(
                Change,
                row,
                details=details and details.model_validate(json.loads(row.snapshot)["details"]),
            )
            for row in tx.changes(record)
        )


def list_authors(clinic: Clinic, actor: Actor) -> frozenset[str]:
    """Everyone who has saved a record, an outline or a rating, or has unsaved work."""
    with audited(clinic, actor, "list authors") as tx:
        columns = (
            ChangeRow.saved_by,
            RevisionRow.saved_by,
            DraftRow.actor,
            InboxRow.added_by,
            RatingRow.saved_by,
            RoundRow.opened_by,
        )
        return frozenset(
            name for one in columns for name in tx.session.exec(select(one).distinct())
        )
