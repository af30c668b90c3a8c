"""Find the study's marker in an overview: blue, green, yellow and white squares of 1 cm."""

import cv2
import numpy as np

from woundtrack.core.geometry import Floats, Pixels
from woundtrack.core.marker_blobs import quadrilaterals
from woundtrack.core.marker_plane import UNIT_SQUARE, View, grid, quarter_turn

OUTLINE = UNIT_SQUARE
PATCH_MIDDLES = UNIT_SQUARE / 2

# Hue in degrees once the white patch is made white, and the least saturation and brightness.
# In order of hue: yellow, green, blue.
PATCH_COLOURS = ((34, 78, 0.2, 0.5), (72, 180, 0.18, 0.18), (180, 268, 0.2, 0.18))
LEAST_HUE_GAP = 14
# Any one patch that stands out from its surroundings leads to the rest. As OpenCV's HSV bounds.
SEED_COLOURS = (
    ((21, 90, 70), (36, 255, 255)),
    ((38, 60, 30), (88, 255, 255)),
    ((92, 100, 30), (135, 255, 255)),
)
STEEPEST_FORESHORTENING = 0.25
NARROWEST_PATCH_PX = 6


def find_squares(overview: Pixels) -> list[View]:
    hsv = cv2.cvtColor(overview, cv2.COLOR_RGB2HSV)
    found: list[View] = []
    for low, high in SEED_COLOURS:
        for corners in quadrilaterals(cv2.inRange(hsv, np.array(low), np.array(high))):
            if any(_holds(view, corners.mean(axis=0)) for view in found):
                continue
            # Any of the patch's corners may be the marker's centre.
            views = [View.without_perspective(PATCH_MIDDLES + at, corners) for at in PATCH_MIDDLES]
            found += [view for view in views if looks_like_square(overview, view, 0.2, 0.1)][:1]
    return [view for view in found if not _part_of_chart(overview, view)]


def looks_like_square(pixels: Pixels, view: View, reach_cm: float, unevenness: float) -> bool:
    """Whether the patches have the four colours, and are even to `reach_cm` from their middles."""
    samples = _patch_samples(pixels, view, reach_cm)
    colours = np.sort(samples, axis=1)[:, samples.shape[1] // 2]
    place = white_place(colours)
    white = colours[place]
    if white.min() < max(40, 0.45 * white.max()):
        return False
    balanced = (np.delete(colours, place, axis=0) / white).astype(np.float32)
    inks = sorted(cv2.cvtColor(balanced[None], cv2.COLOR_RGB2HSV)[0].tolist())
    for (hue, saturation, value), (low, high, pale, dark) in zip(inks, PATCH_COLOURS, strict=True):
        if not (low <= hue <= high and saturation >= pale and dark <= value <= 1.7):
            return False
    # A shadow may lie across a patch.
    shade = (samples.sum(axis=2) / colours.sum(axis=1, keepdims=True)).clip(0.75, 1.3)
    unshaded = samples - shade[..., None] * colours[:, None]
    straying = np.abs(unshaded).max(axis=2).mean(axis=1) / white.max()
    most, fewest = view.stretches
    return bool(
        straying.max() < unevenness
        and np.diff(inks, axis=0)[:, 0].min() >= LEAST_HUE_GAP
        and fewest > max(STEEPEST_FORESHORTENING * most, NARROWEST_PATCH_PX)
    )


def patch_colours(pixels: Pixels, view: View) -> Floats:
    """In the order of `PATCH_MIDDLES`."""
    return np.asarray(np.median(_patch_samples(pixels, view, 0.2), axis=1))


def white_place(colours: Floats) -> int:
    return int(colours.min(axis=1).argmax())


def border_cm(pixels: Pixels, view: View) -> float:
    """How far a white or black border reaches. A white sheet has no end, and so is not a border."""
    colours = patch_colours(pixels, view)
    white = colours[white_place(colours)]
    step = 0.02
    reaches = np.arange(0, 1.3, step)
    side = grid(np.linspace(-0.9, 0.9, 12), 1 + reaches)
    rings = view.sample(pixels, np.concatenate(_four_turns(side), axis=1)) / white
    is_white, is_black = np.abs(rings - 1).max(axis=2) < 0.15, rings.max(axis=2) < 0.35
    typical = np.median(rings, axis=1)
    span = max(2, round(2.5 / view.pixels_per_cm / step))
    jumps = np.abs(typical[span:] - typical[:-span]).max(axis=1)
    neutral = (is_white | is_black).mean(axis=1) > 0.7
    border = 0.0
    for ring in range(1, len(jumps) - 1):
        reach = reaches[ring] + span * step / 2
        if jumps[ring] > 0.07 and jumps[ring] == jumps[max(0, ring - span) : ring + span].max():
            # Blur leaves a thin border without its own colour.
            if reach > 0.15 and not neutral[max(0, ring - span) : ring + 1].any():
                break
            border = float(reach)
    return border


def _patch_samples(pixels: Pixels, view: View, reach_cm: float) -> Floats:
    steps = np.linspace(-reach_cm, reach_cm, 5)
    return view.sample(pixels, PATCH_MIDDLES[:, None] + grid(steps, steps).reshape(-1, 2))


def _four_turns(cm: Floats) -> list[Floats]:
    return [cm, quarter_turn(cm), -cm, -quarter_turn(cm)]


def _holds(view: View, point: Floats) -> bool:
    outline = view.to_pixels(OUTLINE).astype(np.float32)
    return cv2.pointPolygonTest(outline, point.tolist(), measureDist=False) > 0


def _part_of_chart(pixels: Pixels, view: View) -> bool:
    """Whether the grid goes on past a side: two more even patches, unlike all beside them."""
    steps = np.linspace(-0.2, 0.2, 3)
    middles = np.array([(x, -1.5) for x in (-1.5, -0.5, 0.5, 1.5)])
    row = middles[:, None] + grid(steps, steps).reshape(-1, 2)
    samples = view.sample(pixels, np.array(_four_turns(row)))
    unevenness = np.ptp(samples, axis=2).max(axis=2)
    steps_between = np.abs(np.diff(samples.mean(axis=2), axis=1)).max(axis=2)
    distinct = steps_between > 15 + 2 * np.maximum(unevenness[:, 1:], unevenness[:, :-1])
    return bool(distinct.all(axis=1).any() or distinct.sum() >= 5)
