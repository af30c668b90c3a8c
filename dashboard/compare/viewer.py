"""Two visits' photos: side by side, under a swipe, and as outlines. All of it in the browser."""

from collections.abc import Sequence

import cv2
import numpy as np

from woundtrack.core.same_scale import VIEW_PIXELS, View
from woundtrack.dashboard.assets import component
from woundtrack.dashboard.markup import picture_uri

_VIEWER = component(__file__, "compare")
_OUTLINE_TOLERANCE_PIXELS = 0.3


def show_views(views: Sequence[View], captions: Sequence[str], key: str) -> None:
    """One view or two, the earlier first."""
    shown = [
        {
            "caption": caption,
            "jpeg": picture_uri(view.pixels),
            "outline": _path(view),
            "pixelsPerCm": view.pixels_per_cm,
        }
        for view, caption in zip(views, captions, strict=True)
    ]
    _VIEWER(key=key, data={"side": VIEW_PIXELS, "views": shown})


def _path(view: View) -> str:
    """In SVG's notation."""
    polygons = (
        cv2.approxPolyDP(edge.astype(np.float32), _OUTLINE_TOLERANCE_PIXELS, True)[:, 0]
        for edge in view.edges
    )
    return "".join(f"M{' '.join(f'{x:.1f},{y:.1f}' for x, y in one)}Z" for one in polygons)
