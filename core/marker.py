"""Find a marker in a photo, and from it the scale.

Markers are looked for in a small overview. Only a convincing one is looked at closely.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from woundtrack.core import marker_card, marker_square
from woundtrack.core.colour_cast import Gain, measure_gain
from woundtrack.core.geometry import Box, Floats, Pixels, Point, Polygon, Size
from woundtrack.core.marker_plane import UNIT_SQUARE, Estimate, View
from woundtrack.core.marker_pose import settle_pose
from woundtrack.core.marker_square_fit import fit_square
from woundtrack.core.photo import Photo
from woundtrack.core.scale import Scale, ScaleMethod

OVERVIEW_SIDES = (780, 1024)
"""The least and the most, along the longer side."""
FINEST_PIXELS_PER_CM = 100
"""A sharper view is averaged down, which loses nothing of where its edges lie."""
CARD_SURROUNDINGS_CM, SQUARE_SURROUNDINGS_CM = 0.5, 1.4
FOOTPRINT_MARGIN_CM = 0.05
"""Covers a blurred rim and a careless cut."""
MOST_OF_A_KIND = 4


@dataclass(frozen=True)
class Marker:
    scale: Scale
    pixels_per_cm: float
    colour_gain: Gain | None
    """Only the card gives one, since only its neutral patches are of our own printing."""
    perspective_covariance: tuple[tuple[float, ...], ...]

    def area_uncertainty(self, point: Point) -> float:
        """The standard error that perspective gives an area at this photo pixel, as a share."""
        offset = self.scale.to_cm(point)
        # Area goes with the cube of depth.
        return 3 * float(np.sqrt(offset @ np.array(self.perspective_covariance) @ offset))


@dataclass(frozen=True)
class Markers:
    best: Marker | None
    """A card before a square, and then the one that shows largest."""
    footprints: tuple[Polygon, ...]
    """Of every marker, even one too hidden or creased to measure with. None of these is wound."""


def find_markers(photo: Photo) -> Markers:
    overview = _overview(photo)
    zoom = np.divide(photo.size, overview.shape[1::-1])
    cards, half_hidden = marker_card.find_cards(overview)
    squares = marker_square.find_squares(overview)
    seen = [
        read(photo, view.moved(zoom=zoom))
        for read, views in ((_card, cards), (_half_hidden_card, half_hidden), (_square, squares))
        for view in views[:MOST_OF_A_KIND]
    ]
    best = max(
        (one.best for one in seen if one.best),
        key=lambda marker: (marker.scale.method == "card", marker.pixels_per_cm),
        default=None,
    )
    return Markers(best, tuple(footprint for one in seen for footprint in one.footprints))


def _overview(photo: Photo) -> Pixels:
    """Halvings of a photo come almost free, where any other size costs more than the search."""
    least, most = OVERVIEW_SIDES
    side = max(photo.size)
    while side >= 2 * least:
        side //= 2
    pixels = photo.overview(side)
    if side <= most:
        return pixels
    height, width = (max(1, round(length * most / side)) for length in pixels.shape[:2])
    return np.asarray(cv2.resize(pixels, (width, height)), dtype=np.uint8)


@dataclass(frozen=True, eq=False)
class _CloseUp:
    pixels: Pixels
    view: View
    """The marker in these pixels, roughly."""
    origin: Floats
    shrink: int

    @classmethod
    def of(cls, photo: Photo, view: View, outline: Floats, margin_cm: float) -> "_CloseUp":
        around = Box.around(view.to_pixels(_grown(outline, margin_cm)))
        box = around.intersection(Box.covering(photo.size))
        shrink = min(int(np.ceil(view.pixels_per_cm / FINEST_PIXELS_PER_CM)), *box.size)
        size = Size(*(side // shrink for side in box.size))
        right, bottom = box.left + size.width * shrink, box.top + size.height * shrink
        pixels = photo.view(size, Box(box.left, box.top, right, bottom))
        origin = np.array([box.left, box.top], dtype=np.float64)
        return cls(pixels, view.moved(-origin / shrink, 1 / shrink), origin, shrink)

    def in_photo(self, view: View) -> View:
        return view.moved(self.origin, self.shrink)


def _card(photo: Photo, rough: View) -> Markers:
    outline = marker_card.OUTLINE
    close = _CloseUp.of(photo, rough, outline, CARD_SURROUNDINGS_CM)
    estimate = marker_card.fit_card(close.pixels, close.view)
    if estimate is None:
        return Markers(None, (_footprint(rough, outline),))
    gain = measure_gain(close.pixels, estimate.view)
    return _measured(photo, close, estimate, "card", outline, 0, gain)


def _half_hidden_card(photo: Photo, rough: View) -> Markers:
    close = _CloseUp.of(photo, rough, marker_card.OUTLINE, CARD_SURROUNDINGS_CM)
    view = close.in_photo(marker_card.fit_lone_code(close.pixels, close.view))
    return Markers(None, (_footprint(view, marker_card.OUTLINE),))


def _square(photo: Photo, rough: View) -> Markers:
    outline = marker_square.OUTLINE
    close = _CloseUp.of(photo, rough, outline, SQUARE_SURROUNDINGS_CM)
    fit = fit_square(close.pixels, close.view)
    if fit is None:
        # With no fit to bear it out, only patches as even as print are kept out of the wound.
        printed = marker_square.looks_like_square(close.pixels, close.view, 0.25, 0.03)
        return Markers(None, (_footprint(rough, outline),) if printed else ())
    estimate, border = fit
    return _measured(photo, close, estimate, "square", outline, border, None)


def _measured(
    photo: Photo,
    close: _CloseUp,
    estimate: Estimate,
    method: ScaleMethod,
    outline: Floats,
    border_cm: float,
    gain: Gain | None,
) -> Markers:
    seen = close.in_photo(estimate.view)
    pose = settle_pose(Estimate(seen, estimate.covariance), photo.size, photo.focal_px)
    footprint = _footprint(seen, _grown(outline, border_cm))
    marker = Marker(
        replace(pose.scale(method, seen.to_pixels(outline)), footprint=footprint),
        seen.pixels_per_cm,
        gain,
        tuple(map(tuple, pose.perspective_covariance.tolist())),
    )
    return Markers(marker if pose.possible else None, (footprint,))


def _footprint(view: View, outline: Floats) -> Polygon:
    corners = view.to_pixels(_grown(outline, FOOTPRINT_MARGIN_CM))
    return tuple((x, y) for x, y in corners.tolist())


def _grown(outline: Floats, margin_cm: float) -> Floats:
    return outline + margin_cm * UNIT_SQUARE
