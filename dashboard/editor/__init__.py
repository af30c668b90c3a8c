"""The wound editor: a canvas on which a person corrects labels, scale and head direction."""

from woundtrack.dashboard.editor.component import edit_tracing
from woundtrack.dashboard.editor.tracing import Tracing

__all__ = ["Tracing", "edit_tracing"]
