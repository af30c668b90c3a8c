"""Adding, finding and editing patients, and ending their care."""

from datetime import date

from sqlalchemy import ColumnElement
from sqlmodel import col, or_, select

from woundtrack.core.errors import InputError
from woundtrack.records import matching
from woundtrack.records.access import Actor
from woundtrack.records.charts import view_of, wounds_of
from woundtrack.records.clinic import Clinic
from woundtrack.records.dates import Present, birth_of, check_day, visit_days
from woundtrack.records.errors import DuplicateRecordError
from woundtrack.records.inputs import PatientDetails, PatientState, WoundState
from woundtrack.records.sightings import note_listed
from woundtrack.records.tables import PatientRow
from woundtrack.records.transaction import Transaction, audited
from woundtrack.records.views import Patient, PatientChart
from woundtrack.records.wound_states import close, open_again


def add_patient(clinic: Clinic, actor: Actor, patient_id: str, details: PatientDetails) -> Patient:
    with audited(clinic, actor, "add patient") as tx:
        if not (row := tx.existing(PatientRow, patient_id)):
            check_day(tx, "born_on", details.born_on)
            row = PatientRow(id=patient_id, details=details)
            index_patient(tx, row)
            tx.save(row)
        elif row.record_key != matching.record_key(details.record_number):
            raise InputError("This form has already added another patient. Open a new one.")
        return view_of(Patient, row)


def update_patient(
    clinic: Clinic, actor: Actor, patient_id: str, details: PatientDetails, based_on: int
) -> Patient:
    with audited(clinic, actor, "edit patient") as tx:
        row = tx.editable(PatientRow, patient_id)
        if tx.revise(row, details, based_on):
            first = {"the patient's first record": min(_days(tx, row), default=row.ended_on)}
            check_day(tx, "born_on", details.born_on, not_after=first)
            index_patient(tx, row)
            tx.save(row)
        return view_of(Patient, row)


def get_patient(clinic: Clinic, actor: Actor, patient_id: str) -> PatientChart:
    with audited(clinic, actor, "view patient") as tx:
        row = tx.get(PatientRow, patient_id)
        charts = tx.charts(row)
        charts.sort(key=lambda c: (bool(c.wound.void_reason), c.wound.state is not WoundState.OPEN))
        return PatientChart(view_of(Patient, row), tuple(charts))


def search_patients(
    clinic: Clinic, actor: Actor, search: str = "", limit: int = 20, include_voided: bool = False
) -> tuple[Patient, ...]:
    """By parts of the name or record number, whether or not they have an open wound."""
    with audited(clinic, actor, "search patients") as tx:
        found = select(PatientRow).where(*matches(search))
        if not include_voided:
            found = found.where(col(PatientRow.void_reason).is_(None))
        rows = tx.session.exec(found.order_by(PatientRow.name_key).limit(limit)).all()
        note_listed(tx, (row.id for row in rows))
        return tuple(view_of(Patient, row) for row in rows)


def likely_duplicates(
    clinic: Clinic, actor: Actor, details: PatientDetails, except_id: str | None = None
) -> tuple[Patient, ...]:
    """Those with the same name, or with a like name and the same birthday, even turned round."""
    born, key = details.born_on, matching.name_key(details.name)
    birthdays = [born, date(born.year, born.day, born.month)] if born.day <= 12 else [born]
    with audited(clinic, actor, "search patients") as tx:
        near = or_(col(PatientRow.born_on).in_(birthdays), PatientRow.name_key == key)
        alike = tuple(
            view_of(Patient, row)
            for row in tx.session.exec(select(PatientRow).where(near))
            if row.id != except_id
            and not row.void_reason
            and matching.names_alike(row.name_key, key)
        )
        note_listed(tx, (patient.id for patient in alike))
        return alike


def list_wards(clinic: Clinic, actor: Actor) -> tuple[str, ...]:
    with audited(clinic, actor, "list wards") as tx:
        wards = select(PatientRow.ward).where(PatientRow.ward != "").distinct()
        return tuple(sorted(tx.session.exec(wards), key=str.casefold))


def end_care(
    clinic: Clinic, actor: Actor, patient_id: str, state: PatientState, day: date
) -> Patient:
    """Discharge or death, which ends every open wound."""
    if state is PatientState.IN_CARE:
        raise ValueError("care ends in discharge or death")
    with audited(clinic, actor, "end care") as tx:
        row = tx.editable(PatientRow, patient_id)
        if (row.state, row.ended_on) != (state, day):
            if row.state is not PatientState.IN_CARE:
                raise InputError("This patient's care has already ended. Resume it first.")
            check_care_can_end(tx, row, day, _days(tx, row))
            for wound in wounds_of(tx.session, row.id):
                if wound.state is WoundState.OPEN and not wound.void_reason:
                    close(tx, wound, WoundState(state.value), day)
            row.state, row.ended_on = state, day
            tx.save(row, state.label)
        return view_of(Patient, row)


def resume_care(
    clinic: Clinic, actor: Actor, patient_id: str, reopen_wounds: bool = True
) -> Patient:
    """A readmission, or the undoing of `end_care`, with the wounds that it ended."""
    with audited(clinic, actor, "resume care") as tx:
        row = tx.editable(PatientRow, patient_id)
        if row.state is not PatientState.IN_CARE:
            ending = (WoundState(row.state.value), row.ended_on)
            row.state, row.ended_on = PatientState.IN_CARE, None
            tx.save(row)
            for wound in wounds_of(tx.session, row.id):
                if reopen_wounds and (wound.state, wound.ended_on) == ending:
                    open_again(tx, wound, tx.today)
        return view_of(Patient, row)


def check_care_can_end(tx: Present, row: PatientRow, day: date, days: list[date]) -> None:
    """`days` are those of every onset and visit."""
    last = {"the patient's last record": max(days, default=None)}
    check_day(tx, "day", day, birth_of(row) | last)


def matches(search: str) -> list[ColumnElement[bool]]:
    """Every word must be found. `words_of` has dropped the wildcards."""
    return [col(PatientRow.search_text).like(f"%{word}%") for word in matching.words_of(search)]


def index_patient(tx: Transaction, row: PatientRow) -> None:
    """Fill the columns that queries use, refusing a record number that is taken."""
    key = None if row.void_reason else matching.record_key(row.details.record_number)
    holder = select(PatientRow.id).where(PatientRow.record_key == key, PatientRow.id != row.id)
    if key and (other_id := tx.session.exec(holder).first()):
        raise DuplicateRecordError(other_id)
    fill_index(row, key)


def fill_index(row: PatientRow, key: str | None) -> None:
    details = row.details
    row.record_key, row.born_on, row.ward = key, details.born_on, details.ward
    row.name_key = matching.name_key(details.name)
    row.search_text = matching.search_text(details.name, details.record_number)


def _days(tx: Transaction, patient: PatientRow) -> list[date]:
    """Of every onset and confirmed visit."""
    wounds = [wound for wound in wounds_of(tx.session, patient.id) if not wound.void_reason]
    return [day for wound in wounds for day in (wound.details.onset, *visit_days(tx, wound)) if day]
