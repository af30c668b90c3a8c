"""A page of error maps, the worst first."""

from contextlib import suppress
from html import escape
from math import ceil

import streamlit as st

from woundtrack.dashboard import routes
from woundtrack.dashboard.markup import data_uri, line
from woundtrack.dashboard.predictions.address import url_with
from woundtrack.dashboard.predictions.choices import Browsing
from woundtrack.dashboard.predictions.markup import verdict_key
from woundtrack.research.previews import thumbnail_file
from woundtrack.research.score_tables import score_text
from woundtrack.research.selection import invented

PAGE_SIZE = 24


def show_gallery(browsing: Browsing) -> None:
    page_count = ceil(len(browsing.chosen) / PAGE_SIZE)
    page = min(max(routes.page_in_url(), 1), page_count)
    shown = browsing.chosen[(page - 1) * PAGE_SIZE :][:PAGE_SIZE]
    was_invented = invented(browsing.run, browsing.measure)
    cards = "".join(_card(browsing, at, was_invented[at]) for at in shown)
    st.html(f'{verdict_key()}<div class="wt-gallery">{cards}</div>')
    if (
        page_count > 1
        and (asked := st.pagination(page_count, default=page, key=f"page-{page}")) != page
    ):
        st.query_params["page"] = str(asked)
        st.rerun()


def _card(browsing: Browsing, at: int, is_invented: bool) -> str:
    run, second, measure = browsing.run, browsing.second, browsing.measure
    picture = ""
    with suppress(OSError):  # Its case says what is wrong.
        picture = data_uri(thumbnail_file(run.folder, at).read_bytes())
    score = "Invented" if is_invented else score_text(run.scores[measure][at])
    beside = ""
    if second and at in browsing.pairs and measure in second.scores:
        beside = f"second {score_text(second.scores[measure][browsing.pairs[at]])}"
    return (
        f'<a href="{escape(url_with(case=at + 1))}"><img src="{picture}" alt="">'
        f"<b>{escape(run.photos[at].id)}</b>{line(score, beside)}</a>"
    )
