"""A wound with a margin of skin, and nothing else of its photo."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from woundtrack.core.colour_cast import correct_colour
from woundtrack.core.crop import group_neighbours
from woundtrack.core.geometry import Box, Pixels, Polygon, Size
from woundtrack.core.labels import LabelMap
from woundtrack.core.marker import find_markers
from woundtrack.core.outline import split_regions
from woundtrack.core.photo import Photo
from woundtrack.core.scale import Scale
from woundtrack.records.inputs import Correction
from woundtrack.research.masks import UNKNOWN, Mask, resized

LONGEST_SIDE = 768
MARGIN_OF_WOUND, LEAST_MARGIN_OF_PHOTO, MOST_MARGIN_CM = 0.3, 0.02, 2
LEAST_MARGIN_PIXELS = 8
# Shares of the margin. The rim is too narrow to write in, and shows where the wound ends.
RIM, STROKE = 0.1, 0.2
# Beside the margin's usual colour: paper is greyer, and labels and bands have another hue.
LEAST_SATURATION, SKIN_HUE_DEGREES = 0.5, (-60, 30)
# In lightness out of 100. Ink gives away paper of any colour.
PAPER_LIGHTNESS, INK_CONTRAST = 60, 35

Area = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Crop:
    pixels: Pixels
    labels: Mask
    """`UNKNOWN` where it is painted over, or may show a wound that is not outlined."""
    edited: bool


def wound_crops(
    photo: Photo, confirmed: Correction, proposed: LabelMap, set_aside: Sequence[LabelMap]
) -> Iterator[Crop]:
    markers = find_markers(photo)
    # A crop loses the card, so it gets the colours that the networks were shown.
    gain = markers.best.colour_gain if markers.best else None
    boxes = [region.labels.box for region in split_regions(confirmed.labels)]
    for wound in group_neighbours(boxes, photo.size):
        margin = _margin(wound, photo.size, confirmed.scale)
        box = wound.padded(margin).intersection(Box.covering(photo.size))
        labels = confirmed.labels.to_array(box)
        doubtful = np.zeros_like(labels)
        for region in set_aside:
            doubtful |= region.to_array(box)
        edited = bool(((labels != proposed.to_array(box)) & ((doubtful == 0) | (labels > 0))).any())

        zoom = min(1, LONGEST_SIDE / max(box.size))
        size = box.size.scaled(zoom)
        labels, reach = resized(labels, size), margin * zoom
        pixels = correct_colour(photo.view(size, box), gain)
        cards = _covered(markers.footprints, box, zoom, size)
        hidden = _to_hide(pixels, labels > 0, cards, reach)
        unknown = hidden | _grown(resized(doubtful, size) > 0, RIM * reach)
        labels[unknown & (labels == 0)] = UNKNOWN
        yield Crop(_painted_over(pixels, hidden, labels == 0, reach), labels, edited)


def _margin(wound: Box, photo_size: Size, scale: Scale | None) -> int:
    margin = max(MARGIN_OF_WOUND * max(wound.size), LEAST_MARGIN_OF_PHOTO * max(photo_size))
    if scale:
        middle = np.add(wound[:2], wound[2:]) / 2
        steps = scale.to_cm(middle + np.eye(2)) - scale.to_cm(middle)
        margin = min(margin, MOST_MARGIN_CM / np.linalg.norm(steps, axis=1).max())
    return max(round(margin), LEAST_MARGIN_PIXELS)


def _covered(footprints: Sequence[Polygon], box: Box, zoom: float, size: Size) -> Area:
    covered = np.zeros(size[::-1], np.uint8)
    for footprint in footprints:
        cv2.fillPoly(covered, [(np.subtract(footprint, box[:2]) * zoom).astype(np.int32)], 1)
    return covered > 0


def _to_hide(pixels: Pixels, wound: Area, cards: Area, margin: float) -> Area:
    """The corners beyond the margin, and whatever within it could be written on."""
    near = _grown(wound, margin)
    if not (around := near & ~wound & ~cards).any():
        return ~wound
    stroke = STROKE * margin
    rim = _grown(wound, RIM * margin)
    lab = cv2.cvtColor(pixels.astype(np.float32) / 255, cv2.COLOR_RGB2LAB)
    # Growing and shrinking takes in the writing on a label, and leaves out glints on skin.
    foreign = _shrunk(_grown(_unlike(lab, around) & ~wound, stroke / 4), stroke / 2)
    foreign |= cards | (_ink(lab[..., 0], stroke) & ~rim)
    foreign = _shrunk(_grown(foreign, 2 * stroke), 1.5 * stroke)
    shown = near & (rim | ~foreign) & (wound | ~cards)
    _, islands = cv2.connectedComponents(shown.view(np.uint8))
    return ~np.isin(islands, np.unique(islands[wound]))


def _ink(lightness: np.ndarray, stroke: float) -> Area:
    nib = np.ones((round(stroke / 2) * 2 + 3,) * 2, np.uint8)
    paper = cv2.morphologyEx(lightness, cv2.MORPH_CLOSE, nib)
    return np.asarray((paper > PAPER_LIGHTNESS) & (paper - lightness > INK_CONTRAST))


def _unlike(lab: np.ndarray, skin: Area) -> Area:
    colour = (lab[..., 1] + 1j * lab[..., 2]) / (lab[..., 0] + 16)
    usual = complex(np.median(colour[skin].real), np.median(colour[skin].imag))
    turn = np.angle(colour * usual.conjugate(), deg=True)
    greyer = np.abs(colour) < LEAST_SATURATION * abs(usual)
    return np.asarray(greyer | (turn < SKIN_HUE_DEGREES[0]) | (turn > SKIN_HUE_DEGREES[1]))


def _painted_over(pixels: Pixels, hidden: Area, skin: Area, margin: float) -> Pixels:
    """In the colour of the skin nearby, so that nothing of what was there can be recovered."""
    weight = skin.astype(np.float32)[..., None]
    usual = np.median(pixels[skin], axis=0) if skin.any() else np.full(3, 128)
    layers: np.ndarray = np.dstack([pixels * weight, weight])
    for _ in range(3):
        layers = cv2.blur(layers, (round(margin / 4) * 2 + 1,) * 2)
    paint = (layers[..., :3] + 0.01 * usual) / (layers[..., 3:] + 0.01)
    return np.where(hidden[..., None], paint.round().clip(0, 255).astype(np.uint8), pixels)


def _grown(area: Area, distance: float) -> Area:
    away = cv2.distanceTransform((~area).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)
    return np.asarray(away <= distance)


def _shrunk(area: Area, distance: float) -> Area:
    return ~_grown(~area, distance)
