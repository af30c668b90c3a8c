"""Photos of a wound, redrawn as if taken square on, from one distance, with the head up."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from woundtrack.core.geometry import Floats, Pixels
from woundtrack.core.labels import LabelMap
from woundtrack.core.outline import split_regions
from woundtrack.core.scale import Scale

VIEW_PIXELS = 800
LEAST_VIEW_CM = 4.0
VIEW_PER_WOUND = 1.5
"""The view's side, over the largest wound's span."""
BACKDROP = (232, 236, 239)


@dataclass(frozen=True, eq=False)
class Shot:
    pixels: Pixels
    """The whole photo, at any size."""
    labels: LabelMap
    scale: Scale | None
    head_degrees: float = 0
    """Clockwise from the top of the photo."""


@dataclass(frozen=True, eq=False)
class View:
    """A square of VIEW_PIXELS."""

    pixels: Pixels
    edges: tuple[Floats, ...]
    """Of each wound, in the view's pixels."""
    pixels_per_cm: float | None
    """Unknown for a photo without a scale, which is shown whole and as taken."""


def at_same_scale(shots: Sequence[Shot]) -> list[View]:
    """Each view that has a scale is centred on its wounds, and all hold the largest of them."""
    edges = [[region.smooth_edge() for region in split_regions(shot.labels)] for shot in shots]
    planes = [_upright_plane(shot, own) for shot, own in zip(shots, edges, strict=True)]
    reaches = [
        float(np.abs(_mapped(edge, plane)).max())
        for own, plane in zip(edges, planes, strict=True)
        if plane is not None
        for edge in own
    ]
    pixels_per_cm = VIEW_PIXELS / max(LEAST_VIEW_CM, 2 * VIEW_PER_WOUND * max(reaches, default=0))
    views = []
    for shot, own, plane in zip(shots, edges, planes, strict=True):
        if plane is None:
            size = np.array(shot.labels.photo_size)
            centred, zoom = _shift(-size / 2), VIEW_PIXELS / size.max()
        else:
            centred, zoom = plane, pixels_per_cm
        to_view = _shift(np.full(2, VIEW_PIXELS / 2)) @ np.diag([zoom, zoom, 1]) @ centred
        outlines = tuple(_mapped(edge, to_view) for edge in own)
        views.append(View(_warped(shot, to_view), outlines, None if plane is None else zoom))
    return views


def _upright_plane(shot: Shot, edges: Sequence[Floats]) -> Floats | None:
    """From photo pixels to centimetres from the wounds' middle, with the head at the top."""
    if not shot.scale:
        return None
    # With no wound, the marker is the one place known to lie on the plane.
    points = np.vstack(edges) if edges else np.array(shot.scale.points)
    middle, angle = _middle(points), np.radians(shot.head_degrees)
    steps = np.array([(np.sin(angle), -np.cos(angle)), (np.cos(angle), np.sin(angle))])
    headward, rightward = shot.scale.to_cm(middle + steps) - shot.scale.to_cm(middle)
    down = -headward / np.linalg.norm(headward)
    right = np.array([down[1], -down[0]])
    # Four corners given the other way round mirror the plane, but must not mirror the wound.
    right *= np.sign(right @ rightward)
    plane = np.array([[*right, 0], [*down, 0], [0, 0, 1]]) @ np.array(shot.scale.homography)
    return np.asarray(_shift(-_middle(_mapped(points, plane))) @ plane)


def _warped(shot: Shot, to_view: Floats) -> Pixels:
    to_photo = np.diag([*np.divide(shot.labels.photo_size, shot.pixels.shape[1::-1]), 1])
    # OpenCV counts from a pixel's centre, and we count from its corner.
    matrix = _shift(np.full(2, -0.5)) @ to_view @ to_photo @ _shift(np.full(2, 0.5))
    size = (VIEW_PIXELS, VIEW_PIXELS)
    return np.asarray(
        cv2.warpPerspective(shot.pixels, matrix, size, borderValue=BACKDROP), np.uint8
    )


def _middle(points: Floats) -> Floats:
    return np.asarray((points.min(axis=0) + points.max(axis=0)) / 2)


def _shift(by: Floats) -> Floats:
    return np.array([[1, 0, by[0]], [0, 1, by[1]], [0, 0, 1]], np.float64)


def _mapped(points: Floats, matrix: Floats) -> Floats:
    return np.asarray(cv2.perspectiveTransform(points[None], matrix)[0], np.float64)
