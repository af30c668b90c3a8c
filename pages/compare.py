"""Two visits of one wound, at the same true scale, and what changed between them."""

import streamlit as st

from woundtrack.core.healing.comparison import can_compare, compare_visits
from woundtrack.dashboard import routes
from woundtrack.dashboard.compare.sections import choose_visits, show_changes, show_photos
from woundtrack.dashboard.patient_header import show_patient_header
from woundtrack.dashboard.text import plain
from woundtrack.records.wounds import get_wound

chart = routes.from_url("wound", get_wound)
show_patient_header(chart.patient)
with st.container(horizontal=True, vertical_alignment="center"):
    voided = " (voided)" if chart.wound.void_reason else ""
    st.title(plain(f"{chart.wound.details.name}{voided}: compare visits"))
    routes.WOUND.link("Back to the wound", ":material/arrow_back:", wound=chart.wound.id)

if not can_compare(chart.course):
    st.info("Comparing takes two confirmed visits. Go back to the wound to add one.")
elif not can_compare(chart.course, *(pair := choose_visits(chart))):
    st.info("Choose two different visits.")
else:
    comparison = compare_visits(chart.course, *pair)
    st.container(key="sentence").markdown(plain(comparison.sentence))
    show_photos(chart, comparison)
    show_changes(chart, comparison)
