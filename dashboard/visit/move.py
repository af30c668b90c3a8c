"""Moving a visit that was filed under the wrong wound or patient."""

import streamlit as st

from woundtrack.dashboard.chrome import announce
from woundtrack.dashboard.forms import fields
from woundtrack.dashboard.forms.draft_form import DraftForm
from woundtrack.dashboard.patient_header import identity_of
from woundtrack.dashboard.session import actor, clinic
from woundtrack.records.errors import InvalidError
from woundtrack.records.patients import get_patient, search_patients
from woundtrack.records.views import Patient, Visit
from woundtrack.records.visits import move_visit


def ask_to_move(patient: Patient, visit: Visit) -> bool:
    """True once moved or cancelled."""
    form = DraftForm(f"move/{visit.id}", {"patient": patient.id})
    st.caption("Its photos, outlines and findings go with it.")
    fields.text(form, "search", "Find another patient, by name or record number")
    found = search_patients(clinic(), actor(), form["search"]) if form["search"] else ()
    patients = {one.id: identity_of(one) for one in (patient, *found)}
    fields.one_from_list(form, "patient", "To patient", patients)

    chosen = form["patient"]
    charts = get_patient(clinic(), actor(), chosen).wounds if chosen in patients else ()
    wounds = {
        wound.id: f"{number}. {wound.details.name} ({wound.state.label.lower()})"
        for number, wound in enumerate((chart.wound for chart in charts), start=1)
        if wound.id != visit.wound_id and not wound.void_reason
    }
    fields.one_from_list(form, "wound", "To wound", wounds)
    fields.text(form, "reason", "Reason")

    def move() -> None:
        if form["wound"] not in wounds:
            raise InvalidError({"wound": "Choose a wound. If it is not listed, add it first."})
        move_visit(clinic(), actor(), visit.id, form["wound"], form["reason"] or "")
        announce("Visit moved.")

    return form.submit("Move visit", move, cancel="Cancel")
