"""The top of the Wound page: what the wound is, and where it stands."""

from html import escape

import streamlit as st

from woundtrack.core.healing.concerns import ConcernKind
from woundtrack.core.healing.headlines import headlines
from woundtrack.core.wording import format_day
from woundtrack.dashboard import routes
from woundtrack.dashboard.forms.voiding import show_voided
from woundtrack.dashboard.markup import anchor, concern_list, headline_tiles, line, table
from woundtrack.dashboard.session import actor, clinic
from woundtrack.records.history import list_changes
from woundtrack.records.inputs import WoundState
from woundtrack.records.patients import get_patient
from woundtrack.records.views import Wound, WoundChart
from woundtrack.records.wording import status_of, wound_facts


def show_facts(chart: WoundChart) -> None:
    details = chart.wound.details
    notes = line(details.notes, style="wt-note") if details.notes else ""
    st.html(line(*wound_facts(chart)) + notes)


def show_standing(chart: WoundChart) -> None:
    """How it ended or why it needs attention, and the wounds that it came from or became."""
    wound = chart.wound
    if wound.void_reason:
        show_voided("wound", wound.id, wound.void_reason)
    elif wound.ended_on:
        alert = st.success if wound.state is WoundState.HEALED else st.info
        alert(f"{wound.ending}.", icon=":material/flag:")
    if concerns := [c for c in chart.concerns if c.kind is not ConcernKind.AWAITING_CONFIRMATION]:
        st.html(concern_list(concerns))
    for visit in chart.awaiting:
        day = f" of {format_day(visit.suggested_day)}" if visit.suggested_day else ""
        what = "A change to the visit" if visit.confirmed_at else "The visit"
        label = f"{what}{day} awaits confirmation, and is not charted yet"
        st.html(anchor(routes.VISIT.url(visit=visit.id), label, "wt-aside"))
    replaced = wound.state in (WoundState.MERGED, WoundState.SPLIT)
    if replaced or wound.split_from or chart.course.merges:
        _link_relatives(wound)


def show_why_no_visit(chart: WoundChart) -> None:
    """For a wound that is not open."""
    wound, patient = chart.wound, chart.patient
    if status := status_of(patient):
        st.warning(f"This patient takes no new visits. {status}.")
        routes.PATIENT.button("Go to the patient", patient=patient.id)
        return
    advice = ""
    if wound.state in (WoundState.HEALED, WoundState.SURGICALLY_CLOSED) and not wound.void_reason:
        advice = " If it has broken down again, reopen it first."
    st.warning(
        f"This wound is not open. {'Voided' if wound.void_reason else wound.ending}.{advice}"
    )
    _link_relatives(wound)
    routes.WOUND.button("Go to the wound", wound=wound.id)


def show_headlines(chart: WoundChart) -> None:
    if tiles := "".join(map(headline_tiles, headlines(chart.progress, clinic().today()))):
        st.html(tiles)


def show_history(wound: Wound) -> None:
    panel = st.expander("History of this wound", key=f"history-{wound.id}", on_change="rerun")
    if panel.open:
        cells = (
            [
                format_day(clinic().local(change.saved_at)),
                *map(escape, (change.saved_by, change.action.capitalize(), change.note)),
            ]
            for change in reversed(list_changes(clinic(), actor(), "wound", wound.id))
        )
        panel.html(table(["When", "Who", "What", "Note"], cells, "wt-history"))


def _link_relatives(wound: Wound) -> None:
    for other in (one.wound for one in get_patient(clinic(), actor(), wound.patient_id).wounds):
        ties = {
            "Merged into": other.id == wound.merged_into,
            "Took in": other.merged_into == wound.id,
            "Split from": other.id == wound.split_from,
            "Split into": other.split_from == wound.id,
        }
        for words, tied in ties.items():
            if tied and not other.void_reason:
                label = f"{words}: {other.details.name}"
                st.html(anchor(routes.WOUND.url(wound=other.id), label, "wt-aside"))
