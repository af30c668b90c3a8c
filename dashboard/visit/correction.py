"""The editor, joined to a filed photo's revisions."""

from base64 import b64decode, b64encode

import streamlit as st

from woundtrack.core.labels import LabelMap
from woundtrack.core.photo import Photo, open_photo
from woundtrack.core.pipeline import analyze
from woundtrack.dashboard.editor import Tracing, edit_tracing
from woundtrack.dashboard.forms import fields
from woundtrack.dashboard.forms.draft_form import DraftForm
from woundtrack.dashboard.session import actor, clinic, once_a_view, palette
from woundtrack.records.inputs import Correction
from woundtrack.records.model_sets import active_models
from woundtrack.records.photo_views import FiledPhoto
from woundtrack.records.photos import read_photo
from woundtrack.records.revisions import load_correction, save_revision


def has_unsaved_correction(photo: FiledPhoto) -> bool:
    return _form(photo).is_changed


def correct_photo(photo: FiledPhoto) -> bool:
    """True once saved or discarded."""
    form = _form(photo)
    # Once a person has corrected or confirmed the outline, the doubt is settled.
    confidence = photo.latest.result.confidence
    drawn = edit_tracing(
        once_a_view(
            "photo", lambda: open_photo(read_photo(clinic(), actor(), photo.id, "original"))
        ),
        _tracing(photo, photo.latest.number),
        _tracing(photo, 0),
        key=photo.id,
        doubtful=confidence.doubtful if confidence else (),
        palette=palette(),
        draft=b64decode(form["drawing"] or ""),
        fill_tissue=_tissue_from_model,
        on_draft=lambda draft: form.set(drawing=b64encode(draft).decode()),
    )
    # Before any other element: a newer run could cut in there, and the editor gives this only once.
    if drawn:
        correction = Correction(drawn.labels, drawn.scale, drawn.head_degrees, form["wraps_around"])
        form.attempt(lambda: save_revision(clinic(), actor(), photo.id, correction, form.based_on))
        return True
    with st.container(horizontal=True, vertical_alignment="center"):
        fields.tick(form, "wraps_around", "The wound wraps out of sight, so its area is “at least”")
        if st.button("Discard changes", key=f"discard/{photo.id}"):
            form.finish()
            return True
    if form.refusal:
        with st.container(key="confirm-bar"):
            form.show_refusal()
    return False


def _tissue_from_model(photo: Photo, outline: LabelMap) -> LabelMap:
    return analyze(photo, outline=outline, models=active_models(clinic())).labels


def _form(photo: FiledPhoto) -> DraftForm:
    saved = {"wraps_around": photo.latest.result.wraps_around}
    return DraftForm(f"outline/{photo.id}", saved, photo.latest.number)


def _tracing(photo: FiledPhoto, number: int) -> Tracing:
    def load() -> Tracing:
        stored = load_correction(clinic(), actor(), photo.id, number)
        return Tracing(stored.labels, stored.scale, stored.head_degrees)

    return once_a_view(f"tracing/{number}", load)
