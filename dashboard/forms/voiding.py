"""Voiding a mistake, and restoring it."""

from collections.abc import Callable

import streamlit as st

from woundtrack.core.errors import InputError
from woundtrack.dashboard.forms import fields
from woundtrack.dashboard.forms.draft_form import DraftForm
from woundtrack.dashboard.session import actor, clinic
from woundtrack.dashboard.text import plain
from woundtrack.records.history import Kind, restore, void


def ask_to_void(kind: Kind, record_id: str) -> bool:
    """True once voided or cancelled."""
    form = DraftForm(f"void/{record_id}")
    st.caption(f"For a {kind} entered by mistake. It leaves lists and trends, and can be restored.")
    fields.text(form, "reason", "Reason")
    return form.submit(
        f"Void {kind}",
        lambda: void(clinic(), actor(), kind, record_id, form["reason"] or ""),
        cancel="Cancel",
    )


def show_voided(kind: Kind, record_id: str, reason: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(plain(reason), title=f"Voided {kind}", icon=":material/block:")
        one_step(f"Restore {kind}", record_id, lambda: restore(clinic(), actor(), kind, record_id))


def one_step(label: str, record_id: str, act: Callable[[], object]) -> None:
    """A button for a change that needs no form."""
    if st.button(label, key=f"{label}/{record_id}"):
        try:
            act()
        except InputError as error:
            st.error(plain(error))
        else:
            st.rerun()
