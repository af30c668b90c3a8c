"""Every figure about a wound, from its labels and the scale. Nothing else computes them."""

from dataclasses import dataclass

import cv2
import numpy as np

from woundtrack.core.geometry import Box, Floats
from woundtrack.core.labels import LabelMap, Tissue
from woundtrack.core.outline import Region, split_regions
from woundtrack.core.proportions import ByTissue, Shares
from woundtrack.core.scale import Scale

# A wound is cut by the frame when it comes this close, as a share of the photo's longer side.
FRAME_MARGIN = 0.002
# A marker lies on a wound when this much of the wound's edge runs this close along it.
MARKER_CONTACT_CM, MARKER_REACH_CM = 0.5, 0.06
# Parts this close are one wound with a bridge of skin, and a ruler would go across both.
SKIN_BRIDGE_CM = 1.0


@dataclass(frozen=True)
class Dimensions:
    """True sizes, in the plane of the scale."""

    tissue_cm2: ByTissue
    perimeter_cm: float
    length_cm: float
    """Head to toe."""
    width_cm: float
    """Across the body."""
    longest_axis_cm: float
    longest_axis_width_cm: float
    """At right angles to the longest axis."""

    @property
    def area_cm2(self) -> float:
        return self.tissue_cm2.total


@dataclass(frozen=True)
class Figures:
    """Of one wound, or of several together."""

    box: Box
    pixels: ByTissue
    dimensions: Dimensions | None
    """Unknown without a scale."""
    cut_by_frame: bool
    under_marker: bool = False

    @property
    def at_least(self) -> bool:
        """Some of the wound may be out of sight, so every size is a lower bound."""
        return self.cut_by_frame or self.under_marker

    @property
    def shares(self) -> Shares:
        return Shares.of(self.pixels)

    @property
    def area_cm2(self) -> float | None:
        return self.dimensions.area_cm2 if self.dimensions else None


@dataclass(frozen=True)
class Measurement:
    total: Figures | None
    """Amounts add up, and lengths are the largest wound's, across any skin bridge."""
    wounds: tuple[Figures, ...]
    """In the order of `split_regions`."""


def measure(labels: LabelMap, scale: Scale | None, head_degrees: float = 0) -> Measurement:
    """`head_degrees` is where the head lies, clockwise from the top of the photo."""
    regions = split_regions(labels)
    if not regions:
        return Measurement(None, ())
    if scale and not _lies_on_plane(regions, scale):
        scale = None
    amounts = [_Amounts.of(region, scale) for region in regions]
    wounds = tuple(_figures([one], scale, head_degrees) for one in amounts)
    return Measurement(_figures(amounts, scale, head_degrees), wounds)


@dataclass(frozen=True, eq=False)
class _Amounts:
    """What adds up over wounds, and the corners that their lengths span."""

    pixels: Floats
    cm2: Floats
    perimeter_cm: float
    corners: Floats
    cut_by_frame: bool
    under_marker: bool

    @classmethod
    def of(cls, region: Region, scale: Scale | None) -> "_Amounts":
        labels = region.labels
        tissue, left, right, top = _runs(labels)
        bins = len(Tissue) + 1
        pixels = np.bincount(tissue, right - left, bins)[1:].astype(np.float64)
        cm2, perimeter, hidden = np.zeros(len(Tissue)), 0.0, False
        if scale:
            # A run of pixels maps to a quadrilateral, so the sum is exact under perspective.
            rising = scale.to_cm(np.c_[right, top]) - scale.to_cm(np.c_[left, top + 1])
            falling = scale.to_cm(np.c_[right, top + 1]) - scale.to_cm(np.c_[left, top])
            areas = np.abs(rising[:, 0] * falling[:, 1] - rising[:, 1] * falling[:, 0]) / 2
            cm2 = np.bincount(tissue, areas, bins)[1:].astype(np.float64)
            edge = scale.to_cm(region.smooth_edge())
            steps = np.linalg.norm(edge - np.roll(edge, 1, axis=0), axis=1)
            # The edge runs through pixel centres, half a pixel inside the wound.
            perimeter = float(steps.sum() + np.pi * np.sqrt(cm2.sum() / pixels.sum()))
            if scale.footprint:
                # The true edge is half a pixel out, and where the marker was cut out is no finer.
                reach_cm = MARKER_REACH_CM + 2 * np.sqrt(cm2.sum() / pixels.sum())
                touching = np.abs(_distances(scale.to_cm(scale.footprint), edge)) < reach_cm
                hidden = bool(steps[touching].sum() > MARKER_CONTACT_CM)
        margin = int(FRAME_MARGIN * max(labels.photo_size)) + 1
        reach = labels.box.padded(margin)
        cut = reach.intersection(Box.covering(labels.photo_size)) != reach
        return cls(pixels, cm2, perimeter, region.corners(), cut, hidden)


