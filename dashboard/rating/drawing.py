"""The editor as raters use it: labels alone, with a draft that outlasts a refresh."""

from collections.abc import Callable

import streamlit as st

from woundtrack.core.errors import InputError
from woundtrack.core.labels import LabelMap
from woundtrack.core.photo import Photo
from woundtrack.core.pipeline import analyze
from woundtrack.dashboard.editor import Tracing, edit_tracing
from woundtrack.dashboard.editor.backend import FillTissue
from woundtrack.dashboard.session import actor, clinic, once_a_view, palette, view_state
from woundtrack.dashboard.text import plain
from woundtrack.models.model_set import ModelSet
from woundtrack.records.drafts import discard_draft, load_draft, save_draft

_EMPTY = "Nothing is drawn. Draw the wound, or press “No wound here”."


def draw_labels(
    photo: Photo,
    start: LabelMap | None,
    key: str,
    save: Callable[[LabelMap], None],
    models: ModelSet | None = None,
) -> bool:
    """True once saved. With no `start` it opens on the labels of `models`, or else on blank."""
    served, asker, refusal = clinic(), actor(), f"refusal/{key}"
    blank = LabelMap.empty(photo.size)
    proposed, fill = _help(photo, key, models) if models else (None, None)

    def keep(draft: bytes) -> None:
        view_state().pop(refusal, None)
        if draft:
            save_draft(served, asker, key, draft)
        else:
            discard_draft(served, asker, key)

    def is_saved(labels: LabelMap) -> bool:
        try:
            save(labels)
        except InputError as error:
            view_state()[refusal] = str(error)
            return False
        keep(b"")
        return True

    drawn = edit_tracing(
        photo,
        Tracing(start) if start else proposed or Tracing(blank),
        proposed,
        # The browser keeps unsent work under this, and the next person may use the same tab.
        key=f"{key}/{asker.name}",
        fill_tissue=fill,
        measures=False,
        palette=palette(),
        draft=load_draft(served, asker, key),
        on_draft=keep,
    )
    # Before any other element: a newer run could cut in there, and the editor gives this only once.
    if drawn and not drawn.labels.values.any():
        view_state()[refusal] = _EMPTY
    elif drawn and is_saved(drawn.labels):
        return True
    if st.button("No wound here", key=f"none/{key}") and is_saved(blank):
        return True
    if words := view_state().get(refusal):
        with st.container(key="confirm-bar"):
            st.error(plain(words))
    return False


def _help(photo: Photo, key: str, models: ModelSet) -> tuple[Tracing, FillTissue]:
    def fill(photo: Photo, outline: LabelMap) -> LabelMap:
        return analyze(photo, outline=outline, models=models).labels

    return once_a_view(f"model/{key}", lambda: Tracing(analyze(photo, models=models).labels)), fill
