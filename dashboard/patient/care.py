"""Ending a patient's care, and resuming it."""

from datetime import date

import streamlit as st

from woundtrack.core.healing.findings import Form
from woundtrack.dashboard.forms import fields
from woundtrack.dashboard.forms.draft_form import DraftForm
from woundtrack.dashboard.forms.voiding import one_step
from woundtrack.dashboard.session import actor, clinic
from woundtrack.dashboard.wound.cautions import warn_of_unconfirmed
from woundtrack.records.inputs import PatientState, validated
from woundtrack.records.patients import end_care, get_patient, resume_care
from woundtrack.records.views import Patient
from woundtrack.records.wording import status_of


class _Ending(Form):
    state: PatientState
    day: date


def ask_to_end_care(patient: Patient) -> bool:
    """True once saved or cancelled."""
    form = DraftForm(f"end-care/{patient.id}", {"day": clinic().today()})
    st.caption("This ends all of the patient’s open wounds. It can be undone.")
    warn_of_unconfirmed(get_patient(clinic(), actor(), patient.id).wounds)
    endings = fields.labels_of((PatientState.DISCHARGED, PatientState.DIED))
    fields.one_of(form, "state", "Reason", endings)
    fields.day(form, "day", "Date")

    def save() -> None:
        ending = validated(_Ending, **form.filled("state", "day"))
        end_care(clinic(), actor(), patient.id, ending.state, ending.day)

    return form.submit("End care", save, cancel="Cancel")


def show_ended_care(patient: Patient) -> None:
    st.info(f"{status_of(patient)}. Resume care to add a wound.")
    with st.container(horizontal=True):
        one_step(
            "Resume care and reopen wounds",
            patient.id,
            lambda: resume_care(clinic(), actor(), patient.id),
        )
        one_step(
            "Resume care only",
            patient.id,
            lambda: resume_care(clinic(), actor(), patient.id, reopen_wounds=False),
        )
