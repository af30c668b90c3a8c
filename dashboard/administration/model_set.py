"""Which model set outlines new photos."""

import streamlit as st

from woundtrack.core.errors import InputError
from woundtrack.dashboard.administration.acting import went_through
from woundtrack.dashboard.forms.tasks import FORM_WIDTH
from woundtrack.dashboard.markup import fact_list
from woundtrack.dashboard.session import actor, clinic
from woundtrack.dashboard.text import plain
from woundtrack.records.model_sets import (
    active_models,
    active_name,
    list_model_sets,
    model_sets_dir,
    switch_model_set,
)


def show_model_set() -> None:
    active, names = active_name(clinic()), list(list_model_sets(clinic()))
    with st.container(width=FORM_WIDTH):
        try:
            st.html(fact_list({"In use": active, "Version": active_models(clinic()).version}))
        except InputError as error:
            st.error(plain(error), title="New photos are not being outlined")
        start = names.index(active) if active in names else None
        name = st.selectbox("Model set", names, start, placeholder="", key=f"model-set/{active}")
        st.caption(
            "Past visits keep their numbers, and charts mark the change of model. "
            "To undo a switch, choose the earlier set again."
        )
        if st.button("Try it and switch", type="primary", disabled=not name) and name:
            with st.spinner("Trying the model set"):
                news = f"New photos are outlined by {name}."
                switched = went_through(lambda: switch_model_set(clinic(), actor(), name), news)
            if switched:
                st.rerun()
        folder = plain(model_sets_dir(clinic()))
        st.caption(f"To add a set, copy its folder into {folder} on every server.")
