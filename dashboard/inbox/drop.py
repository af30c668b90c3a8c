"""Taking in many photos. Streamlit's uploader would hold them all in memory, so ours sends one at
a time, and the next only once that one is stored."""

from base64 import b64decode
from typing import Any

import streamlit as st

from woundtrack.core.errors import InputError
from woundtrack.core.photo_file import MAX_MEGABYTES
from woundtrack.dashboard.assets import component
from woundtrack.dashboard.session import actor, clinic
from woundtrack.records.inbox import InboxFullError, receive_photo
from woundtrack.records.model_sets import active_models

_DROP = component(__file__, "inbox_drop")
_KEY, _REPLY = "inbox-drop", "inbox-drop-reply"


@st.fragment
def ask_photos() -> None:
    """The browser repeats a message until it sees the reply, and ends with one that has no file."""
    message = st.session_state.get(_KEY, {}).get("message")
    # Changed in place, since a newer run can cut in wherever the session's state is touched.
    reply = st.session_state.setdefault(_REPLY, {})
    if message and message["id"] != reply.get("id"):
        if "content" not in message:
            reply["id"] = message["id"]
            st.rerun()
        reply.update(_receive(message["name"], message["content"]), id=message["id"])
    data = {"reply": reply, "megabytes": MAX_MEGABYTES}
    _DROP(key=_KEY, data=data, on_message_change=lambda: None)


def _receive(name: str, content: str) -> dict[str, Any]:
    models = None
    try:
        models = active_models(clinic())
        receipt = receive_photo(clinic(), actor(), b64decode(content), name, models)
    except InputError as error:
        stops = models is None or isinstance(error, InboxFullError)
        return {"outcome": "stopped" if stops else "failed", "words": str(error)}
    return {"outcome": "added" if receipt.is_new else "known", "words": f"{name}: {receipt.words}"}
