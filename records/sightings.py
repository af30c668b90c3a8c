"""Naming in the audit the patients that a list shows."""

from collections.abc import Iterable
from datetime import timedelta

from sqlmodel import col, select

from woundtrack.records.tables import AuditRow, PatientRow
from woundtrack.records.transaction import Transaction

SITTING = timedelta(minutes=15)


def note_listed(tx: Transaction, patient_ids: Iterable[str]) -> None:
    """Leaves out those that the log names for this person in the last `SITTING`.

    A list is read again at every click, and would otherwise be most of the log.
    """
    named = select(AuditRow.patient_id).where(
        AuditRow.actor == tx.actor.name, AuditRow.at > tx.now - SITTING, AuditRow.at <= tx.now
    )
    if unnamed := set(patient_ids).difference(tx.session.exec(named)):
        for row in tx.session.exec(select(PatientRow).where(col(PatientRow.id).in_(unnamed))):
            tx.get(PatientRow, row.id)
