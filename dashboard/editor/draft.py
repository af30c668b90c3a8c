"""Unsaved work as bytes for the caller to keep.

A draft is a whole tracing, so it still shows what its author saw after someone else has saved.
"""

import zlib

from woundtrack.core.geometry import Size
from woundtrack.core.labels import LabelMap
from woundtrack.dashboard.editor.payload import MAX_ROW_NUMBERS, Edit, Name, Payload
from woundtrack.dashboard.editor.tracing import Tracing

NOTHING_UNSAVED = b""
_MAX_JSON_BYTES = 8 * MAX_ROW_NUMBERS


class _Draft(Payload):
    target: Name
    edit: Edit


def write_draft(tracing: Tracing, target: str) -> bytes:
    draft = _Draft(target=target, edit=Edit.drawing(tracing))
    return zlib.compress(draft.model_dump_json().encode(), level=1)


def read_draft(stored: bytes | None, target: str, photo_size: Size) -> Tracing | None:
    """None for no draft, a damaged one, or one that belongs to another photo or key."""
    try:
        text = zlib.decompressobj().decompress(stored or NOTHING_UNSAVED, _MAX_JSON_BYTES)
        draft = _Draft.model_validate_json(text)
        return draft.edit.applied_to(LabelMap.empty(photo_size)) if draft.target == target else None
    except (zlib.error, ValueError):
        return None
