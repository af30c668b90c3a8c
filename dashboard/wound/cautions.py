"""What a person should know before ending or reopening a wound."""

from collections.abc import Iterable

import streamlit as st

from woundtrack.dashboard import routes
from woundtrack.dashboard.session import actor, clinic
from woundtrack.dashboard.text import plain
from woundtrack.records.patients import get_patient
from woundtrack.records.views import Wound, WoundChart


def warn_of_unconfirmed(ending: Iterable[WoundChart]) -> None:
    for chart in ending:
        if chart.due_on and chart.awaiting:
            st.warning(
                f"{plain(chart.wound.details.name)} has a visit that awaits confirmation. Once "
                "the wound ends, the worklist no longer asks for it."
            )
            routes.VISIT.button("Finish that visit first", visit=chart.awaiting[-1].id)


def warn_of_successors(wound: Wound) -> None:
    """Open beside them, the same wound would be followed twice."""
    others = get_patient(clinic(), actor(), wound.patient_id).wounds
    still_open = [chart.wound for chart in others if chart.due_on]
    if parts := [one.details.name for one in still_open if one.split_from == wound.id]:
        st.warning(
            f"Its parts stay open: {plain(', '.join(parts))}. If the split was a mistake, void "
            "them. If they have joined again, merge them into this wound."
        )
    for into in (one for one in still_open if one.id == wound.merged_into):
        st.warning(f"This undoes its merge into {plain(into.details.name)}, which stays open.")
