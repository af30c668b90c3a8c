"""Which clinic is served, who is using it, and what lasts while they stay on one view."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from woundtrack.core.errors import InputError
from woundtrack.core.palette import Palette
from woundtrack.records.access import Actor
from woundtrack.records.account_sign_ins import SignIn, find_sign_in
from woundtrack.records.clinic import Clinic

Made = TypeVar("Made")

BADGE_HEADER = "x-woundtrack-badge"
"""The gate sets it on each websocket, and Streamlit resumes a session only under the same one."""

_served: Clinic


def serve_clinic(opened: Clinic) -> None:
    global _served
    _served = opened


def clinic() -> Clinic:
    return _served


def badge_of(signed_in: SignIn) -> str:
    """Holds the role, so that nothing shown under one role lasts into another."""
    return f"{signed_in.id}:{signed_in.actor.role}"


def tab_badge() -> str:
    return str(st.user.get("badge", ""))


def tab_sign_in() -> SignIn:
    """Read afresh, so that an administrator's change applies at once."""
    signed_in = find_sign_in(clinic(), tab_badge().partition(":")[0])
    if signed_in is None or badge_of(signed_in) != tab_badge():
        raise InputError("You are signed out. Reload the page to sign in.")
    return signed_in


def actor() -> Actor:
    return tab_sign_in().actor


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
