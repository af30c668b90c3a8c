"""Changing a clinic's settings. Read them from `Clinic.settings`."""

from sqlmodel import select

from woundtrack.records.clinic import Clinic
from woundtrack.records.inputs import Actor, ClinicSettings
from woundtrack.records.tables import SettingsRow, SummaryRow
from woundtrack.records.transaction import audited


def update_settings(clinic: Clinic, actor: Actor, settings: ClinicSettings) -> None:
    """New rules or a new interval judge every open wound again, which is slow in a large clinic."""
    with audited(clinic, actor, "edit settings") as tx:
        old, tx.settings = tx.settings, settings
        tx.session.merge(SettingsRow(settings=settings))
        if (old.rules, old.review_days) != (settings.rules, settings.review_days):
            for patient_id in tx.session.exec(select(SummaryRow.patient_id).distinct()).all():
                tx.rebuild_summaries(patient_id)
