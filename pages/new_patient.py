"""Add a patient."""

import streamlit as st

from woundtrack.dashboard.patient_form import ask_new_patient
from woundtrack.dashboard.tasks import FORM_WIDTH

with st.container(width=FORM_WIDTH):
    st.title("Add a patient")
    ask_new_patient()
