"""One wound: where it stands, its charts, its photos and its visits."""

import streamlit as st

from woundtrack.dashboard import routes
from woundtrack.dashboard.exporting.one_patient import show_export_menu
from woundtrack.dashboard.forms.tasks import run_task
from woundtrack.dashboard.markup import anchor
from woundtrack.dashboard.patient_header import show_patient_header
from woundtrack.dashboard.text import plain
from woundtrack.dashboard.wound import summary, trends, visits
from woundtrack.dashboard.wound.actions import show_buttons, tasks_for
from woundtrack.records.exports import Subject
from woundtrack.records.wounds import get_wound

chart = routes.from_url("wound", get_wound)
wound, tasks = chart.wound, tasks_for(chart)
show_patient_header(chart.patient)

if action := st.query_params.get("action"):
    if action in tasks:
        st.html(anchor(routes.WOUND.url(wound=wound.id), wound.details.name, "wt-wound"))
    else:
        st.info("That form no longer applies to this wound. This is how it stands now.")
if run_task(tasks):
    routes.WOUND.go(wound=wound.id)

with st.container(gap="xsmall"):
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(plain(wound.details.name))
        show_buttons(chart, tasks)
        if tasks:  # Nothing voided has any.
            show_export_menu(chart.patient, Subject("wound", wound.id))
    summary.show_facts(chart)
summary.show_standing(chart)
if chart.visits:
    summary.show_headlines(chart)
    trends.show_trends(chart)
elif chart.due_on:
    st.info("No confirmed visit yet. Press **New visit** to add a photo or a ruler’s sizes.")
visits.show_strip(chart)
visits.show_visits(chart)
summary.show_history(wound)
