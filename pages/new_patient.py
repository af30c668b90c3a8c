"""Add a patient."""

import streamlit as st

from woundtrack.dashboard.forms.tasks import FORM_WIDTH
from woundtrack.dashboard.patient.details_form import ask_new_patient

with st.container(width=FORM_WIDTH):
    st.title("Add a patient")
    ask_new_patient()
