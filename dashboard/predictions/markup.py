"""The browser's pieces of HTML."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape

import streamlit as st

from woundtrack.core.geometry import Pixels
from woundtrack.core.wording import UNKNOWN
from woundtrack.dashboard import markup
from woundtrack.dashboard.assets import asset
from woundtrack.dashboard.predictions.address import url_with
from woundtrack.dashboard.text import plain
from woundtrack.research.photo_scores import Measure
from woundtrack.research.previews import Verdict
from woundtrack.research.runs import Run
from woundtrack.research.score_tables import Table, score_text
from woundtrack.research.selection import invented

SHARE_ERROR_UNIT = "A share error of 0.1 is ten percentage points."


def add_styles() -> None:
    st.html(f"<style>{asset(__file__, 'predictions.css')}</style>")


def show_views(views: Iterable[str], current: str | None, count: str) -> None:
    links = (
        markup.anchor(
            url_with(view=view, case=None), view.capitalize(), "wt-on" * (view == current)
        )
        for view in views
    )
    st.html(f'<nav class="wt-views">{"".join(links)}{markup.line(count)}</nav>')


def show_heading(name: str, *steps: str) -> None:
    """A photo's name, with links that are already markup beside it."""
    st.html(f'<div class="wt-steps"><h2>{escape(name)}</h2>{"".join(steps)}</div>', width="content")


def steps_through(order: Sequence[int], at: int, url_of: Callable[[int], str]) -> str:
    """To the photos on either side of this one, in an order that has the worst first."""
    rank = order.index(at)
    worse, better = (
        markup.anchor(url_of(order[to]), words)
        if 0 <= to < len(order)
        else f'<span class="wt-muted">{words}</span>'
        for to, words in ((rank - 1, "← Worse"), (rank + 1, "Better →"))
    )
    return f"{worse}<span>{rank + 1:,} of {len(order):,}</span>{better}"


def captioned(pictures: Mapping[str, Pixels]) -> str:
    figures = (
        f'<figure><img src="{markup.picture_uri(pixels)}" alt="">'
        f"<figcaption>{escape(caption)}</figcaption></figure>"
        for caption, pixels in pictures.items()
    )
    return f'<div class="wt-case">{"".join(figures)}</div>'


def score_words(run: Run, measure: Measure, at: int) -> str:
    if measure not in run.scores:
        return UNKNOWN
    return "Invented" if invented(run, measure)[at] else score_text(run.scores[measure][at])


def colour_key(title: str, colours: Iterable[tuple[str, tuple[int, int, int]]]) -> str:
    entries = (
        f'<span><span class="wt-swatch" style="background: rgb{rgb}"></span>{escape(name)}</span>'
        for name, rgb in colours
    )
    return f'<div class="wt-key"><b>{title}</b>{"".join(entries)}</div>'


def verdict_key() -> str:
    return colour_key("Errors", ((verdict.label, verdict.colour) for verdict in Verdict))


def show_table(table: Table) -> None:
    rows = ([_cell(*cell.partition("\n")[::2]) for cell in row] for row in table.rows)
    st.html(markup.table(list(map(escape, table.headings)), rows, "wt-scores"))
    if table.notes:
        st.caption(plain(" ".join(table.notes)))


def _cell(figure: str, interval: str) -> str:
    return escape(figure) + (f"<small>{escape(interval)}</small>" if interval else "")
