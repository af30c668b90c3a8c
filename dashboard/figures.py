"""A wound's figures on a page."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from woundtrack.core import wording
from woundtrack.core.assessment import CHECK_MESSAGE, Advice, Confidence
from woundtrack.core.healing.readings import lengths_cm, regions_caveat
from woundtrack.core.measurement import Figures
from woundtrack.core.palette import Palette
from woundtrack.dashboard.markup import tissue_bar, tissue_name

PALETTE_NAMES = {Palette.CLINICAL: "Red, yellow, dark blue", Palette.STUDY: "Red, green, blue"}


def show_advice(warnings: Sequence[Advice]) -> None:
    for advice in warnings:
        st.warning(advice.message, icon=":material/photo_camera:")


def show_doubt(confidence: Confidence | None) -> None:
    if confidence and confidence.needs_check:
        st.warning(CHECK_MESSAGE, icon=":material/help:")


def show_no_wound() -> None:
    st.info("No open wound was found. That does not mean that it has healed: check the photo.")


def show_figures(
    figures: Figures, palette: Palette, wraps_around: bool = False, regions: int = 1
) -> None:
    at_least = figures.at_least or wraps_around
    area = wording.amount(figures.area_cm2, "cm²", at_least=at_least)
    st.metric("Area", area if figures.dimensions else "No scale")
    rows = _tissue_rows(figures, palette, at_least) + _size_rows(figures, at_least)
    st.html(f'{tissue_bar(figures.pixels, palette)}<table class="wt-table">{rows}</table>')
    if regions > 1 and figures.dimensions:
        st.caption(regions_caveat(regions))


def _row(heading: str, *cells: str) -> str:
    values = "".join(f'<td colspan="{2 // len(cells)}">{escape(cell)}</td>' for cell in cells)
    return f'<tr><th scope="row">{heading}</th>{values}</tr>'


def _tissue_rows(figures: Figures, palette: Palette, at_least: bool) -> str:
    sizes = figures.dimensions
    rows = ""
    for tissue, percent in wording.tissue_percents(figures.shares).items():
        area = [wording.format_area(sizes.tissue_cm2[tissue], at_least)] if sizes else []
        rows += _row(tissue_name(tissue, palette), percent, *area)
    return rows


def _size_rows(figures: Figures, at_least: bool) -> str:
    if not (sizes := figures.dimensions):
        return ""
    return "".join(
        _row(name, wording.amount(cm, "cm", at_least=at_least))
        for name, cm in lengths_cm(sizes).items()
    )
