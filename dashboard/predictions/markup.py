"""The browser's pieces of HTML."""

from collections.abc import Iterable
from html import escape

import streamlit as st

from woundtrack.dashboard import markup
from woundtrack.dashboard.assets import asset
from woundtrack.dashboard.predictions.address import url_with
from woundtrack.dashboard.text import plain
from woundtrack.research.previews import Verdict
from woundtrack.research.score_tables import Table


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


def colour_key(colours: Iterable[tuple[str, tuple[int, int, int]]]) -> str:
    entries = (
        f'<span><span class="wt-swatch" style="background: rgb{rgb}"></span>{escape(name)}</span>'
        for name, rgb in colours
    )
    return f'<div class="wt-key">{"".join(entries)}</div>'


def verdict_key() -> str:
    return colour_key((verdict.label, verdict.colour) for verdict in Verdict)


def show_table(table: Table) -> None:
    rows = ([_cell(*cell.partition("\n")[::2]) for cell in row] for row in table.rows)
    st.html(markup.table(list(map(escape, table.headings)), rows, "wt-scores"))
    if table.notes:
        st.caption(plain(" ".join(table.notes)))


def _cell(figure: str, interval: str) -> str:
    return escape(figure) + (f"<small>{escape(interval)}</small>" if interval else "")
