"""Labels drawn over a photo."""

from collections.abc import Sequence

import cv2
import numpy as np

from woundtrack.core.geometry import Box, Pixels, Size
from woundtrack.core.labels import LabelMap, Tissue
from woundtrack.core.palette import Palette
from woundtrack.core.scale import Scale

OPACITY = 0.5
WHITE, BLACK, MARKER_COLOUR = (255, 255, 255), (0, 0, 0), (0, 200, 180)


def draw_overlay(
    pixels: Pixels,
    labels: LabelMap,
    palette: Palette = Palette.CLINICAL,
    *,
    box: Box | None = None,
    scale: Scale | None = None,
    numbered: Sequence[Box] = (),
) -> Pixels:
    """`pixels` shows `box`, or the whole photo, at any size. `numbered` are the wounds' boxes."""
    box = box or Box.covering(labels.photo_size)
    size = Size(*pixels.shape[1::-1])
    zoom = np.divide(size, box.size)
    line = max(1, round(max(size) / 700))
    picture = pixels.copy()

    shown = labels.to_array(box)
    if size != box.size:
        shown = np.asarray(cv2.resize(shown, size, interpolation=cv2.INTER_NEAREST_EXACT), np.uint8)
    _tint(picture, LabelMap.from_array(shown), palette, line)
    if scale:
        corners = ((np.array(scale.points) - box[:2]) * zoom).astype(np.int32)
        cv2.polylines(picture, [corners], True, MARKER_COLOUR, 2 * line, cv2.LINE_AA)
    if len(numbered) > 1:
        for number, wound in enumerate(numbered, start=1):
            _write(picture, str(number), (np.array(wound[:2]) - box[:2]) * zoom, max(size) // 32)
    return picture


def _tint(picture: Pixels, labels: LabelMap, palette: Palette, line: int) -> None:
    if not labels.box.area:
        return
    colours = np.zeros((256, 1, 3), np.uint8)
    colours[list(Tissue), 0] = [palette.rgb(tissue) for tissue in Tissue]
    wounds = picture[labels.box.slices()]
    tints = cv2.applyColorMap(labels.values, colours)
    cv2.copyTo(cv2.addWeighted(wounds, 1 - OPACITY, tints, OPACITY, 0), labels.values, wounds)
    edges, _ = cv2.findContours(
        labels.values, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE, offset=labels.box[:2]
    )
    # A red tint alone would vanish on red skin.
    cv2.drawContours(picture, edges, -1, WHITE, line, cv2.LINE_AA)


def _write(picture: Pixels, text: str, corner: np.ndarray, height: int) -> None:
    radius = max(8, height * 2 // 3)
    x, y = np.maximum(corner - radius // 2, radius).astype(int).tolist()
    cv2.circle(picture, (x, y), radius, WHITE, cv2.FILLED, cv2.LINE_AA)
    font = cv2.FONT_HERSHEY_SIMPLEX
    font_scale = cv2.getFontScaleFromHeight(font, radius * 3 // 2)
    (width, _), _ = cv2.getTextSize(text, font, font_scale, 1)
    origin = x - width // 2, y + radius // 2
    cv2.putText(picture, text, origin, font, font_scale, BLACK, max(1, radius // 8), cv2.LINE_AA)
