"""Correct one photo's outline, tissue, scale and direction."""

import streamlit as st

from woundtrack.dashboard import routes
from woundtrack.dashboard.patient_header import show_patient_header
from woundtrack.dashboard.visit.correction import correct_photo
from woundtrack.records.visits import get_visit

found = routes.from_url("visit", get_visit)
visit = found.visit
show_patient_header(found.chart.patient)
with st.container(horizontal=True):
    back = f"Back to the visit: {found.chart.wound.details.name}"
    routes.VISIT.link(back, ":material/arrow_back:", visit=visit.id)
    st.html('<h1 class="wt-spoken">Correct the outline</h1>')  # The photo needs the room.
if correct_photo(routes.photo_in_url(visit)):
    routes.VISIT.go(visit=visit.id)
