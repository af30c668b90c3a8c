"""A wound's details, for adding or editing one."""

import streamlit as st

from woundtrack.core.healing.findings import WoundType
from woundtrack.dashboard import fields
from woundtrack.dashboard.draft_form import DraftForm
from woundtrack.dashboard.session import actor, clinic
from woundtrack.records.inputs import Side, WoundDetails, validated
from woundtrack.records.views import Wound
from woundtrack.records.wounds import update_wound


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
    show_wound_fields(form)
    return form.submit(
        "Save wound",
        lambda: update_wound(clinic(), actor(), wound.id, wound_details(form), form.based_on),
        cancel="Cancel",
    )
