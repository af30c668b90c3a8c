"""Naming in the audit the patients that a list shows."""

from collections.abc import Iterable
from datetime import timedelta

from sqlmodel import col, select

from woundtrack.records.tables import AuditRow, PatientRow
from woundtrack.records.transaction import Transaction

SITTING = timedelta(minutes=15)
_RECENT_ROWS = 300


def note_listed(tx: Transaction, patient_ids: Iterable[str]) -> None:
    """Leaves out those that the log names for this person in the last `SITTING`.

    A list is read again at every click, and would otherwise be most of the log.
    """
    own = select(AuditRow.patient_id, AuditRow.at).where(AuditRow.actor == tx.actor.name)
    recent = tx.session.exec(own.order_by(col(AuditRow.id).desc()).limit(_RECENT_ROWS))
    named = {patient_id for patient_id, at in recent if tx.now - SITTING < at <= tx.now}
    if unnamed := set(patient_ids) - named:
        for row in tx.session.exec(select(PatientRow).where(col(PatientRow.id).in_(unnamed))):
            tx.get(PatientRow, row.id)
