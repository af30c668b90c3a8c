"""Finding the patient that a section is about."""

import streamlit as st

from woundtrack.dashboard import routes
from woundtrack.dashboard.markup import anchor, line
from woundtrack.dashboard.session import actor, clinic
from woundtrack.records.patients import search_patients
from woundtrack.records.wording import facts_of, status_of

_MOST_LISTED = 10


def ask_for_patient(section: str) -> None:
    """Choosing one opens the section with their id in the URL."""
    search = st.text_input(
        "Patient",
        type="search",
        placeholder="Name or record number",
        live=True,
        autocomplete="off",
        key=f"search/{section}",
    )
    if not search.strip():
        return
    found = search_patients(clinic(), actor(), search, _MOST_LISTED + 1, include_voided=True)
    url = routes.ADMINISTRATION.url
    rows = "".join(
        f"<li>{anchor(url(section=section, patient=one.id), one.details.name)}"
        f"{line(*facts_of(one), status_of(one))}</li>"
        for one in found[:_MOST_LISTED]
    )
    st.html(f'<ul class="wt-list" aria-label="Patients">{rows}</ul>')
    if not found:
        st.info("No patient matches. Try fewer letters.")
    elif len(found) > _MOST_LISTED:
        st.caption(f"These are the first {_MOST_LISTED} matches. Type more to narrow them.")
