"""How far a round's raters agree, with each other and with their consensus."""

import streamlit as st

from woundtrack.dashboard import routes
from woundtrack.dashboard.predictions.markup import add_styles
from woundtrack.dashboard.rating.case import show_case
from woundtrack.dashboard.rating.choices import choose_raters, choose_round, choose_rule, compare
from woundtrack.dashboard.rating.overview import show_figures, show_outputs, show_photos
from woundtrack.dashboard.rating.rounds import awaits_demo
from woundtrack.dashboard.session import actor, clinic
from woundtrack.dashboard.text import plain
from woundtrack.records.ratings import list_rounds
from woundtrack.research.agreement.figures import ShareRule
from woundtrack.research.agreement.icc import MIN_RATERS

add_styles()
st.title("Agreement")
if awaits_demo():
    st.stop()
if not (rounds := list_rounds(clinic(), actor())):
    st.info("No round of rating yet.")
    routes.LABELLING.link("Open one under Labelling", ":material/draw:")
    st.stop()

left, right = st.container(key="panel").columns(2)
with left:
    ratings = choose_round(rounds)
with right:
    panel = choose_raters(ratings)
if len(panel.raters) < MIN_RATERS:
    st.info("Agreement takes at least two raters.")
elif "photo" in st.query_params:
    show_case(ratings.round, compare(panel, ShareRule()))
else:
    agreement = compare(panel, choose_rule())
    summary = agreement.summary()
    counts = ", ".join(f"{name} {count:,}" for name, count in panel.rated.items())
    used = f"{len(panel.photos):,} of {len(ratings.round.checksums):,} photos are compared."
    st.caption(plain(" ".join([used, f"Rated: {counts}.", *summary["notes"]])))
    if panel.photos:
        show_figures(summary)
        show_photos(ratings.round, agreement)
        show_outputs(ratings.round, agreement, summary)
    else:
        st.info("No photo to compare yet. Take out a rater who has only begun, or wait.")
