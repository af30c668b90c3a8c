"""The start of a visit: its photo."""

import streamlit as st

from woundtrack.dashboard import routes
from woundtrack.dashboard.patient_header import show_patient_header
from woundtrack.dashboard.text import plain
from woundtrack.dashboard.visit.capture import ask_first_photo, show_last_photo
from woundtrack.dashboard.wound.summary import show_why_no_visit
from woundtrack.records.wounds import get_wound

chart = routes.from_url("wound", get_wound)
show_patient_header(chart.patient)
st.title(f"New visit: {plain(chart.wound.details.name)}")

if not chart.due_on:
    show_why_no_visit(chart)
if chart.awaiting:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.info("A visit to this wound still awaits confirmation.")
        routes.VISIT.button("Finish that visit", kind="primary", visit=chart.awaiting[-1].id)
if not chart.due_on:
    st.stop()

taking, last = st.columns(2, gap="medium")
with last:
    show_last_photo(chart)
with taking:
    if visit_id := ask_first_photo(chart):
        routes.VISIT.go(visit=visit_id)
