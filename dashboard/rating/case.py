"""One photo: where its raters agree, what each drew, and its consensus to refine."""

from collections.abc import Mapping
from functools import partial
from html import escape
from io import BytesIO

import streamlit as st
from PIL import Image

from woundtrack.core.errors import InputError
from woundtrack.core.geometry import Pixels
from woundtrack.core.labels import LabelMap
from woundtrack.core.overlay import draw_overlay
from woundtrack.core.photo import Photo
from woundtrack.dashboard import markup, routes
from woundtrack.dashboard.predictions.address import changed
from woundtrack.dashboard.predictions.markup import colour_key
from woundtrack.dashboard.rating.drawing import draw_labels
from woundtrack.dashboard.rating.overview import url_with
from woundtrack.dashboard.rating.rounds import opened_photo, photo_in_url
from woundtrack.dashboard.session import actor, clinic, once_a_view, palette
from woundtrack.dashboard.text import plain
from woundtrack.records.ratings import Round, note_seen, save_consensus
from woundtrack.research.agreement.maps import CloseUp, shades
from woundtrack.research.agreement.panel import Panel, RatedPhoto
from woundtrack.research.agreement.rounds import tally_of
from woundtrack.research.agreement.votes import Region, Votes

_SIDE = 480


def show_case(round: Round, panel: Panel) -> None:
    number, name = photo_in_url(round)
    rated = next((one for one in panel.photos if one.name == name), None)
    if rated is None:
        why = next(why for why, names in panel.left_out.items() if name in names)
        raise InputError(f"This is among the photos {why}.")
    once_a_view(f"seen/{round.id}", lambda: note_seen(clinic(), actor(), round.id, [name]))
    photo, votes = opened_photo(round, name), once_a_view(f"votes/{hash(rated)}", rated.votes)
    save = partial(save_consensus, clinic(), actor(), round.id, name)
    is_refining = st.query_params.get("action") == "refine"
    back = markup.anchor(url_with(photo=None, action=None), "All photos")
    to_maps = markup.anchor(url_with(action=None), "Maps") * is_refining
    st.html(f'<nav class="wt-steps">{back}{to_maps}</nav>')
    st.subheader(plain(f"Refine the consensus of {name}" if is_refining else name))
    if is_refining:
        if draw_labels(photo, votes.consensus.trimmed(), f"consensus/{round.id}/{number}", save):
            routes.AGREEMENT.go(**changed(action=None))
        return
    _show_pictures(photo, rated, votes, panel.raters)
    with st.container(horizontal=True):
        routes.AGREEMENT.button("Refine the consensus", kind="primary", **changed(action="refine"))
        if rated.refined and st.button("Go back to the majority"):
            save(None)
            st.rerun()


def _show_pictures(photo: Photo, rated: RatedPhoto, votes: Votes, raters: list[str]) -> None:
    close_up, colours, marked = CloseUp(votes, _SIDE), palette(), tally_of(rated).by_any
    pixels = photo.view(close_up.size, close_up.box)
    maps = {one.label: close_up.shaded(one, pixels) for one in Region if marked[one]}
    counts = enumerate(shades(votes.raters), start=1)
    key = colour_key((f"{count} of {votes.raters} raters", shade) for count, shade in counts)
    st.html(key + _figures({"Photo": pixels, **maps}))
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
    st.html(markup.tissue_key(colours) + _figures(overlays))


def _figures(pictures: Mapping[str, Pixels]) -> str:
    figures = []
    for caption, pixels in pictures.items():
        Image.fromarray(pixels).save(jpeg := BytesIO(), "JPEG", quality=88, subsampling=0)
        figures.append(
            f'<figure><img src="{markup.data_uri(jpeg.getvalue())}" alt="">'
            f"<figcaption>{escape(caption)}</figcaption></figure>"
        )
    return f'<div class="wt-case wt-runs-1">{"".join(figures)}</div>'
