"""One rater's way through a round, a photo at a time."""

from functools import partial
from typing import NoReturn

import streamlit as st

from woundtrack.core.errors import InputError
from woundtrack.dashboard import markup, routes
from woundtrack.dashboard.rating.drawing import draw_labels
from woundtrack.dashboard.rating.rounds import opened_photo, photo_in_url, round_title
from woundtrack.dashboard.session import actor, clinic, once_a_view
from woundtrack.models.model_set import ModelSet
from woundtrack.records.model_sets import active_models
from woundtrack.records.ratings import NOT_BLIND, OwnRatings, Round, save_rating


def rate(own: OwnRatings) -> None:
    round = own.round
    if "photo" not in st.query_params:
        # In place, so that Back leaves the round.
        st.query_params["photo"] = str(next(iter(_waiting(own)), 1))
        st.rerun()
    number, name = photo_in_url(round)
    stored = own.by_photo.get(name)
    with st.container(horizontal=True, vertical_alignment="center", key="rater-steps"):
        st.title(f"Photo {number:,} of {len(round.checksums):,}", width="content")
        st.html(_steps(own, number), width="content")
    done = f"You have rated {len(own.by_photo):,}" + ", this one among them" * bool(stored)
    st.html(markup.line(round_title(round), done))
    if name in own.seen:
        st.info(NOT_BLIND)
        return
    key = f"rating/{round.id}/{number}"
    start = once_a_view(f"{key}/{stored.checksum}{stored.box}", stored.labels) if stored else None
    save = partial(save_rating, clinic(), actor(), round.id, name)
    if draw_labels(opened_photo(round, name), start, key, save, _models(round)):
        _go_on(own, number)


def _models(round: Round) -> ModelSet | None:
    if not round.model_version:
        return None
    if (models := active_models(clinic())).version != round.model_version:
        raise InputError(
            "The clinic’s model set has changed since this round opened, so raters would start "
            "from different labels. Switch back, or open a new round."
        )
    return models


def _waiting(own: OwnRatings, after: int = 0) -> list[int]:
    """The numbers of the other photos left to rate, from the next one round to the last before."""
    names = enumerate(own.round.checksums, start=1)
    left = [at for at, name in names if name not in own.by_photo and name not in own.seen]
    return sorted(set(left) - {after}, key=lambda at: (at < after, at))


def _go_on(own: OwnRatings, number: int) -> NoReturn:
    if waiting := _waiting(own, number):
        routes.LABELLING.go(round=own.round.id, photo=str(waiting[0]))
    routes.LABELLING.go()


def _steps(own: OwnRatings, number: int) -> str:
    unrated = next(iter(_waiting(own, number)), 0)
    steps = {"Previous": number - 1, "Next": number + 1, "Next unrated": unrated}
    if unrated == number + 1:
        del steps["Next unrated"]
    links = (
        markup.anchor(routes.LABELLING.url(round=own.round.id, photo=str(to)), words)
        for words, to in steps.items()
        if 1 <= to <= len(own.round.checksums)
    )
    rounds = markup.anchor(routes.LABELLING.url(), "All rounds")
    return f'<nav class="wt-steps">{rounds}{"".join(links)}</nav>'
