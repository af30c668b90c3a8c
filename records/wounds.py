"""Adding, reading, editing and staging wounds."""

from datetime import date

from woundtrack.core.errors import InputError
from woundtrack.core.healing.findings import WoundType
from woundtrack.records.access import Actor
from woundtrack.records.charts import view_of
from woundtrack.records.clinic import Clinic
from woundtrack.records.dates import Present, birth_of, check_day, check_within_wound, visit_days
from woundtrack.records.errors import InvalidError
from woundtrack.records.inputs import PatientState, Stage, WoundDetails
from woundtrack.records.tables import PatientRow, WoundRow
from woundtrack.records.transaction import audited
from woundtrack.records.views import Staging, Wound, WoundChart

NOT_LOWERED = "A stage is not lowered as the wound heals."


def add_wound(
    clinic: Clinic, actor: Actor, wound_id: str, patient_id: str, details: WoundDetails
) -> Wound:
    with audited(clinic, actor, "add wound") as tx:
        if row := tx.existing(WoundRow, wound_id, patient_id=patient_id):
            if row.details != details:  # Two tabs share one draft, and so one id.
                raise InputError("This form has already added another wound. Open a new one.")
            return view_of(Wound, row)
        patient = tx.editable(PatientRow, patient_id)
        check_in_care(patient)
        return tx.saved_wound(new_wound(tx, wound_id, patient, details, tx.today))


def update_wound(
    clinic: Clinic, actor: Actor, wound_id: str, details: WoundDetails, based_on: int
) -> Wound:
    with audited(clinic, actor, "edit wound") as tx:
        row = tx.editable(WoundRow, wound_id)
        if tx.revise(row, details, based_on):
            first_visit = min(visit_days(tx, row), default=None)
            limits = {"the wound's first visit": first_visit, "the wound ended": row.ended_on}
            check_day(tx, "onset", details.onset, birth_of(tx.patient_of(row)), limits)
            tx.save(row)
        return view_of(Wound, row)


def get_wound(clinic: Clinic, actor: Actor, wound_id: str) -> WoundChart:
    with audited(clinic, actor, "view wound") as tx:
        return tx.chart(tx.get(WoundRow, wound_id))


def record_stage(
    clinic: Clinic, actor: Actor, wound_id: str, stage: Stage, day: date, mistake: str = ""
) -> Wound:
    """`mistake` says why the last entry was wrong, and this one then takes its place."""
    with audited(clinic, actor, "record stage") as tx:
        row = tx.editable(WoundRow, wound_id)
        if not add_staging(tx, row, Staging(stage, day, actor.name), bool(mistake.strip())):
            return view_of(Wound, row)
        return tx.saved_wound(row, f"{stage.label}. {mistake.strip()}".strip())


def add_staging(tx: Present, row: WoundRow, new: Staging, replace_last: bool = False) -> bool:
    """False if it is there already."""
    if row.details.wound_type is not WoundType.PRESSURE:
        raise InvalidError({"stage": "Only a pressure injury has a stage."})
    if any((entry.stage, entry.day) == (new.stage, new.day) for entry in row.stagings):
        return False
    check_within_wound(tx, new.day, row)
    kept = row.stagings[:-1] if replace_last else row.stagings
    entries = sorted((*kept, new), key=lambda entry: entry.day)
    depths = [entry.stage.rank for entry in entries if entry.stage.rank <= Stage.STAGE_4.rank]
    if depths != sorted(depths):
        advice = "If the last entry was a mistake, say why."
        raise InvalidError({"stage": f"{NOT_LOWERED} {advice}"})
    row.stagings = tuple(entries)
    return True


def new_wound(
    tx: Present, wound_id: str, patient: PatientRow, details: WoundDetails, day: date
) -> WoundRow:
    check_day(tx, "onset", details.onset, birth_of(patient))
    return WoundRow(
        id=wound_id, patient_id=patient.id, details=details, added_at=tx.now, opened_on=day
    )


def check_in_care(patient: PatientRow) -> None:
    if patient.state is not PatientState.IN_CARE:
        raise InputError("This patient's care has ended. Resume it first.")
