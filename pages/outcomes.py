"""The clinic's totals. Nothing here names or links to a patient."""

import streamlit as st

from woundtrack.core.healing.findings import WoundType
from woundtrack.dashboard.outcomes import sections
from woundtrack.dashboard.session import actor, clinic
from woundtrack.records.outcomes import get_outcomes

periods = sections.periods(clinic().today())
types = {kind.label: kind for kind in WoundType}
st.title("Outcomes")
with st.container(horizontal=True):
    period, wound_type = (
        st.selectbox(
            label,
            options,
            index=None,
            placeholder=placeholder,
            label_visibility="collapsed",
            key=key,
            bind="query-params",
            filter_mode=None,
            width=170,
        )
        or ""
        for key, label, placeholder, options in (
            ("period", "Period", "All time", list(periods)),
            ("type", "Wound type", "All types", list(types)),
        )
    )

outcomes = get_outcomes(clinic(), actor(), periods.get(period), types.get(wound_type))
if not outcomes.months:
    if period or wound_type:
        st.info("No wound matches. Choose a longer period, or clear a filter.")
    else:
        st.info("Outcomes appear once a visit is confirmed, or past visits are imported.")
    st.stop()

sections.show_headlines(outcomes)
sections.show_months(outcomes)
sections.show_twelve_weeks(outcomes)
sections.show_four_weeks(outcomes)
sections.show_corrections(outcomes)
