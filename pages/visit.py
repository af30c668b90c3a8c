"""One visit: its photos and findings, to confirm or to look back on."""

import streamlit as st

from woundtrack.core.wording import format_day
from woundtrack.dashboard import routes
from woundtrack.dashboard.exporting.one_patient import show_note
from woundtrack.dashboard.forms.tasks import Task, run_task, show_task_menu
from woundtrack.dashboard.forms.voiding import ask_to_void, show_voided
from woundtrack.dashboard.imported_figures import show_imported_figures
from woundtrack.dashboard.markup import anchor, fact_list, line
from woundtrack.dashboard.patient_header import show_patient_header
from woundtrack.dashboard.visit.capture import ask_another_photo
from woundtrack.dashboard.visit.form import (
    ask_to_confirm,
    edit_visit,
    needs_confirming,
    show_loose_ends,
)
from woundtrack.dashboard.visit.history import show_history, status_of
from woundtrack.dashboard.visit.move import ask_to_move
from woundtrack.dashboard.visit.photos import show_photos
from woundtrack.records.findings_text import recorded
from woundtrack.records.visits import get_visit

found = routes.from_url("visit", get_visit)
chart, visit = found.chart, found.visit
editable = not (visit.void_reason or chart.wound.void_reason or chart.patient.void_reason)
show_patient_header(chart.patient)
wound_link = anchor(routes.WOUND.url(wound=visit.wound_id), chart.wound.details.name, "wt-wound")
st.html(wound_link + line(status_of(visit)))

tasks = {
    "add-photo": Task("Add or retake a photo", lambda: ask_another_photo(chart, visit), wide=True),
    "edit": Task("Edit findings", lambda: edit_visit(chart, visit), wide=True),
    "note": Task("Note of this visit", lambda: show_note(chart.patient, visit)),
    "move": Task("Move to another wound", lambda: ask_to_move(chart.patient, visit)),
    "void": Task("Void this visit", lambda: ask_to_void("visit", visit.id)),
    "void-photo": Task(
        "Void this photo", lambda: ask_to_void("photo", routes.photo_in_url(visit).id)
    ),
}
if editable and run_task(tasks):
    routes.VISIT.go(visit=visit.id)

with st.container(horizontal=True, vertical_alignment="center"):
    day = visit.details.day
    st.title(f"Visit of {format_day(day)}" if day and visit.confirmed_at else "New visit")
    if editable:
        routes.VISIT.button(
            "Add photo", ":material/add_a_photo:", visit=visit.id, action="add-photo"
        )
        if visit.counts:
            routes.VISIT.button(
                "Copy note", ":material/content_copy:", visit=visit.id, action="note"
            )
        show_task_menu("More", tasks, ["move", "void"], routes.VISIT, visit=visit.id)

with st.container():
    if visit.void_reason:
        show_voided("visit", visit.id, visit.void_reason)
    if visit.photos:
        show_photos(chart, visit, editable)
    show_imported_figures(visit)
    for photo in visit.voided_photos if editable else ():
        show_voided("photo", photo.id, photo.void_reason or "")

if editable and needs_confirming(visit):
    ask_to_confirm(chart, visit)
else:
    findings, history = st.columns([3, 2], gap="medium")
    with findings:
        st.header("Findings")
        if editable:
            show_loose_ends(visit)
        st.html(fact_list(recorded(visit.details)) + line("Anything not listed was not assessed."))
        if editable:
            routes.VISIT.button("Edit findings", ":material/edit:", visit=visit.id, action="edit")
    with history:
        st.header("History")
        show_history(visit)
