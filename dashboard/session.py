"""Which clinic is served, who is using it, and what lasts while they stay on one view."""

from typing import Any

import streamlit as st

from woundtrack.core.palette import Palette
from woundtrack.records.clinic import Clinic
from woundtrack.records.inputs import Actor, system_actor

_served: Clinic


def serve_clinic(opened: Clinic) -> None:
    global _served
    _served = opened


def clinic() -> Clinic:
    return _served


def actor() -> Actor:
    return system_actor()


def palette() -> Palette:
    return clinic().settings.palette


def enter_view(*address: object) -> None:
    if st.session_state.get("view-address") != address:
        st.session_state.update({"view-state": {}, "view-address": address})


def view_state() -> dict[str, Any]:
    """Emptied on going to another view, so nothing in it can follow to another patient."""
    state: dict[str, Any] = st.session_state["view-state"]
    return state
