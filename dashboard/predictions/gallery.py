"""A page of error maps, the worst first."""

from contextlib import suppress
from html import escape

import streamlit as st

from woundtrack.dashboard.markup import data_uri, line
from woundtrack.dashboard.predictions.address import paged, url_with
from woundtrack.dashboard.predictions.choices import Browsing
from woundtrack.dashboard.predictions.markup import score_words, verdict_key
from woundtrack.research.previews import thumbnail_file

PAGE_SIZE = 24


def show_gallery(browsing: Browsing) -> None:
    with paged(browsing.chosen, PAGE_SIZE) as shown:
        cards = "".join(_card(browsing, at) for at in shown)
        st.html(f'{verdict_key()}<div class="wt-gallery">{cards}</div>')


def _card(browsing: Browsing, at: int) -> str:
    run, second, measure = browsing.run, browsing.second, browsing.measure
    picture = ""
    with suppress(OSError):  # Its case says what is wrong.
        picture = data_uri(thumbnail_file(run.folder, at).read_bytes())
    beside = ""
    if second and at in browsing.pairs:
        beside = f"second: {score_words(second, measure, browsing.pairs[at])}"
    return (
        f'<a href="{escape(url_with(case=at + 1))}"><img src="{picture}" alt="">'
        f"<b>{escape(run.photos[at].id)}</b>{line(score_words(run, measure, at), beside)}</a>"
    )