def _runs(labels: LabelMap) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each row's stretches of one tissue: the tissue, and left, right and top in the photo."""
    rows = np.pad(labels.values, ((0, 0), (1, 1)))
    flat = rows.ravel()
    changes = np.flatnonzero(flat[1:] != flat[:-1]) + 1
    starts, lengths = changes[:-1], np.diff(changes)
    in_wound = flat[starts] > 0
    starts, lengths = starts[in_wound], lengths[in_wound]
    row, column = np.divmod(starts, rows.shape[1])
    left = column - 1 + labels.box.left
    return flat[starts], left, left + lengths, row + labels.box.top


def _lies_on_plane(regions: list[Region], scale: Scale) -> bool:
    """False when a wound reaches past the plane's horizon, where no size exists."""
    points = np.vstack([scale.points, *(region.edge for region in regions)])
    *slope, offset = scale.homography[2]
    depth = points @ slope + offset
    return bool((depth > 0).all() or (depth < 0).all())


def _figures(wounds: list[_Amounts], scale: Scale | None, head_degrees: float) -> Figures:
    corners = np.vstack([wound.corners for wound in wounds])
    pixels = ByTissue(*(int(n) for n in np.sum([wound.pixels for wound in wounds], axis=0)))
    dimensions = None
    if scale:
        largest, *others = (scale.to_cm(wound.corners) for wound in wounds)
        bridged = [part for part in others if _distances(largest, part).min() < SKIN_BRIDGE_CM]
        hull = _hull(np.vstack([largest, *bridged]))
        centre = (wounds[0].corners.min(axis=0) + wounds[0].corners.max(axis=0)) / 2
        angle = np.radians(head_degrees)
        headward = scale.to_cm(centre + np.array([np.sin(angle), -np.cos(angle)]))
        chords = (hull[:, None] - hull[None]).reshape(-1, 2)
        longest = chords[np.argmax(np.square(chords).sum(axis=1))]
        dimensions = Dimensions(
            ByTissue(*np.sum([wound.cm2 for wound in wounds], axis=0).tolist()),
            sum(wound.perimeter_cm for wound in wounds),
            *_spans(hull, headward - scale.to_cm(centre)),
            *_spans(hull, longest),
        )
    cut = any(wound.cut_by_frame for wound in wounds)
    hidden = any(wound.under_marker for wound in wounds)
    return Figures(Box.around(corners), pixels, dimensions, cut, hidden)


def _hull(points: Floats) -> np.ndarray:
    return cv2.convexHull(points.astype(np.float32)).reshape(-1, 2)


def _distances(shape: Floats, points: Floats) -> Floats:
    """From the nearest side of the convex hull of `shape`, and negative inside it."""
    hull = _hull(shape)
    sides = np.roll(hull, -1, axis=0) - hull
    outward = sides[:, ::-1] * (1, -1) / np.linalg.norm(sides, axis=1, keepdims=True)
    return np.asarray((points @ outward.T - (hull * outward).sum(axis=1)).max(axis=1))


def _spans(points: np.ndarray, direction: np.ndarray) -> tuple[float, float]:
    """How far the points reach along a direction, and across it."""
    x, y = direction / np.linalg.norm(direction)
    along, across = np.ptp(points @ np.array([[x, -y], [y, x]]), axis=0)
    return float(along), float(across)
