"""The forms that change a wound's course. Each returns True once saved or cancelled."""

from collections.abc import Callable
from datetime import date

import streamlit as st

from woundtrack.core.errors import InputError
from woundtrack.core.healing.comparison import visit_labels
from woundtrack.core.healing.headlines import baseline_offer
from woundtrack.core.wording import format_day
from woundtrack.dashboard.chrome import announce
from woundtrack.dashboard.forms import fields
from woundtrack.dashboard.forms.draft_form import DraftForm
from woundtrack.dashboard.session import actor, clinic
from woundtrack.dashboard.text import plain
from woundtrack.dashboard.wound.cautions import warn_of_successors, warn_of_unconfirmed
from woundtrack.records import wound_states
from woundtrack.records.errors import InvalidError
from woundtrack.records.inputs import Stage, WoundDetails, WoundState, validated
from woundtrack.records.patients import get_patient
from woundtrack.records.views import WoundChart
from woundtrack.records.visits import set_baseline
from woundtrack.records.wounds import record_stage

_PARTS = ("A", "B", "C", "D")


def mark_healed(chart: WoundChart) -> bool:
    st.caption("It leaves the worklist. If it breaks down again, reopen it.")
    return _end(chart, _form(chart, "healed", state=WoundState.HEALED), "Mark as healed")


def end_otherwise(chart: WoundChart) -> bool:
    st.caption("For a discharge or a death, use the patient’s page: it ends every wound at once.")
    form = _form(chart, "end")
    reasons = (state for state in wound_states.ENDINGS if state is not WoundState.HEALED)
    fields.one_of(form, "state", "Reason", fields.labels_of(reasons))
    return _end(chart, form, "End the wound")


def reopen(chart: WoundChart) -> bool:
    assert chart.wound.ended_on
    st.caption(
        "If it had healed, its baseline starts afresh. To undo a mistake instead, give the day "
        f"that it ended, {format_day(chart.wound.ended_on)}."
    )
    warn_of_successors(chart.wound)
    form = _form(chart, "reopen")
    fields.day(form, "day", "Date")

    def save() -> None:
        wound_states.reopen_wound(clinic(), actor(), chart.wound.id, _day(form))

    return _submit(form, "Reopen the wound", save, "The wound is open again.")


def merge(chart: WoundChart) -> bool:
    patient = get_patient(clinic(), actor(), chart.patient.id)
    others = patient.other_open_wounds(chart.wound.id)
    form = _form(chart, "merge")
    if not others:
        st.info("This patient has no other open wound to merge with.")
        return st.button("Back to the wound", key=f"{form.key}/back")
    st.caption(
        "Tick the wounds that have grown into this one. They end and keep their visits, and this "
        "wound’s baseline starts afresh."
    )
    for wound_id, name in others.items():
        fields.tick(form, wound_id, plain(name))
    warn_of_unconfirmed(
        one for one in patient.wounds if one.wound.id in others and form[one.wound.id]
    )
    fields.day(form, "day", "Date")

    def save() -> None:
        if not (ticked := [wound_id for wound_id in others if form[wound_id]]):
            raise InputError("Tick at least one wound.")
        wound_states.merge_wounds(clinic(), actor(), ticked, chart.wound.id, _day(form))

    return _submit(form, "Merge the wounds", save, "The wounds are merged.")


def split(chart: WoundChart) -> bool:
    st.caption(
        "This wound ends and keeps its visits. Each part starts as a wound of its own, so that "
        "none looks like healing."
    )
    warn_of_unconfirmed([chart])
    details = chart.wound.details
    form = _form(chart, "split", **{part: f"{details.site} {part}" for part in _PARTS[:2]})
    with st.grid(2):
        for part in _PARTS:
            fields.text(
                form, part, f"Site of part {part}{'' if part in _PARTS[:2] else ', if any'}"
            )
    fields.day(form, "day", "Date")

    def save() -> None:
        parts: dict[str, WoundDetails] = {}
        for part, site in form.filled(*_PARTS).items():
            try:
                made = validated(WoundDetails, **details.model_dump() | {"site": site})
            except InvalidError as error:
                raise InvalidError({part: str(error)}) from None
            if made in parts.values():
                raise InvalidError({part: "Give each part a site of its own."})
            parts[f"{form.new_id}-{part}"] = made
        wound_states.split_wound(clinic(), actor(), chart.wound.id, parts, _day(form))

    return _submit(form, "Split the wound", save, "The wound is split.")


def stage(chart: WoundChart) -> bool:
    st.caption("A stage is a clinician’s judgement, and is not lowered as the wound heals.")
    for entry in chart.wound.stagings:
        st.text(f"{entry.stage.label} on {format_day(entry.day)}, by {entry.by}")
    form = _form(chart, "stage")
    fields.one_of(form, "stage", "Stage", fields.labels_of(Stage))
    fields.day(form, "day", "Date")
    if chart.wound.stagings:
        fields.text(form, "mistake", "If this replaces a mistaken last entry, say why")

    def save() -> None:
        chosen, mistake = Stage(_required(form, "stage")), form["mistake"] or ""
        record_stage(clinic(), actor(), chart.wound.id, chosen, _day(form), mistake)

    return _submit(form, "Save stage", save, "The stage is saved.")


def baseline(chart: WoundChart) -> bool:
    st.caption(
        "Area reduction and the four-week target count afresh from the visit that you choose. "
        "The first baseline stays in view."
    )
    labels, offer = visit_labels(chart.course), baseline_offer(chart.progress)
    form = _form(chart, "baseline", visit=offer.visit_id if offer else None)
    points = (*chart.progress.traced.points, *chart.progress.ruler.points)
    whole = {point.visit_id for point in points if point.whole_cm2}
    choices = {one: labels[one] for one in reversed(labels) if one in whole}
    fields.one_from_list(form, "visit", "New baseline", choices)
    undoable = [visit.id for visit in chart.visits if visit.new_baseline]
    for visit_id in undoable:
        fields.tick(form, visit_id, f"Remove the baseline of {labels[visit_id]}")

    def save() -> None:
        changes = {visit_id: False for visit_id in undoable if form[visit_id]}
        if form["visit"] or not changes:
            changes[_required(form, "visit")] = True
        for visit_id, wanted in changes.items():
            if visit_id not in labels:
                raise InvalidError({"visit": "That visit is no longer this wound’s. Choose again."})
            set_baseline(clinic(), actor(), visit_id, wanted)

    return _submit(form, "Save baseline", save, "The baseline is saved.")


def _end(chart: WoundChart, form: DraftForm, label: str) -> bool:
    warn_of_unconfirmed([chart])
    fields.day(form, "day", "Date")
    fields.text(form, "note", "Note")

    def save() -> None:
        state, note = WoundState(_required(form, "state")), form["note"] or ""
        wound_states.end_wound(clinic(), actor(), chart.wound.id, state, _day(form), note)

    return _submit(form, label, save, "The wound has left the worklist.")


def _form(chart: WoundChart, action: str, **start: object) -> DraftForm:
    return DraftForm(f"wound/{chart.wound.id}/{action}", {"day": clinic().today(), **start})


def _submit(form: DraftForm, label: str, save: Callable[[], None], news: str) -> bool:
    def save_and_tell() -> None:
        save()
        announce(news)

    return form.submit(label, save_and_tell, cancel="Cancel")


def _required(form: DraftForm, name: str) -> str:
    if not form[name]:
        raise InvalidError({name: "This is required."})
    return str(form[name])


def _day(form: DraftForm) -> date:
    return date.fromisoformat(_required(form, "day"))
