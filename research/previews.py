"""A scored photo, small enough to browse: its pixels, truth, prediction and error map."""

from dataclasses import dataclass
from enum import Enum
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from woundtrack.core.crop import crop_around
from woundtrack.core.errors import InputError
from woundtrack.core.geometry import Box, Pixels, Size
from woundtrack.core.labels import LabelMap, Tissue
from woundtrack.core.overlay import OPACITY, draw_overlay
from woundtrack.core.palette import Palette
from woundtrack.core.photo import Photo
from woundtrack.research.masks import SOME_TISSUE, UNKNOWN, Mask, resized, wound_of
from woundtrack.research.runs import PREVIEWS

LONGEST_SIDE = 1280
THUMBNAIL_SIDE = 200
UNKNOWN_COLOUR = (128, 128, 128)

_PADDING = 0.25
_ERROR_OPACITY = 0.7


class Verdict(Enum):
    """Of one pixel. The colours are Okabe and Ito's, which survive colour blindness."""

    RIGHT = "Right", (0, 158, 115)
    MISSED = "Missed", (86, 180, 233)
    EXTRA = "Not wound", (213, 94, 0)
    WRONG_TISSUE = "Wrong tissue", (240, 228, 66)

    def __init__(self, label: str, colour: tuple[int, int, int]) -> None:
        self.label, self.colour = label, colour


@dataclass(frozen=True, eq=False)
class Preview:
    pixels: Pixels
    truth: Mask
    predicted: Mask

    @classmethod
    def of(cls, photo: Photo, truth: Mask, predicted: Mask) -> "Preview":
        pixels = photo.overview(LONGEST_SIDE)
        size = Size(*pixels.shape[1::-1])
        return cls(pixels, resized(truth, size), resized(predicted, size))

    @classmethod
    def read(cls, run: Path, number: int) -> "Preview":
        try:
            with Image.open(_file(run, number, "jpg")) as photo:
                pixels = np.asarray(photo)
            with Image.open(_file(run, number, "png")) as labels:
                return cls(pixels, *map(np.asarray, labels.split()))
        except OSError as error:
            raise InputError(f"{run.name} has lost its previews. Score it again.") from error

    def write(self, run: Path, number: int) -> None:
        """With none of the photo's metadata."""
        (run / PREVIEWS).mkdir(exist_ok=True)
        Image.fromarray(self.pixels).save(_file(run, number, "jpg"), quality=88)
        labels = Image.fromarray(np.dstack([self.truth, self.predicted]))
        labels.save(_file(run, number, "png"), compress_level=3)
        small = self.cropped(close_up(self), THUMBNAIL_SIDE)
        Image.fromarray(small.error_map()).save(thumbnail_file(run, number), quality=80)

    @property
    def whole(self) -> Box:
        return Box.covering(Size(*self.truth.shape[::-1]))

    def cropped(self, box: Box, longest_side: int) -> "Preview":
        zoom = longest_side / max(box.size)
        size = box.size.scaled(zoom)
        smoothing = cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR
        pixels = cv2.resize(self.pixels[box.slices()], size, interpolation=smoothing)
        truth, predicted = (
            resized(one[box.slices()], size) for one in (self.truth, self.predicted)
        )
        return Preview(np.asarray(pixels, np.uint8), truth, predicted)

    def truth_overlay(self, palette: Palette) -> Pixels:
        """Wound of no named tissue is only outlined."""
        known = np.where(self.truth == UNKNOWN, np.uint8(0), self.truth)
        picture = draw_overlay(self.pixels, LabelMap.from_array(known), palette)
        kernel = np.ones((3, 3), np.uint8)
        untinted = (self.truth == SOME_TISSUE) & (cv2.erode(known, kernel) > 0)
        picture[untinted] = self.pixels[untinted]
        _tint(picture, self.truth == UNKNOWN, UNKNOWN_COLOUR, OPACITY)
        return picture

    def predicted_overlay(self, palette: Palette) -> Pixels:
        return draw_overlay(self.pixels, LabelMap.from_array(self.predicted), palette)

    def verdicts(self) -> dict[Verdict, np.ndarray]:
        found, named = self.predicted > 0, (self.truth > 0) & (self.truth <= max(Tissue))
        true = named | (self.truth == SOME_TISSUE)
        wrong = found & named & (self.predicted != self.truth)
        return {
            Verdict.RIGHT: found & true & ~wrong,
            Verdict.MISSED: true & ~found,
            Verdict.EXTRA: found & (self.truth == 0),
            Verdict.WRONG_TISSUE: wrong,
        }

    def error_map(self) -> Pixels:
        """Over the photo in grey, so that no colour of the wound reads as a verdict."""
        picture = np.array(Image.fromarray(self.pixels).convert("L").convert("RGB"))
        for verdict, where in self.verdicts().items():
            _tint(picture, where, verdict.colour, _ERROR_OPACITY)
        return picture


def close_up(*previews: Preview) -> Box:
    """Around all that is true or predicted in these, which are of one photo."""
    marked = [(one.predicted > 0) | wound_of(one.truth) for one in previews]
    box = LabelMap.from_array(np.any(marked, axis=0).view(np.uint8)).box
    whole = previews[0].whole
    return crop_around(box, whole.size, _PADDING) if box.area else whole


def thumbnail_file(run: Path, number: int) -> Path:
    return _file(run, number, "errors.jpg")


def _file(run: Path, number: int, ending: str) -> Path:
    return run / PREVIEWS / f"{number}.{ending}"


def _tint(picture: Pixels, where: np.ndarray, colour: tuple[int, ...], opacity: float) -> None:
    picture[where] = picture[where] * (1 - opacity) + np.multiply(colour, opacity)
