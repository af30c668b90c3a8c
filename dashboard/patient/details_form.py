"""A patient's details, for adding or editing one."""

from collections.abc import Callable

import streamlit as st

from woundtrack.dashboard import routes
from woundtrack.dashboard.forms import fields
from woundtrack.dashboard.forms.draft_form import DraftForm
from woundtrack.dashboard.patient_header import identity_of
from woundtrack.dashboard.session import actor, clinic
from woundtrack.dashboard.text import plain
from woundtrack.records.errors import DuplicateRecordError, InvalidError
from woundtrack.records.inputs import PatientDetails, Sex, validated
from woundtrack.records.patients import add_patient, likely_duplicates, update_patient
from woundtrack.records.views import Patient

PHOTOTYPES = dict(enumerate(("I", "II", "III", "IV", "V", "VI"), start=1))


def ask_new_patient() -> None:
    form = DraftForm("new-patient")

    def save(details: PatientDetails) -> None:
        add_patient(clinic(), actor(), form.new_id, details)

    if _ask(form, None, save):
        if form.is_saved:
            routes.PATIENT.go(patient=form.new_id, action="add-wound")
        routes.WORKLIST.go()


def edit_patient(patient: Patient) -> bool:
    """True once saved or cancelled."""
    form = DraftForm(f"patient/{patient.id}", patient.details.model_dump(), patient.version)
    return _ask(
        form, patient, lambda new: update_patient(clinic(), actor(), patient.id, new, form.based_on)
    )


def _ask(
    form: DraftForm, patient: Patient | None, save: Callable[[PatientDetails], object]
) -> bool:
    with st.grid(2):
        fields.text(form, "given_name", "Given name")
        fields.text(form, "family_name", "Family name")
        fields.day(form, "born_on", "Date of birth")
        fields.text(form, "record_number", "Record number")
        fields.text(form, "ward", "Ward (optional)")
        fields.one_of(form, "sex", "Sex (optional)", fields.labels_of(Sex))
    fields.one_of(form, "phototype", "Skin phototype (optional)", PHOTOTYPES)
    fields.note(form, "notes", "Notes")
    with st.container():
        _show_namesakes(form, patient)

    def check_and_save() -> None:
        if _namesakes(form, patient) and not form["is_another"]:
            raise InvalidError({"is_another": "Open the record above, or tick this to go on."})
        save(_details(form))

    return form.submit("Save patient", check_and_save, cancel="Cancel")


def _details(form: DraftForm) -> PatientDetails:
    return validated(PatientDetails, **form.filled(*PatientDetails.model_fields))


def _namesakes(form: DraftForm, patient: Patient | None) -> tuple[Patient, ...]:
    try:
        new = _details(form)
    except InvalidError:
        return ()
    if patient and (patient.details.name, patient.details.born_on) == (new.name, new.born_on):
        return ()
    return likely_duplicates(clinic(), actor(), new, patient.id if patient else form.new_id)


def _show_namesakes(form: DraftForm, patient: Patient | None) -> None:
    """Only after a press on Save, so that the button does not move away from under a finger."""
    namesakes = _namesakes(form, patient) if form.refusal or form["is_another"] else ()
    offers = {other.id: f"Open {identity_of(other)}" for other in namesakes}
    if isinstance(form.refusal, DuplicateRecordError):
        offers.setdefault(form.refusal.patient_id, "Open the patient with this record number")
    if offers:
        st.warning("This person may already have a record.")
    for patient_id, words in offers.items():
        if st.button(plain(words), key=f"{form.key}/{patient_id}", wrap=True):
            form.finish()
            routes.PATIENT.go(patient=patient_id)
    if namesakes:
        fields.tick(form, "is_another", "This is a different person")
