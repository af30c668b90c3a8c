"""Whose record this is. It heads every patient page, and stays in view."""

from html import escape

import streamlit as st

from woundtrack.dashboard import routes
from woundtrack.dashboard.markup import anchor
from woundtrack.records.views import Patient
from woundtrack.records.wording import facts_of, status_of


def show_patient_header(patient: Patient) -> None:
    spans = "".join(f"<span>{escape(fact)}</span>" for fact in facts_of(patient) if fact)
    if status := status_of(patient):
        spans += f'<span class="wt-tag">{escape(status)}</span>'
    name = anchor(routes.PATIENT.url(patient=patient.id), patient.details.name)
    st.container(key="patient-header").html(f'<div class="wt-patient">{name}{spans}</div>')


def identity_of(patient: Patient) -> str:
    """Enough to tell two people of one name apart."""
    return " · ".join(fact for fact in (patient.details.name, *facts_of(patient)) if fact)
