"""The clinic's time zone, colours and healing rules."""

from zoneinfo import available_timezones

import streamlit as st

from woundtrack.core.healing.course import Rules
from woundtrack.dashboard.chrome import announce
from woundtrack.dashboard.figures import PALETTE_NAMES
from woundtrack.dashboard.forms import fields
from woundtrack.dashboard.forms.draft_form import DraftForm
from woundtrack.dashboard.forms.tasks import FORM_WIDTH
from woundtrack.dashboard.session import actor, clinic
from woundtrack.records.inputs import ClinicSettings, validated
from woundtrack.records.settings import update_settings


def show_clinic_settings() -> None:
    settings = clinic().settings
    form = DraftForm("settings", settings.model_dump() | settings.rules.model_dump())
    with st.container(width=FORM_WIDTH):
        with st.grid(2):
            fields.one_from_list(form, "time_zone", "Time zone", _time_zones(settings.time_zone))
            fields.number(form, "review_days", "Days between reviews", step=1)
        fields.one_of(form, "palette", "Colours of granulation, slough and eschar", PALETTE_NAMES)

        st.header("When the worklist flags a wound")
        with st.grid(2):
            fields.number(form, "growth_pct", "Area grows by over (%)", step=1.0)
            fields.number(form, "growth_cm2", "and by over (cm²)")
            fields.number(form, "tissue_rise_points", "Slough or eschar rises by (points)", 1.0)

        st.header("Area reduction expected at four weeks")
        with st.grid(2):
            fields.number(form, "diabetic_foot_target_pct", "Diabetic foot ulcer (%)", step=1.0)
            fields.number(form, "venous_target_pct", "Venous ulcer (%)", step=1.0)
        if form.submit("Save settings", lambda: _save(form), cancel="Undo changes"):
            st.rerun()


@st.cache_resource(show_spinner=False)
def _time_zones(current: str) -> dict[str, str]:
    return {zone: zone for zone in sorted({current, *available_timezones()})}


def _save(form: DraftForm) -> None:
    rules = {name: form[name] for name in Rules.model_fields}
    others = {name: form[name] for name in ClinicSettings.model_fields if name != "rules"}
    with st.spinner("Saving"):
        update_settings(clinic(), actor(), validated(ClinicSettings, rules=rules, **others))
    announce("Settings saved.")
