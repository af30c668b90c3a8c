"""A wound's figures on a page."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from woundtrack.core import wording
from woundtrack.core.assessment import CHECK_MESSAGE, Advice, Confidence
from woundtrack.core.labels import Tissue
from woundtrack.core.measurement import Figures
from woundtrack.core.palette import Palette

PALETTE_NAMES = {Palette.CLINICAL: "Red, yellow, dark blue", Palette.STUDY: "Red, green, blue"}


def show_advice(warnings: Sequence[Advice]) -> None:
    for advice in warnings:
        st.warning(advice.message, icon=":material/photo_camera:")


def show_doubt(confidence: Confidence | None) -> None:
    if confidence and confidence.needs_check:
        st.warning(CHECK_MESSAGE, icon=":material/help:")


def show_no_wound() -> None:
    st.info("No open wound was found. That does not mean that it has healed: check the photo.")


def show_figures(figures: Figures, palette: Palette, wraps_around: bool = False) -> None:
    at_least = figures.cut_by_frame or wraps_around
    area = wording.amount(figures.area_cm2, "cm²", at_least=at_least)
    st.metric("Area", area if figures.dimensions else "No scale")
    bar = "".join(
        f'<div style="flex: {figures.pixels[tissue]}; background: {palette.hex(tissue)}"></div>'
        for tissue in Tissue
    )
    rows = _tissue_rows(figures, palette) + _size_rows(figures, at_least)
    st.html(f'<div class="wt-bar">{bar}</div><table class="wt-table">{rows}</table>')


def _row(heading: str, *cells: str) -> str:
    values = "".join(f'<td colspan="{2 // len(cells)}">{escape(cell)}</td>' for cell in cells)
    return f'<tr><th scope="row">{heading}</th>{values}</tr>'


def _tissue_rows(figures: Figures, palette: Palette) -> str:
    shares, sizes = figures.shares, figures.dimensions
    of_what = " of the rest" if shares.other_pct and shares.granulation_pct is not None else ""
    percents = {Tissue.OTHER: wording.percent(shares.other_pct)} if shares.other_pct else {}
    percents |= {
        Tissue.GRANULATION: wording.percent(shares.granulation_pct) + of_what,
        Tissue.SLOUGH: wording.percent(shares.slough_pct) + of_what,
        Tissue.ESCHAR: wording.percent(shares.eschar_pct) + of_what,
    }
    rows = ""
    for tissue, percent in percents.items():
        swatch = f'<span class="wt-swatch" style="background: {palette.hex(tissue)}"></span>'
        area = [wording.amount(sizes.tissue_cm2[tissue], "cm²")] if sizes else []
        rows += _row(swatch + wording.TISSUE_NAMES[tissue], percent, *area)
    return rows


def _size_rows(figures: Figures, at_least: bool) -> str:
    if not (sizes := figures.dimensions):
        return ""
    lengths = {
        "Length, head to toe": sizes.length_cm,
        "Width, across": sizes.width_cm,
        "Longest axis": sizes.longest_axis_cm,
        "Width across that axis": sizes.longest_axis_width_cm,
        "Perimeter": sizes.perimeter_cm,
    }
    return "".join(
        _row(name, wording.amount(cm, "cm", at_least=at_least)) for name, cm in lengths.items()
    )
