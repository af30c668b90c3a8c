"""Filling in a visit, and confirming it."""

from datetime import date

import streamlit as st

from woundtrack.core.wording import format_day
from woundtrack.dashboard import routes
from woundtrack.dashboard.chrome import announce
from woundtrack.dashboard.forms import fields
from woundtrack.dashboard.forms.draft_form import DraftForm
from woundtrack.dashboard.markup import fact_list
from woundtrack.dashboard.session import actor, clinic
from woundtrack.dashboard.visit.findings_fields import show_findings_fields
from woundtrack.dashboard.visit.findings_text import recorded
from woundtrack.dashboard.visit.findings_values import values_of, visit_details
from woundtrack.records.errors import ConflictError
from woundtrack.records.views import Visit
from woundtrack.records.visits import confirm_visit, save_visit


@st.fragment
def ask_to_confirm(visit: Visit) -> None:
    """As a fragment it keeps the `visit` on screen, so no unseen outline gets confirmed."""
    form = _show_fields(visit)

    def confirm() -> None:
        details, outlines = visit_details(form), visit.revision_numbers
        confirm_visit(clinic(), actor(), visit.id, details, form.based_on, outlines)
        announce("Visit confirmed.")

    together = max((photo.unsorted_count for photo in visit.measured_photos), default=0)
    label = f"Confirm all {together} as one wound" if together else "Confirm visit"
    with st.container(key="confirm-bar", gap="xsmall"):
        form.show_refusal()
        with st.container(horizontal=True, vertical_alignment="center"):
            confirmed = form.submit_button(label)
            postponed = st.button("Finish later", key=f"later/{visit.id}")
            # The bar may be in view while the date is not.
            st.caption(format_day(date.fromisoformat(form["day"])) if form["day"] else "No date")
    if confirmed:
        form.attempt(confirm)
        routes.WOUND.go(wound=visit.wound_id)
    if postponed:
        form.attempt(lambda: _save(form, visit))
        routes.WORKLIST.go()


def edit_visit(visit: Visit) -> bool:
    """Of a confirmed visit. True once saved or cancelled."""
    form = _show_fields(visit)
    with st.container(key="confirm-bar", gap="xsmall"):
        return form.submit("Save changes", lambda: _save(form, visit), cancel="Cancel")


def _save(form: DraftForm, visit: Visit) -> None:
    save_visit(clinic(), actor(), visit.id, visit_details(form), form.based_on)
    announce("Visit saved.")


def _show_fields(visit: Visit) -> DraftForm:
    today = clinic().today()
    day = visit.suggested_day if visit.photos else visit.details.day or today
    saved = values_of(visit.details.findings) | {"day": day}
    form = DraftForm(f"visit/{visit.id}", saved, visit.version)
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(width=200):
            fields.day(form, "day", "Date of the visit")
        if not form["day"]:
            st.button("Today", key=f"today/{visit.id}", on_click=lambda: form.set(day=today))
            if not day:
                st.markdown(":orange[The photo has no date. When was it taken?]")
    st.caption("The rest is optional. A blank means not assessed. Tap a choice again to clear it.")
    show_findings_fields(form)
    if isinstance(form.refusal, ConflictError):
        st.subheader("As it is saved now")
        st.html(fact_list(recorded(visit.details)))
    return form
