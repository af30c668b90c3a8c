"""One photo: where its raters agree, what each drew, and its consensus to refine."""

from functools import partial

import streamlit as st

from woundtrack.core.errors import InputError
from woundtrack.core.labels import LabelMap
from woundtrack.core.overlay import draw_overlay
from woundtrack.core.photo import Photo
from woundtrack.dashboard import markup, routes
from woundtrack.dashboard.predictions.address import changed
from woundtrack.dashboard.predictions.markup import (
    captioned,
    colour_key,
    show_heading,
    steps_through,
)
from woundtrack.dashboard.rating.drawing import draw_labels
from woundtrack.dashboard.rating.overview import least_agreed_first, photo_urls, url_with
from woundtrack.dashboard.rating.rounds import opened_photo, photo_in_url
from woundtrack.dashboard.session import actor, clinic, once_a_view, palette
from woundtrack.records.ratings import Round, note_seen, save_consensus
from woundtrack.research.agreement.figures import Agreement
from woundtrack.research.agreement.maps import CloseUp, shades
from woundtrack.research.agreement.panel import RatedPhoto
from woundtrack.research.agreement.rounds import tally_of
from woundtrack.research.agreement.votes import Region, Votes

_SIDE = 480


def show_case(round: Round, agreement: Agreement) -> None:
    panel, (number, name) = agreement.panel, photo_in_url(round)
    at = next((at for at, one in enumerate(panel.photos) if one.name == name), None)
    if at is None:
        why = next(why for why, names in panel.left_out.items() if name in names)
        raise InputError(f"This is among the photos {why}.")
    once_a_view(f"seen/{round.id}", lambda: note_seen(clinic(), actor(), round.id, [name]))
    rated = panel.photos[at]
    photo, votes = opened_photo(round, name), once_a_view(f"votes/{hash(rated)}", rated.votes)
    save = partial(save_consensus, clinic(), actor(), round.id, name)
    if st.query_params.get("action") == "refine":
        back = markup.anchor(url_with(action=None), "Back to the maps")
        with st.container(key="refining"):
            show_heading(f"Refine the consensus of {name}", back)
        if draw_labels(photo, votes.consensus.trimmed(), f"consensus/{round.id}/{number}", save):
            routes.AGREEMENT.go(**changed(action=None))
        return
    steps = steps_through(least_agreed_first(agreement), at, photo_urls(round, panel))
    row = st.container(horizontal=True, horizontal_alignment="distribute")
    with row:
        show_heading(name, steps, markup.anchor(url_with(photo=None), "All photos"))
    with row.container(horizontal=True, width="content"):
        if rated.refined and st.button("Go back to the majority"):
            save(None)
            st.rerun()
        routes.AGREEMENT.button("Refine the consensus", kind="primary", **changed(action="refine"))
    _show_pictures(photo, rated, votes, panel.raters)


def _show_pictures(photo: Photo, rated: RatedPhoto, votes: Votes, raters: list[str]) -> None:
    close_up, colours, marked = CloseUp(votes, _SIDE), palette(), tally_of(rated).by_any
    pixels = photo.view(close_up.size, close_up.box)
    maps = {one.label: close_up.shaded(one, pixels) for one in Region if marked[one]}
    counts = enumerate(shades(votes.raters), start=1)
    key = colour_key(
        "Marked by", ((f"{count} of {votes.raters}", shade) for count, shade in counts)
    )
    st.html(key + captioned({"Photo": pixels, **maps}))
    drawn = {f"Consensus, {'refined' if rated.refined else 'by majority'}": votes.consensus} | {
        rater: LabelMap(votes.photo_size, votes.box, layer)
        for rater, layer in zip(raters, votes.layers, strict=True)
    }
    overlays = {
        caption + ": no wound" * (not labels.values.any()): draw_overlay(
            pixels, labels, colours, box=close_up.box
        )
        for caption, labels in drawn.items()
    }
    st.html(markup.tissue_key(colours) + captioned(overlays))
