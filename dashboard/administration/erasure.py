"""Erasing a patient for good."""

from functools import partial

import streamlit as st

from woundtrack.dashboard import routes
from woundtrack.dashboard.administration.acting import went_through
from woundtrack.dashboard.forms.tasks import FORM_WIDTH
from woundtrack.dashboard.markup import fact_list
from woundtrack.dashboard.patient_header import show_patient_header
from woundtrack.dashboard.patient_search import ask_for_patient
from woundtrack.dashboard.session import actor, clinic
from woundtrack.dashboard.text import plain
from woundtrack.records.erasure import erase_patient, holdings_of
from woundtrack.records.folder import BEFORE_RESTORE, DataFolder
from woundtrack.records.patients import get_patient


def show_erasure() -> None:
    with st.container(width=FORM_WIDTH):
        if patient_id := st.query_params.get("patient"):
            _ask_to_erase(patient_id)
        else:
            st.caption("For a record that must not be kept. For a mistake, void it instead.")
            ask_for_patient("Patient", partial(routes.ADMINISTRATION.url, section="erase"))


def _ask_to_erase(patient_id: str) -> None:
    show_patient_header(get_patient(clinic(), actor(), patient_id).patient)
    held = holdings_of(clinic(), actor(), patient_id)
    counts = {"Wounds": held.wounds, "Visits": held.visits, "Photos": held.photos}
    st.html(fact_list({name: str(len(ids)) for name, ids in counts.items()}))
    st.warning(
        "This removes the patient and all of the above, with every outline, earlier version and "
        "draft. The audit log keeps who did what, without the patient's identity. "
        "Backups and exports made before now still hold the patient.",
        title="This cannot be undone",
    )
    for kept in DataFolder(clinic().data_dir).backups(BEFORE_RESTORE):
        st.warning(f"A restore set older records aside in {plain(kept)}. Delete that yourself.")
    with st.form(f"erase/{patient_id}", border=False, enter_to_submit=False):
        typed = st.text_input("Type the record number to confirm", autocomplete="off")
        with st.container(horizontal=True):
            pressed = st.form_submit_button("Erase for good", icon=":material/delete_forever:")
            if st.form_submit_button("Cancel"):
                routes.ADMINISTRATION.go(section="erase")
    st.caption("In a large clinic, everyone's pages wait while this runs. Choose a quiet time.")
    if pressed:
        with st.spinner("Erasing"):
            erased = went_through(
                lambda: erase_patient(clinic(), actor(), patient_id, typed), "Patient erased."
            )
        if erased:
            routes.ADMINISTRATION.go(section="audit", patient=patient_id)
