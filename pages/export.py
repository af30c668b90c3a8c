"""The whole caseload, as a file."""

import streamlit as st

from woundtrack.dashboard.exporting.caseload import ask_request, offer_file
from woundtrack.dashboard.forms.tasks import FORM_WIDTH

st.title("Export")
with st.container(width=FORM_WIDTH):
    st.caption(
        "Every patient’s confirmed visits. The file identifies people, and the audit log records "
        "who made it. For one patient or one wound, press **Export** on its own page."
    )
    offer_file(ask_request())
