"""A patient's wounds at a glance: on the body, and one card each."""

import streamlit as st

from woundtrack.core import wording
from woundtrack.dashboard import routes
from woundtrack.dashboard.body_map.component import Pin, show_body_map
from woundtrack.dashboard.charts.display import trend_glance
from woundtrack.dashboard.markup import anchor, concern_list, line
from woundtrack.dashboard.session import palette
from woundtrack.dashboard.wound.details_form import new_wound_form, place_wound
from woundtrack.records.views import PatientChart, WoundChart


def show_wounds_on_body(chart: PatientChart, can_add: bool) -> None:
    patient_id = chart.patient.id
    pins = [
        Pin(
            wound.details.position,
            wound.details.name,
            number,
            routes.WOUND.url(wound=wound.id),
            ended=wound.ended_on is not None,
        )
        for number, wound in enumerate((one.wound for one in chart.wounds), start=1)
        if wound.details.position and not wound.void_reason
    ]
    tapped = show_body_map(f"body/{patient_id}", pins)
    if can_add:
        st.caption(
            "Tap a number to open that wound, or a place to add one.", text_alignment="center"
        )
        if tapped:
            place_wound(new_wound_form(patient_id), tapped)
            routes.PATIENT.go(patient=patient_id, action="add-wound")


def show_wound_card(number: int, chart: WoundChart) -> None:
    wound = chart.wound
    name = anchor(routes.WOUND.url(wound=wound.id), f"{number}. {wound.details.name}", "wt-name")
    facts = line(wound.details.wound_type.label, _state(chart))
    with st.container(border=True):
        st.html(name + facts + _latest(chart) + concern_list(chart.concerns))
        if not wound.void_reason:
            trend_glance(chart, palette())
        with st.container(horizontal=True):
            if chart.awaiting and not wound.void_reason:
                routes.VISIT.button("Finish visit", None, "primary", visit=chart.awaiting[-1].id)
            if chart.due_on:
                routes.NEW_VISIT.button("New visit", ":material/add_a_photo:", wound=wound.id)
            routes.WOUND.button("Charts and visits", ":material/monitoring:", wound=wound.id)


def _state(chart: WoundChart) -> str:
    wound = chart.wound
    if wound.void_reason:
        return "Voided"
    if wound.ended_on:
        return wound.ending
    return f"Review due {wording.format_day(chart.due_on)}" if chart.due_on else ""


def _latest(chart: WoundChart) -> str:
    """Each with its own day, since the last size and the last tissue may be of different visits."""
    series, words = chart.progress.leading, ""
    if (point := series.latest) and point.area_cm2 is not None:
        area = wording.format_area(point.area_cm2, point.at_least)
        words += line(
            f"{series.method.noun.capitalize()} {area} on {wording.format_day(point.day)}", style=""
        )
    if tissue := chart.progress.tissue:
        shares = wording.tissue_sentence(tissue[-1].tracing.shares)
        words += line(f"{shares} on {wording.format_day(tissue[-1].day)}", style="")
    return words if chart.visits else line("No confirmed visit yet.", style="")
