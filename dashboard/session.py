"""Which clinic is served, who is using it, and what lasts while they stay on one view."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from woundtrack.core.palette import Palette
from woundtrack.records.access import Actor, system_actor
from woundtrack.records.clinic import Clinic

Made = TypeVar("Made")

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
    for act in list(st.session_state.get("view-acts", {}).values()):
        act()
    if st.session_state.get("view-address") != address:
        st.session_state.update({"view-state": {}, "view-acts": {}, "view-address": address})


def before_each_run(key: str, act: Callable[[], None]) -> None:
    """Of the whole page, up to and including the run that leaves this view."""
    st.session_state["view-acts"][key] = act


def view_state() -> dict[str, Any]:
    """Emptied on going to another view, so nothing in it can follow to another patient."""
    state: dict[str, Any] = st.session_state["view-state"]
    return state


def once_a_view(key: str, make: Callable[[], Made]) -> Made:
    """Streamlit's own caches are shared among users, and would skip the audit."""
    if key not in (state := view_state()):
        state[key] = make()
    made: Made = state[key]
    return made
