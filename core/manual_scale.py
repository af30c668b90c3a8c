"""A scale from points that a person gives."""

from collections.abc import Sequence

import numpy as np

from woundtrack.core.errors import InputError
from woundtrack.core.geometry import Floats, Point, Size
from woundtrack.core.marker_plane import UNIT_SQUARE, Estimate, View, movements, quarter_turn
from woundtrack.core.marker_pose import Pose, settle_pose
from woundtrack.core.scale import Scale

SHORTEST_SPAN_PX = 5
SHORTEST_CM, LONGEST_CM = 0.1, 200
SHARPEST_CORNER = np.sin(np.radians(15))
POINTING_ERROR = 0.0007
"""As a share of the photo's longer side, since people point at a photo that fits their screen."""
# Which sides are the width is settled when one reading is this many times likelier than the other.
CLEAR_ODDS = 5
NEARLY_SQUARE = 1.03


def scale_from_ruler(first: Point, second: Point, length_cm: float) -> Scale:
    """Two points cannot show a tilt, so this holds only for a camera that faces the wound."""
    _check_length(length_cm)
    points = _checked_points([first, second], 2)
    span = float(np.linalg.norm(points[1] - points[0]))
    if span < SHORTEST_SPAN_PX:
        raise InputError("The two points are too close together. Choose marks farther apart.")
    cm = length_cm / span
    homography = ((cm, 0.0, 0.0), (0.0, cm, 0.0), (0.0, 0.0, 1.0))
    return Scale("ruler", homography, tuple((x, y) for x, y in points.tolist()))


def scale_from_rectangle(
    corners: Sequence[Point],
    width_cm: float,
    height_cm: float,
    photo_size: Size,
    focal_px: float | None = None,
) -> Scale:
    """`corners` go round the rectangle either way, from any corner.

    Which sides are the width is worked out from what a camera could have seen.
    """
    _check_length(width_cm)
    _check_length(height_cm)
    points = _checked_points(corners, 4)
    _check_convex(points)
    worse, better = sorted(
        (
            _pose(points, sides, photo_size, focal_px)
            for sides in ((width_cm, height_cm), (height_cm, width_cm))
        ),
        key=lambda pose: pose.evidence,
    )
    if not better.possible:
        raise InputError("No photo shows a rectangle like that. Check the corners and the size.")
    oblong = max(width_cm, height_cm) > NEARLY_SQUARE * min(width_cm, height_cm)
    if oblong and better.evidence < CLEAR_ODDS * worse.evidence:
        raise InputError(
            f"The corners do not show which side is {width_cm:g} cm and which {height_cm:g} cm. "
            "Check them and the size, or retake the photo square on."
        )
    return better.scale("rectangle", points)


def _pose(points: Floats, sides: Point, photo_size: Size, focal_px: float | None) -> Pose:
    cm = UNIT_SQUARE * sides / 2
    view = View.through(cm, points)
    twice, directions = np.repeat(cm, 2, axis=0), np.tile(np.eye(2), (4, 1))
    error_cm = POINTING_ERROR * max(photo_size) / view.pixels_across(twice, directions)
    design = movements(twice, directions) / error_cm[:, None]
    covariance = np.linalg.inv(design.T @ design).astype(np.float64)
    return settle_pose(Estimate(view, covariance), photo_size, focal_px)


def _check_length(cm: float) -> None:
    if not SHORTEST_CM <= cm <= LONGEST_CM:
        raise InputError(f"A length must be from {SHORTEST_CM} to {LONGEST_CM} cm, not {cm:g}.")


def _checked_points(points: Sequence[Point], count: int) -> Floats:
    if len(points) != count or any(len(point) != 2 for point in points):
        raise InputError(f"Give {count} points, each with an x and a y.")
    array = np.array(points, dtype=np.float64)
    # Also false for NaN.
    if not (np.abs(array) < 1e6).all():
        raise InputError("Every point must be a position in the photo.")
    return array


def _check_convex(corners: Floats) -> None:
    sides = np.roll(corners, -1, axis=0) - corners
    lengths = np.linalg.norm(sides, axis=1, keepdims=True)
    if lengths.min() < SHORTEST_SPAN_PX:
        raise InputError("Two corners are too close together. Choose a larger rectangle.")
    directions = sides / lengths
    turns = (quarter_turn(directions) * np.roll(directions, -1, axis=0)).sum(axis=1)
    if not ((turns > SHARPEST_CORNER).all() or (turns < -SHARPEST_CORNER).all()):
        raise InputError("The points do not outline a rectangle. Give its corners in turn.")
