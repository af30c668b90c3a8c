"""Bounds on a request, checked before the work that would grow with it."""

import cv2

from woundtrack.core.errors import InputError
from woundtrack.core.labels import LabelMap
from woundtrack.dashboard.editor.payload import MAX_ROW_NUMBERS

# A request with a marker's scale has about 50.
MAX_OTHER_VALUES = 200
MAX_PARTS = 2_000
# Ten times around a 48-megapixel photo.
MAX_EDGE_PIXELS = 280_000


def check_request_size(body: object) -> None:
    """Pydantic copies every value and describes every fault, which takes far more memory."""
    numbers, others = MAX_ROW_NUMBERS, MAX_OTHER_VALUES
    pending = [body]
    while pending:
        node = pending.pop()
        if not isinstance(node, dict | list | tuple):
            continue
        for key, value in node.items() if isinstance(node, dict) else (("", one) for one in node):
            if str(key).isdigit() and _is_row(value, numbers):
                numbers -= len(value) + 1
            else:
                others -= 1
                pending.append(value)
            if min(numbers, others) < 0:
                raise InputError("The last change is too large. Undo it and try again.")


def check_measurable(labels: LabelMap) -> None:
    """Measuring takes time for each part, and for the square of an edge's length."""
    if not labels.box.area:
        return
    edges, _ = cv2.findContours(labels.values, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    if len(edges) > MAX_PARTS or sum(map(len, edges)) > MAX_EDGE_PIXELS:
        raise InputError("This outline has too many specks or turns to measure. Clear some.")


def _is_row(value: object, longest: int) -> bool:
    return isinstance(value, list) and len(value) <= longest and set(map(type, value)) <= {int}
