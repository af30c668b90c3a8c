"""Changing a clinic's settings. Read them from `Clinic.settings`."""

from time import monotonic, sleep

from sqlmodel import col, select, update

from woundtrack.records.access import Actor, Right
from woundtrack.records.clinic import Clinic
from woundtrack.records.inputs import ClinicSettings
from woundtrack.records.tables import SettingsRow, SummaryRow
from woundtrack.records.transaction import audited

WOUNDS_AT_A_TIME = 5


def update_settings(clinic: Clinic, actor: Actor, settings: ClinicSettings) -> None:
    """New rules or a new interval judge every open wound again, which is slow in a large clinic."""
    with audited(clinic, actor, "edit settings", Right.ADMINISTER) as tx:
        old = tx.settings
        settings = settings.model_copy(update={"model_set": old.model_set})
        tx.session.merge(SettingsRow(settings=settings))
        if (old.rules, old.review_days) != (settings.rules, settings.review_days):
            tx.session.exec(update(SummaryRow).values(stale=True))
    rebuild_stale_summaries(clinic, actor)


def rebuild_stale_summaries(clinic: Clinic, actor: Actor) -> None:
    """A few at a time, so that the clinic works on. Calling again finishes an interrupted run."""
    stale = select(SummaryRow.patient_id).where(col(SummaryRow.stale)).limit(WOUNDS_AT_A_TIME)
    while True:
        with audited(clinic, actor, "apply settings", Right.ADMINISTER) as tx:
            start, patient_ids = monotonic(), tx.session.exec(stale).all()
            for patient_id in set(patient_ids):
                tx.rebuild_summaries(patient_id)
        if len(patient_ids) < WOUNDS_AT_A_TIME:
            return
        # SQLite has no queue: others poll for the lock, and get it only if it is often free.
        sleep(monotonic() - start)
