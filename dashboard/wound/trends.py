"""The Wound page's charts. A click on a point opens its visit."""

import streamlit as st

from woundtrack.core.healing.headlines import baseline_offer
from woundtrack.core.wording import format_day
from woundtrack.dashboard import routes
from woundtrack.dashboard.charts.area import area_figure
from woundtrack.dashboard.charts.display import allow_taps, show_chart
from woundtrack.dashboard.charts.frame import Spec
from woundtrack.dashboard.charts.push import push_figure
from woundtrack.dashboard.charts.tissue import tissue_figure
from woundtrack.dashboard.markup import tissue_key
from woundtrack.dashboard.session import palette
from woundtrack.records.views import WoundChart


def show_trends(chart: WoundChart) -> None:
    allow_taps()
    _show_area(chart)
    _show_tissue(chart)
    _show_push(chart)


def _show_area(chart: WoundChart) -> None:
    st.header("Area")
    if not chart.progress.leading.latest:
        st.caption(
            "No size yet. Lay the card beside the wound in the next photo, or type in the length "
            "and width from a ruler."
        )
        return
    _show(chart, "area", area_figure(chart.course, chart.progress), "Area over time")
    if chart.due_on and (offer := baseline_offer(chart.progress)):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(
                f"Debrided on {format_day(offer.day)}, which can enlarge a wound on purpose.",
                width="content",
            )
            routes.WOUND.button("Start a new baseline", wound=chart.wound.id, action="baseline")


def _show_tissue(chart: WoundChart) -> None:
    points = chart.progress.tissue
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header("Tissue")
        in_cm2 = any(point.cm2 for point in points) and _unit(chart) == "cm²"
    if not points:
        st.caption("Tissue is charted once a visit has a photo with the wound outlined.")
        return
    st.html(tissue_key(palette()))
    figure = tissue_figure(chart.progress, palette(), in_cm2)
    _show(chart, "tissue", figure, "The wound bed's tissues over time")
    if in_cm2 and not all(point.cm2 and not point.at_least for point in points):
        st.caption("A photo with no scale has no bar here. A faint bar is at least that large.")


def _show_push(chart: WoundChart) -> None:
    """For pressure injuries only."""
    if not (scores := chart.progress.push):
        return
    st.header("PUSH score")
    if any(score.total is not None for score in scores):
        _show(chart, "push", push_figure(chart.progress), "PUSH score over time")
    if any(score.total is None for score in scores):
        st.caption(
            "A visit has a score only with exudate, worst tissue and a size: by ruler, or from a "
            "whole outline with the direction of the head set."
        )


def _unit(chart: WoundChart) -> str:
    key = f"tissue-unit-{chart.wound.id}"
    return st.segmented_control(
        "Unit", ["%", "cm²"], default="%", required=True, key=key, label_visibility="collapsed"
    )


def _show(chart: WoundChart, name: str, figure: Spec, alt: str) -> None:
    if visit_id := show_chart(figure, key=f"{name}-chart-{chart.wound.id}", alt=alt):
        routes.VISIT.go(visit=visit_id)
