"""Whose record this is. It heads every patient page, and stays in view."""

from html import escape

import streamlit as st

from woundtrack.core.healing.wording import format_day
from woundtrack.dashboard import routes
from woundtrack.records.views import Patient


def show_patient_header(patient: Patient) -> None:
    details = patient.details
    facts = [f"Born {format_day(details.born_on)}", f"Record {details.record_number}", details.ward]
    spans = "".join(f"<span>{escape(fact)}</span>" for fact in facts if fact)
    if status := status_of(patient):
        spans += f'<span class="wt-tag">{escape(status)}</span>'
    address = escape(routes.PATIENT.url(patient=patient.id))
    name = f'<a href="{address}">{escape(details.name)}</a>'
    st.container(key="patient-header").html(f'<div class="wt-patient">{name}{spans}</div>')


def status_of(patient: Patient) -> str:
    """Nothing for someone in care."""
    if patient.void_reason:
        return "Voided"
    return f"{patient.state.label} on {format_day(patient.ended_on)}" if patient.ended_on else ""


def identity_of(patient: Patient) -> str:
    """Enough to tell two people of one name apart."""
    details = patient.details
    return f"{details.name}, born {format_day(details.born_on)}, record {details.record_number}"
