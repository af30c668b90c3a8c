"""The clinic's totals. Nothing here names a patient."""

from dataclasses import fields

from sqlalchemy import func, select
from sqlmodel import col

from woundtrack.core.errors import InputError
from woundtrack.core.healing.corrections import Corrections
from woundtrack.core.healing.findings import WoundType
from woundtrack.core.healing.outcomes import Outcomes, Period, outcomes_of
from woundtrack.records.access import Actor, Right
from woundtrack.records.clinic import Clinic
from woundtrack.records.database import reading
from woundtrack.records.outcome_tables import CorrectionRow, OutcomeRow
from woundtrack.records.transaction import audited


def get_outcomes(
    clinic: Clinic, actor: Actor, period: Period | None = None, wound_type: WoundType | None = None
) -> Outcomes:
    period = period or Period()
    if period.first > period.last:
        raise InputError("The period ends before it begins.")
    with audited(clinic, actor, "view outcomes", Right.OUTCOMES) as tx:
        rules, today = tx.settings.rules, tx.today
    version = col(CorrectionRow.model_version)
    sums = (func.sum(getattr(CorrectionRow, field.name)) for field in fields(Corrections))
    edits = select(version, *sums).where(
        col(CorrectionRow.month).between(period.first, period.last)
    )
    if wound_type:
        edits = edits.where(col(CorrectionRow.wound_type) == wound_type)
    # Apart from the audit row, so that the write lock is free meanwhile.
    with reading(clinic.engine) as connection:
        by_patient = connection.scalars(select(col(OutcomeRow.episodes))).all()
        by_model = connection.execute(edits.group_by(version).order_by(version)).all()
    return outcomes_of(
        (
            one
            for episodes in by_patient
            for one in episodes
            if wound_type in (None, one.wound_type)
        ),
        {name: Corrections(*totals) for name, *totals in by_model},
        period,
        rules,
        today,
    )
