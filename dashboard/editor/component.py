"""The editor as a Streamlit component."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import streamlit as st

from woundtrack.core.errors import InputError
from woundtrack.core.geometry import Polygon
from woundtrack.core.labels import LabelMap, Tissue
from woundtrack.core.palette import Palette
from woundtrack.core.photo import Photo
from woundtrack.dashboard.editor import assets
from woundtrack.dashboard.editor.backend import Backend, FillTissue, Json
from woundtrack.dashboard.editor.payload import Envelope
from woundtrack.dashboard.editor.tracing import Tracing

_CANVAS = st.components.v2.component("wound_editor", html=assets.HTML, css=assets.CSS, js=assets.JS)


@dataclass
class _Opening:
    """One editor, from when it appears until it leaves the page."""

    id: str = field(default_factory=secrets.token_hex)
    start_sent: str | None = None
    last_reply: Json = field(default_factory=dict)


def _no_model(photo: Photo, outline: LabelMap) -> LabelMap:
    raise InputError("The model does not help here.")


def edit_tracing(
    photo: Photo,
    start: Tracing,
    model: Tracing | None,
    *,
    key: str,
    fill_tissue: FillTissue | None,
    measures: bool = True,
    doubtful: Sequence[Polygon] = (),
    palette: Palette = Palette.CLINICAL,
    draft: bytes | None = None,
    on_draft: Callable[[bytes], None] = lambda _: None,
) -> Tracing | None:
    """Show the editor on `start`. Returns the result in one run only, after a press on Save.

    Call it in every run, outside any form. `key` names what is edited, and stays the same across
    refreshes and revisions. `on_draft` gets unsaved work to keep, or empty bytes when there is
    none; give the latest back as `draft`. What `doubtful` encloses is striped. Without
    `model` there is no reset, without `fill_tissue` no filling in, and without `measures` no scale,
    head or sizes.

    To accept a result, store it, drop the draft, and rerun with it as `start` or without the
    editor. To refuse it, say why: the work stays on the canvas and in the draft, even if `start`
    changes. Drawing and zooming rerun the page, so a message must outlast one run.
    """
    fill = fill_tissue or _no_model
    backend = Backend(photo, start, model or start, key, draft, on_draft, fill, doubtful)
    widget_key = f"editor-{backend.target}"
    opening = _opening_of(widget_key)
    message = st.session_state.get(widget_key, {}).get("request")
    envelope = Envelope.addressed_to(backend.target, message)

    reply, saved = opening.last_reply, None
    if envelope and envelope.id != reply.get("id"):
        reply, saved = backend.answer(envelope)
        reply["id"] = envelope.id
    is_new = opening.start_sent != start.fingerprint and "contents" not in reply
    _CANVAS(
        key=widget_key,
        data={
            "target": backend.target,
            "opening": opening.id,
            "fingerprint": start.fingerprint,
            "offers": {"reset": bool(model), "fill": bool(fill_tissue), "measures": measures},
            "colours": [palette.rgb(tissue) for tissue in Tissue],
            "contents": backend.contents() if is_new else None,
            "reply": reply,
        },
        on_request_change=lambda: None,
    )
    # Only now: a run that is interrupted above has answered nothing, and the browser asks again.
    opening.start_sent, opening.last_reply = start.fingerprint, reply
    return saved


def _opening_of(widget_key: str) -> _Opening:
    openings: dict[str, _Opening] = st.session_state.setdefault("editor-openings", {})
    for closed in [key for key in openings if key not in st.session_state]:
        del openings[closed]
    return openings.setdefault(widget_key, _Opening())
