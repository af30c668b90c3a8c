"""Whose record this is. It heads every patient page, and stays in view."""

from html import escape

import streamlit as st

from woundtrack.core.wording import format_day
from woundtrack.dashboard import routes
from woundtrack.dashboard.markup import anchor
from woundtrack.records.views import Patient


def show_patient_header(patient: Patient) -> None:
    spans = "".join(f"<span>{escape(fact)}</span>" for fact in facts_of(patient) if fact)
    if status := status_of(patient):
        spans += f'<span class="wt-tag">{escape(status)}</span>'
    name = anchor(routes.PATIENT.url(patient=patient.id), patient.details.name)
    st.container(key="patient-header").html(f'<div class="wt-patient">{name}{spans}</div>')


def facts_of(patient: Patient) -> tuple[str, ...]:
    details = patient.details
    return f"Born {format_day(details.born_on)}", f"Record {details.record_number}", details.ward


def status_of(patient: Patient) -> str:
    """Nothing for someone in care."""
    if patient.void_reason:
        return "Voided"
    return f"{patient.state.label} on {format_day(patient.ended_on)}" if patient.ended_on else ""


def identity_of(patient: Patient) -> str:
    """Enough to tell two people of one name apart."""
    return " · ".join(fact for fact in (patient.details.name, *facts_of(patient)) if fact)
