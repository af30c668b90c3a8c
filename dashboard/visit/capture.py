"""Taking a photo for a visit, with the last one beside it to copy the angle."""

from contextlib import suppress

import streamlit as st

from woundtrack import core
from woundtrack.core.errors import InputError
from woundtrack.core.photo import open_photo
from woundtrack.core.wording import format_day
from woundtrack.dashboard.forms import fields
from woundtrack.dashboard.forms.draft_form import DraftForm
from woundtrack.dashboard.session import actor, clinic, once_a_view
from woundtrack.dashboard.text import plain
from woundtrack.dashboard.visit.picture import picture_of
from woundtrack.records.inputs import PhotoRole, new_id
from woundtrack.records.model_sets import active_models
from woundtrack.records.photos import add_photo, filed_elsewhere
from woundtrack.records.views import Visit, WoundChart
from woundtrack.records.visits import begin_visit


def show_last_photo(chart: WoundChart, except_visit_id: str | None = None) -> None:
    for visit in reversed(chart.visits):
        if visit.id != except_visit_id and visit.counted_photos and visit.details.day:
            caption = f"Last photo, {format_day(visit.details.day)}. Copy its angle and distance."
            picture = picture_of(visit.counted_photos[-1])
            st.image(picture, caption, width="stretch", alt="The last photo")
            return


def ask_first_photo(chart: WoundChart) -> str | None:
    """Begins a visit, and gives its id. Doing the same again finds the draft that it made."""
    wound_id = chart.wound.id
    drafts = [visit for visit in chart.awaiting if not visit.confirmed_at]
    visit_id = once_a_view("new-visit-id", new_id)
    if content := _ask_photo(wound_id):
        holders = {filing.visit_id for filing in filed_elsewhere(clinic(), actor(), content)}
        if same := next((draft for draft in drafts if draft.id in holders), None):
            return same.id
        if _file(content, visit_id, wound_id, PhotoRole.MEASURED):
            return visit_id
    if st.button("Go on without a photo", key=f"no-photo/{wound_id}", icon=":material/straighten:"):
        empty = (draft.id for draft in drafts if not (draft.photos or draft.details.day))
        return begin_visit(clinic(), actor(), next(empty, visit_id), wound_id).id
    return None


def ask_another_photo(chart: WoundChart, visit: Visit) -> bool:
    """True once filed or cancelled."""
    main = visit.main_photo
    form = DraftForm(f"new-photo/{visit.id}", {"role": main.role if main else PhotoRole.MEASURED})
    taking, last = st.columns(2, gap="medium")
    with last:
        show_last_photo(chart, visit.id)
    with taking:
        fields.one_of(form, "role", "This photo is", fields.labels_of(PhotoRole))
        role = PhotoRole(form["role"] or PhotoRole.EXTRA)
        if role is PhotoRole.EXTRA:
            st.caption("An extra photo is kept with the visit, and counts in no trend.")
        elif visit.photo(role):
            st.caption("It takes the place of the present one, which stays as an extra.")
        content = _ask_photo(visit.id)
        filed = content is not None and _file(content, visit.id, visit.wound_id, role)
        done = filed or st.button("Cancel", key=f"cancel-photo/{visit.id}")
    if done:
        form.finish()
    return done


def _ask_photo(subject_id: str) -> bytes | None:
    # No file types are named: an iPhone's are often wrong, and Android would hide its camera.
    with st.container(key="capture"):
        upload = st.file_uploader("Take or choose a photo", key=f"photo/{subject_id}")
    st.caption(
        "Lay the card flat beside the wound. Hold the camera parallel, head at the top, with 4 cm "
        "of skin all round and no flash."
    )
    if upload and not upload.size:
        st.error("This file is empty. Take the photo again.")
    return upload.getvalue() if upload and upload.size else None


def _file(content: bytes, visit_id: str, wound_id: str, role: PhotoRole) -> bool:
    try:
        with st.spinner("Measuring the wound"):
            photo, assessment = open_photo(content, "This file cannot be used"), None
            with suppress(InputError):  # With no model, the photo is kept to be outlined by hand.
                assessment = core.analyze(photo, models=active_models(clinic()))
            ids = new_id(), visit_id, wound_id
            add_photo(clinic(), actor(), *ids, content, assessment, role, opened=photo)
    except InputError as error:
        st.error(plain(error))
        return False
    return True
