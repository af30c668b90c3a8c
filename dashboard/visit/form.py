"""Filling in a visit, and confirming it."""

import streamlit as st

from woundtrack.core.wording import format_day
from woundtrack.dashboard import routes
from woundtrack.dashboard.chrome import announce
from woundtrack.dashboard.forms import fields
from woundtrack.dashboard.forms.draft_form import DraftForm
from woundtrack.dashboard.forms.formats import as_day
from woundtrack.dashboard.markup import fact_list
from woundtrack.dashboard.session import actor, clinic, once_a_view, view_state
from woundtrack.dashboard.text import plain
from woundtrack.dashboard.visit.correction import has_unsaved_correction
from woundtrack.dashboard.visit.findings_fields import show_findings_fields
from woundtrack.dashboard.visit.findings_notices import offer_head_at_top, warn_of_same_day
from woundtrack.dashboard.visit.findings_values import values_of, visit_details
from woundtrack.dashboard.visit.queue import go_on, place_of
from woundtrack.records.errors import ConflictError
from woundtrack.records.findings_text import recorded
from woundtrack.records.views import Visit, WoundChart
from woundtrack.records.visits import confirm_visit, save_visit


def needs_confirming(visit: Visit) -> bool:
    """Someone else's confirming does not take away a form that holds this person's work."""
    return (bool(_overtaken(visit)) and _form(visit).is_changed) or visit.awaiting_confirmation


@st.fragment
def ask_to_confirm(chart: WoundChart, visit: Visit) -> None:
    """As a fragment it keeps the `visit` on screen, so no unseen outline gets confirmed."""
    form, overtaken = _form(visit), _overtaken(visit)
    # A press can come with a run of the whole page, which brings outlines not yet shown.
    outlines = view_state().get("outlines-shown", visit.revision_numbers)
    with st.container() if overtaken else st.empty():
        if overtaken:
            form.offer_discard(f"{overtaken} Your changes are not saved yet.")
    offer_head_at_top(chart, visit)
    _show_fields(form, chart, visit)

    together = max((photo.unsorted_count for photo in visit.measured_photos), default=0)
    label = f"Confirm all {together} as one wound" if together else "Confirm visit"
    place = place_of(visit)
    if place and place.next_visit_id:
        label += ", then next"
    correcting = next(filter(has_unsaved_correction, visit.measured_photos), None)
    with st.container(key="confirm-bar", gap="xsmall"):
        form.show_notices()
        with st.container(horizontal=True, vertical_alignment="center"):
            if correcting:
                ids = {"visit": visit.id, "photo": correcting.id}
                routes.CORRECT.button("Finish the correction", None, "primary", **ids)
            confirmed = not correcting and form.submit_button(label)
            postponed = st.button("Finish later", key=f"later/{visit.id}")
            if correcting:
                st.markdown(":orange[Save or discard your correction, then confirm.]")
            else:  # The bar may be in view while the date is not.
                st.caption(format_day(day) if (day := as_day(form["day"])) else "No date")
    view_state()["outlines-shown"] = visit.revision_numbers
    if confirmed:
        place = place and (place_of(visit, afresh=True) or place)
        form.attempt(lambda: _confirm(form, visit, outlines))
        if place:
            go_on(place)
        routes.WOUND.go(wound=visit.wound_id)
    if postponed:
        form.attempt(lambda: _save(form, visit))
        (routes.INBOX if place else routes.WORKLIST).go()


def edit_visit(chart: WoundChart, visit: Visit) -> bool:
    """Of a confirmed visit. True once saved or cancelled."""
    form = _form(visit)
    _show_fields(form, chart, visit)
    with st.container(key="confirm-bar", gap="xsmall"):
        return form.submit("Save changes", lambda: _save(form, visit), cancel="Cancel")


def show_loose_ends(visit: Visit) -> None:
    """Above a confirmed visit's findings."""
    if overtaken := _overtaken(visit):
        st.info(overtaken)
    if _form(visit).is_changed:
        st.warning("You have changes to these findings that are not saved. Choose Edit findings.")


def _overtaken(visit: Visit) -> str:
    if once_a_view("confirmed-at", lambda: visit.confirmed_at) == visit.confirmed_at:
        return ""
    return f"{plain(visit.confirmed_by)} confirmed this visit while you had it open."


def _confirm(form: DraftForm, visit: Visit, outlines: dict[str, int]) -> None:
    confirm_visit(clinic(), actor(), visit.id, visit_details(form), form.based_on, outlines)
    announce("Visit confirmed.")


def _save(form: DraftForm, visit: Visit) -> None:
    save_visit(clinic(), actor(), visit.id, visit_details(form), form.based_on)
    announce("Visit saved.")


def _form(visit: Visit) -> DraftForm:
    day = visit.suggested_day if visit.photos else visit.details.day or clinic().today()
    saved = values_of(visit.details.findings) | {"day": day}
    return DraftForm(f"visit/{visit.id}", saved, visit.version)


def _show_fields(form: DraftForm, chart: WoundChart, visit: Visit) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(width=200):
            fields.day(form, "day", "Date of the visit")
        st.button("Today", key=f"today/{visit.id}", on_click=lambda: form.set(day=clinic().today()))
        if visit.photos and not visit.suggested_day:
            # It stays once answered, so that nothing below moves from under a finger.
            colour = "gray" if form["day"] else "orange"
            st.markdown(f":{colour}[The photo’s date is missing or wrong. When was it taken?]")
    warn_of_same_day(chart, visit, as_day(form["day"]))
    st.caption("The rest is optional. A blank means not assessed. Tap a choice again to clear it.")
    show_findings_fields(form, ruler_first=not visit.photos)
    if isinstance(form.refusal, ConflictError):
        st.header("As it is saved now")
        st.html(fact_list(recorded(visit.details)))
