"""What is wrong with a photo, as advice on taking it again."""

import cv2
import numpy as np

from woundtrack.core.assessment import Advice
from woundtrack.core.crop import crop_around
from woundtrack.core.geometry import Box, Floats, Pixels, Size
from woundtrack.core.labels import LabelMap
from woundtrack.core.marker import Marker
from woundtrack.core.measurement import Measurement
from woundtrack.core.outline import split_regions
from woundtrack.core.photo import Photo
from woundtrack.core.scale import Scale

# Photos are judged at this size, so that a better camera is not held to a stricter standard.
JUDGED_SIDE = 512
SURROUNDINGS = 0.3
MIN_SHARPNESS = 1.35
MIN_BRIGHTNESS = 75
GLARE_LEVEL = 240
MAX_GLARE_SHARE = 0.05
MAX_TILT_DEGREES = 35
MIN_MARKER_PIXELS_PER_CM = 22
MIN_MARKER_PIXELS = 50
MAX_MARKER_GAP_CM = 6
MAX_AREA_UNCERTAINTY = 0.06


def advise(
    photo: Photo,
    labels: LabelMap,
    measurement: Measurement,
    scale: Scale | None,
    marker: Marker | None,
) -> tuple[Advice, ...]:
    """`marker` is the one that gave the scale, if one did."""
    total = measurement.total
    subject = (
        crop_around(total.box, photo.size, SURROUNDINGS) if total else Box.covering(photo.size)
    )
    shrink = min(1, JUDGED_SIDE / max(photo.size))
    pixels = photo.view(Size(*(max(2, round(side * shrink)) for side in subject.size)), subject)
    # Dark skin or eschar can fill the subject, so only a photo that is dark all over is too dark.
    dark = (
        _brightness(pixels) < MIN_BRIGHTNESS and _brightness(photo.overview(128)) < MIN_BRIGHTNESS
    )
    faults = {
        Advice.BLUR: not dark and _sharpness(pixels) < MIN_SHARPNESS,
        Advice.DARK: dark,
        Advice.GLARE: total and _glare_share(pixels, labels.to_array(subject)) > MAX_GLARE_SHARE,
        Advice.CUT_BY_FRAME: total and total.cut_by_frame,
        Advice.UNDER_MARKER: total and total.under_marker,
        Advice.NO_MARKER: scale is None,
    }
    if scale:
        faults[Advice.STEEP_ANGLE] = (scale.tilt_degrees or 0) > MAX_TILT_DEGREES or (
            total and total.dimensions is None
        )
        faults[Advice.MARKER_SMALL] = _is_small(scale)
        faults[Advice.MARKER_FAR] = any(
            _is_far(region.edge, scale, marker) for region in split_regions(labels)
        )
    return tuple(advice for advice, found in faults.items() if found)


def _brightness(pixels: Pixels) -> float:
    red, green, blue = cv2.split(pixels)
    return float(np.percentile(np.maximum(np.maximum(red, green), blue), 95))


def _sharpness(pixels: Pixels) -> float:
    """How much blurring flattens the steepest edges: near 1 when they are blurred already."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32)

    def steepest(sigma: float) -> float:
        down, across = np.gradient(cv2.GaussianBlur(grey, (0, 0), sigma))
        return float(np.percentile(cv2.magnitude(down, across), 99))

    coarse = steepest(2.5)
    # Bare, even skin has no edge to judge by.
    return steepest(0.8) / coarse if coarse > 0.5 else np.inf


def _glare_share(pixels: Pixels, labels: np.ndarray) -> float:
    """Of the wound with its holes filled, since the model may leave glare out of it."""
    wound = cv2.resize(labels, pixels.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    edges, _ = cv2.findContours(wound, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if not edges:
        return 0
    cv2.drawContours(wound, edges, -1, 1, cv2.FILLED)
    white = cv2.inRange(pixels, np.full(3, GLARE_LEVEL), np.full(3, 255))
    return cv2.mean(white, wound)[0] / 255


def _is_small(scale: Scale) -> bool:
    points = np.array(scale.points)
    pixels, cm = (
        np.linalg.norm(np.diff(path, axis=0), axis=1).sum()
        for path in (points, scale.to_cm(points))
    )
    return bool(pixels < max(MIN_MARKER_PIXELS, MIN_MARKER_PIXELS_PER_CM * cm))


def _is_far(edge: Floats, scale: Scale, marker: Marker | None) -> bool:
    """In centimetres, or for how well the marker shows the perspective."""
    gaps = np.linalg.norm(scale.to_cm(edge)[:, None] - scale.to_cm(scale.points), axis=2)
    uncertainty = marker.area_uncertainty(tuple(edge.mean(axis=0))) if marker else 0
    return bool(gaps.min() > MAX_MARKER_GAP_CM or uncertainty > MAX_AREA_UNCERTAINTY)
