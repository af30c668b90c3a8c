"""Markup that the Wound and Compare pages share."""

from collections.abc import Iterable, Sequence

import streamlit as st

from woundtrack.dashboard.chrome import FRONTEND


def use_review_styles() -> None:
    st.html(FRONTEND / "review.css")


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], style: str) -> str:
    """From cells that are already markup. The first of each row heads it."""
    head = "".join(f'<th scope="col">{heading}</th>' for heading in headings)
    body = "".join(
        f'<tr><th scope="row">{first}</th>{"".join(f"<td>{cell}</td>" for cell in rest)}</tr>'
        for first, *rest in rows
    )
    return (
        f'<div class="wt-sheet {style}" tabindex="0">'
        f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )
