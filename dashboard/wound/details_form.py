"""A wound's details, for adding or editing one."""

from collections.abc import Callable

import streamlit as st

from woundtrack.core.healing.findings import WoundType
from woundtrack.dashboard.body_map.component import Pin, show_body_map
from woundtrack.dashboard.body_map.sites import SITE_NAMES, site_at
from woundtrack.dashboard.forms import fields
from woundtrack.dashboard.forms.draft_form import DraftForm
from woundtrack.dashboard.session import actor, clinic
from woundtrack.records.inputs import BodyPosition, Side, WoundDetails, validated
from woundtrack.records.views import Wound
from woundtrack.records.wounds import add_wound, update_wound


def show_wound_fields(form: DraftForm) -> None:
    fields.one_of(form, "wound_type", "Wound type", fields.labels_of(WoundType))
    with st.grid(2):
        fields.text(form, "site", "Site")
        fields.one_of(form, "side", "Side", fields.labels_of(Side))
        fields.day(form, "onset", "Onset")
        fields.one_of(form, "present_on_admission", "Present on admission", fields.YES_OR_NO)
        usual = clinic().settings.review_days
        fields.number(form, "review_days", f"Days between reviews, if not {usual}", step=1)
    fields.tick(form, "palliative", "Palliative care, so no healing target")
    fields.note(form, "notes", "Notes")


def wound_details(form: DraftForm) -> WoundDetails:
    """Raises InvalidError, so call it inside the form's save."""
    return validated(WoundDetails, **form.filled(*WoundDetails.model_fields))


def edit_wound(wound: Wound) -> bool:
    """The whole form. True once saved or cancelled."""
    form = DraftForm(f"wound/{wound.id}", wound.details.model_dump(), wound.version)
    return _with_body_map(
        form,
        lambda: update_wound(clinic(), actor(), wound.id, wound_details(form), form.based_on),
    )


def new_wound_form(patient_id: str) -> DraftForm:
    return DraftForm(f"new-wound/{patient_id}")


def ask_new_wound(patient_id: str) -> bool:
    """The whole form. True once saved or cancelled."""
    form = new_wound_form(patient_id)
    return _with_body_map(
        form, lambda: add_wound(clinic(), actor(), form.new_id, patient_id, wound_details(form))
    )


def place_wound(form: DraftForm, position: BodyPosition) -> None:
    """Also names the site, unless the person has named it in their own words."""
    site, side = site_at(position)
    if not form["site"] or form["site"] in SITE_NAMES:
        form.set(site=site)
    form.set(position=position, side=side)


def _with_body_map(form: DraftForm, save: Callable[[], object]) -> bool:
    where, what = st.columns([2, 3], gap="medium")
    with where:
        st.caption("Tap where the wound is.")
        pins = [Pin(BodyPosition(**form["position"]), "This wound")] if form["position"] else []
        if tapped := show_body_map(f"{form.key}/map", pins):
            place_wound(form, tapped)
            st.rerun()
    with what:
        show_wound_fields(form)
        return form.submit("Save wound", save, cancel="Cancel")
