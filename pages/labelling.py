"""Rating the photos of a research set, blind to the other raters."""

import streamlit as st

from woundtrack.dashboard import routes
from woundtrack.dashboard.predictions.markup import add_styles
from woundtrack.dashboard.rating.rater import rate
from woundtrack.dashboard.rating.rounds import awaits_demo, opening_form, show_round
from woundtrack.dashboard.session import actor, clinic
from woundtrack.records.access import Right
from woundtrack.records.ratings import list_rounds, own_ratings

add_styles()
if "round" in st.query_params:
    rate(routes.from_url("round", own_ratings))
else:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Labelling")
        if actor().may(Right.RESEARCH) and st.button("Open a round", icon=":material/add:"):
            opening_form()
    st.caption("Everyone labels the same photos, without seeing what the others drew.")
    if not awaits_demo():
        rounds = list_rounds(clinic(), actor())
        if not rounds:
            st.info("Nothing to rate until a researcher opens a round.")
        for one in sorted(rounds, key=lambda one: not one.is_open):
            show_round(one)
