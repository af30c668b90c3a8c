"""Which round's agreement is shown, among which raters, and by what rule."""

from collections.abc import Sequence
from time import monotonic

import streamlit as st

from woundtrack.dashboard.predictions.address import changed, choose
from woundtrack.dashboard.rating.rounds import round_title
from woundtrack.dashboard.session import actor, clinic
from woundtrack.records.ratings import Ratings, Round, list_ratings
from woundtrack.research.agreement.figures import Agreement, ShareRule
from woundtrack.research.agreement.panel import Panel
from woundtrack.research.agreement.rounds import panel_of, tally_of

_QUIET_SECONDS = 0.3


def choose_round(rounds: Sequence[Round]) -> Ratings:
    titles = {one.id: round_title(one) + ", closed" * (not one.is_open) for one in rounds}
    chosen = choose("Round", "round", titles, clears=("photo", "page", "action", "without")) or ""
    # Links made from here on must not depend on which round is listed first.
    if st.query_params.get("round") != chosen:
        st.query_params["round"] = chosen
    return list_ratings(clinic(), actor(), chosen)


def choose_raters(ratings: Ratings) -> Panel:
    """The address names those left out by their place in the round, and never by name."""
    rated, without = ratings.round.rated, st.query_params.get("without", "")
    places = {name: str(at) for at, name in enumerate(rated, start=1)}
    raters = [name for name, place in places.items() if place not in without.split("-")]
    key = f"raters/{ratings.round.id}/{without}/{len(rated)}"

    def move() -> None:
        others = (place for name, place in places.items() if name not in st.session_state[key])
        if st.session_state[key] != raters:  # As in `choose`.
            st.query_params.from_dict(changed(without="-".join(others) or None, page=None))

    st.multiselect("Raters", list(rated), raters, key=key, on_change=move)
    return panel_of(ratings, raters)


def choose_rule() -> ShareRule:
    with st.container(horizontal=True, key="photos"):
        whole = choose("Shares of", "shares", {"all": "All labels"}, "The three tissues", ())
        photos = choose(
            "ICC over", "over", {"marked": "Photos where all marked it"}, "All photos", ()
        )
    return ShareRule(bool(whole), bool(photos))


def compare(panel: Panel, rule: ShareRule) -> Agreement:
    """Only new ratings take any time."""
    bar, shown_at, tallies = st.empty(), monotonic(), []
    for done, photo in enumerate(panel.photos):
        tallies.append(tally_of(photo))
        if monotonic() - shown_at > _QUIET_SECONDS:
            bar.progress(done / len(panel.photos), f"Comparing photo {done + 1:,}")
            shown_at = monotonic()
    bar.empty()
    return Agreement(panel, tallies, rule)
