"""Finding a patient. Each name links to wherever the page that asks would lead."""

from collections.abc import Callable, Iterable

import streamlit as st

from woundtrack.dashboard.markup import anchor, line
from woundtrack.dashboard.session import actor, clinic
from woundtrack.records.patients import search_patients
from woundtrack.records.views import Patient
from woundtrack.records.wording import facts_of, status_of

PLACEHOLDER = "Name or record number"
_MOST_LISTED = 10


def ask_for_patient(
    label: str,
    url: Callable[..., str],
    advice: str = "Try fewer letters.",
    include_voided: bool = True,
) -> None:
    """`url(patient=ID)` is where a name leads."""
    search = st.text_input(
        label, type="search", placeholder=PLACEHOLDER, live=True, key=f"search{url()}"
    )
    if not search.strip():
        return
    found = search_patients(clinic(), actor(), search, _MOST_LISTED + 1, include_voided)
    if not found:
        st.info(f"No patient matches. {advice}")
        return
    show_patients(found[:_MOST_LISTED], url)
    if len(found) > _MOST_LISTED:
        st.caption(f"These are the first {_MOST_LISTED} matches. Type more to narrow them.")


def show_patients(patients: Iterable[Patient], url: Callable[..., str]) -> None:
    rows = "".join(f"<li>{name_and_facts(patient, url)}</li>" for patient in patients)
    st.html(f'<ul class="wt-list" aria-label="Patients">{rows}</ul>')


def name_and_facts(patient: Patient, url: Callable[..., str]) -> str:
    name = anchor(url(patient=patient.id), patient.details.name, "wt-name")
    return name + line(*facts_of(patient), status_of(patient))
