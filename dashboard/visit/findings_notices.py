"""What a visit's form points out before it is saved."""

from dataclasses import replace
from datetime import date

import streamlit as st

from woundtrack.core.healing.findings import WoundType
from woundtrack.core.wording import format_day
from woundtrack.dashboard import routes
from woundtrack.dashboard.forms.voiding import one_step
from woundtrack.dashboard.session import actor, clinic
from woundtrack.dashboard.visit.correction import has_unsaved_correction
from woundtrack.records.photo_views import FiledPhoto
from woundtrack.records.revisions import load_correction, save_revision
from woundtrack.records.views import Visit, WoundChart


def warn_of_same_day(chart: WoundChart, visit: Visit, day: date | None) -> None:
    others = (one for one in chart.all_visits if one.id != visit.id and not one.void_reason)
    other = next((one for one in others if day and one.suggested_day == day), None)
    with st.container(horizontal=True, vertical_alignment="center") if other else st.empty():
        if other and day:
            st.warning(
                f"This wound already has a visit on {format_day(day)}. "
                "For another photo or finding of that visit, add it there."
            )
            routes.VISIT.button("Open the other visit", visit=other.id)


def offer_head_at_top(chart: WoundChart, visit: Visit) -> None:
    photo = visit.main_photo
    is_scored = chart.wound.details.wound_type is WoundType.PRESSURE
    if not (is_scored and photo and _lacks_only_head(photo)):
        st.empty()
        return

    def save() -> None:
        shown = load_correction(clinic(), actor(), photo.id, photo.latest.number)
        headed = replace(shown, head_degrees=0)
        save_revision(clinic(), actor(), photo.id, headed, photo.latest.number)

    with st.container(border=True, gap="xsmall"):
        st.markdown(
            "PUSH takes no size from this photo until you say where the head is. "
            "If it is not at the top, choose Correct outline, then Head."
        )
        one_step("The head is at the top of the photo", photo.id, save)


def _lacks_only_head(photo: FiledPhoto) -> bool:
    tracing = photo.latest.result.tracing
    has_size = bool(tracing.figures and tracing.figures.dimensions) and not tracing.at_least
    # A revision now would pass for sorting the regions, or get in the way of the correction.
    is_settled = not (photo.unsorted_count or has_unsaved_correction(photo))
    return has_size and is_settled and not tracing.head_confirmed
