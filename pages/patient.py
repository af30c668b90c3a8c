"""One patient: their wounds on the body map, and each wound's trend."""

import streamlit as st

from woundtrack.dashboard import routes
from woundtrack.dashboard.exporting.one_patient import show_export_menu
from woundtrack.dashboard.forms.tasks import Task, run_task, show_task_menu
from woundtrack.dashboard.forms.voiding import ask_to_void, show_voided
from woundtrack.dashboard.markup import line
from woundtrack.dashboard.patient.care import ask_to_end_care, show_ended_care
from woundtrack.dashboard.patient.details_form import edit_patient
from woundtrack.dashboard.patient.wounds import show_wound_card, show_wounds_on_body
from woundtrack.dashboard.patient_header import show_patient_header
from woundtrack.dashboard.wound.details_form import ask_new_wound
from woundtrack.records.exports import Subject
from woundtrack.records.patients import get_patient

chart = routes.from_url("patient", get_patient)
patient = chart.patient
in_care = not (patient.ended_on or patient.void_reason)
show_patient_header(patient)

tasks = {
    "add-wound": Task("Add a wound", lambda: ask_new_wound(patient.id), wide=True),
    "edit": Task("Edit details", lambda: edit_patient(patient)),
    "end-care": Task("Discharge or death", lambda: ask_to_end_care(patient)),
    "void": Task("Void this patient", lambda: ask_to_void("patient", patient.id)),
}
if run_task(tasks):
    # A visit sends people here to add the other wound that its photo shows.
    if visit_id := st.query_params.get("visit"):
        routes.VISIT.go(visit=visit_id)
    routes.PATIENT.go(patient=patient.id)

with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Wounds")
    if in_care:
        routes.PATIENT.button("Add wound", ":material/add:", patient=patient.id, action="add-wound")
    if not patient.void_reason:
        offered = ["edit", "end-care", "void"] if in_care else ["edit", "void"]
        show_task_menu("Patient", tasks, offered, routes.PATIENT, patient=patient.id)
        show_export_menu(patient, Subject("patient", patient.id))
with st.container():
    if patient.void_reason:
        show_voided("patient", patient.id, patient.void_reason)
    elif patient.ended_on:
        show_ended_care(patient)
    if patient.details.notes:
        st.html(line(patient.details.notes, style="wt-note"))

cards, body = st.columns([3, 2], gap="medium")
with body:
    show_wounds_on_body(chart, can_add=in_care)
with cards:
    if in_care and not chart.wounds:
        st.info("No wounds yet. Tap the body map where the wound is.")
    for number, wound in enumerate(chart.wounds, start=1):
        show_wound_card(number, wound)
