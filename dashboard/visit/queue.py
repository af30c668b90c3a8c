"""A visit that came from the inbox leads on to the next, wherever it was opened from."""

from typing import NoReturn

import streamlit as st

from woundtrack.dashboard import routes
from woundtrack.dashboard.chrome import announce
from woundtrack.dashboard.session import actor, clinic, once_a_view, view_state
from woundtrack.records.inbox_queue import Place, keep_extras, place_in_queue, send_back
from woundtrack.records.views import Visit


def place_of(visit: Visit, afresh: bool = False) -> Place | None:
    """`afresh` before going on, since someone else may have confirmed the next meanwhile."""
    if afresh:
        view_state().pop("queue-place", None)
    return once_a_view("queue-place", lambda: place_in_queue(clinic(), actor(), visit.id))


def go_on(place: Place) -> NoReturn:
    if place.next_visit_id:
        routes.VISIT.go(visit=place.next_visit_id)
    routes.INBOX.go()


def show_place_in_queue(visit: Visit) -> None:
    if not (place := place_of(visit)):
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", border=True):
        left = f"{place.others:,} more to confirm" if place.others else "the last to confirm"
        st.markdown(f"**From the inbox**, {left}.", width="content")
        if not visit.awaiting_confirmation and st.button(
            "Keep the extra photos", key=f"keep/{visit.id}", type="primary"
        ):
            keep_extras(clinic(), actor(), visit.id)
            go_on(place)
        if place.next_visit_id and st.button("Skip", key=f"skip/{visit.id}"):
            go_on(place_of(visit, afresh=True) or place)
        if st.button("Undo assignment", key=f"send-back/{visit.id}", icon=":material/undo:"):
            send_back(clinic(), actor(), visit.id)
            announce("Sent back to the inbox.")
            routes.INBOX.go()
        routes.INBOX.button("Back to the inbox")
