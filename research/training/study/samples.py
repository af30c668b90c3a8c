"""What the study's networks are shown: whole photos with markers, and crops around wounds."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from woundtrack.core.crop import crop_around, group_neighbours
from woundtrack.core.geometry import Box, Pixels, Size
from woundtrack.core.labels import LabelMap, Tissue
from woundtrack.core.marker import find_markers
from woundtrack.core.outline import split_regions
from woundtrack.core.photo import Photo
from woundtrack.research.datasets import Case
from woundtrack.research.masks import SOME_TISSUE, UNKNOWN, resized, wound_of
from woundtrack.research.training.augment import degrade, relight
from woundtrack.research.training.loop import Example
from woundtrack.research.training.study.boxes import MARKER, WOUND, boxes_of
from woundtrack.research.training.study.recipe import CROP_PADDING, Task
from woundtrack.research.training.views import View, cut, paste
from woundtrack.synthetic.variety import draw_square

KEPT_SIDE = 512
# How far each edge of a crop may stray, as a share of it. Detected boxes stray too.
JITTER = 0.15
MARKER_CHANCE = 0.7
MARKER_SHARES = (0.07, 0.25)


@dataclass(frozen=True, eq=False)
class Sample:
    """`frame` is what the pipeline would show the network. The rest is room for it to stray."""

    task: Task
    pixels: Pixels
    labels: NDArray[np.uint8]
    frame: Box

    def plain(self, side: int, rng: Generator) -> Example:
        view = self._square(self.frame)
        pixels = cv2.resize(view.pixels, (side, side), interpolation=_shrinking(view, side))
        labels = resized(_labels(view), Size(side, side))
        view = self._marked(View.of(np.asarray(pixels, np.uint8), labels), rng)
        return self._example(view.pixels, view)

    def augmented(self, side: int, rng: Generator) -> Example:
        strays = rng.uniform(-JITTER, JITTER, 4) * np.tile(self.frame.size, 2)
        frame = Box(*(np.add(self.frame, strays.astype(int)).tolist()))
        view = self._square(frame.intersection(Box.covering(Size(*self.labels.shape[::-1]))))
        span = len(view.pixels)
        view = self._marked(cut(view, np.full(2, span / 2), span, side, rng), rng)
        return self._example(degrade(relight(view.pixels, rng), rng), view)

    def _square(self, frame: Box) -> View:
        """Padded with black, as the exported graph does it."""
        room = [(0, max(frame.size) - length) for length in frame.size[::-1]]
        labels = np.pad(self.labels[frame.slices()], room, constant_values=UNKNOWN)
        return View.of(np.pad(self.pixels[frame.slices()], [*room, (0, 0)]), labels)

    def _marked(self, view: View, rng: Generator) -> View:
        if self.task != "boxes" or rng.random() > MARKER_CHANCE:
            return view
        return paste(view, draw_square(rng), MARKER_SHARES, rng, MARKER)

    def _example(self, pixels: Pixels, view: View) -> Example:
        labels = _labels(view)
        return {"pixels": pixels, "target": boxes_of(labels) if self.task == "boxes" else labels}


def samples_of(case: Case, task: Task) -> list[Sample]:
    """The whole photo, or a crop for each group of wounds that has something to teach."""
    photo = case.photo()
    truth = case.truth(photo.size)
    in_wound = wound_of(truth).astype(np.uint8)
    labels = truth.copy()
    if task == "tissue":
        labels[truth == Tissue.OTHER], labels[truth == SOME_TISSUE] = 0, UNKNOWN
    else:
        labels[in_wound > 0] = WOUND
    if task == "boxes":
        for footprint in find_markers(photo).footprints:
            cv2.fillPoly(labels, [np.array(footprint, np.int32)], MARKER)
        return [_sample(task, photo, labels, Box.covering(photo.size))]
    wounds = [region.labels.box for region in split_regions(LabelMap.from_array(in_wound))]
    return [
        _sample(task, photo, labels, crop_around(wound, photo.size, CROP_PADDING))
        for wound in group_neighbours(wounds, photo.size)
        if (in_wound[wound.slices()] & (labels[wound.slices()] != UNKNOWN)).any()
    ]


def _sample(task: Task, photo: Photo, labels: NDArray[np.uint8], frame: Box) -> Sample:
    kept = frame.padded(round(JITTER * max(frame.size))).intersection(Box.covering(photo.size))
    size = kept.size.scaled(min(1, KEPT_SIDE / max(kept.size)))
    corners = (np.reshape(frame, (2, 2)) - kept[:2]) * np.divide(size, kept.size)
    frame = Box.around(corners).intersection(Box.covering(size))
    return Sample(task, photo.view(size, kept), resized(labels[kept.slices()], size), frame)


def _shrinking(view: View, side: int) -> int:
    return cv2.INTER_AREA if len(view.pixels) > side else cv2.INTER_CUBIC


def _labels(view: View) -> NDArray[np.uint8]:
    """The label that has most of each pixel. A label here is its plane's number."""
    labels = np.full(view.planes.shape[:2], UNKNOWN, np.uint8)
    for label in (0, *Tissue):
        labels[view.planes[..., label] > 127] = label
    return labels
