"""A close look at each candidate: the open wound, its tissues, and the two intersected."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import cv2
import numpy as np
from numpy.typing import NDArray

from woundtrack.core.crop import crop_around, group_neighbours
from woundtrack.core.detection import Detection
from woundtrack.core.geometry import Box, Size
from woundtrack.core.labels import LabelMap
from woundtrack.core.logits import CERTAINLY_NOT, LogitMap
from woundtrack.core.outline import split_regions
from woundtrack.core.subject import Subject
from woundtrack.models.model_set import Logits, ModelSet

# The wide look knows the surroundings and the close one the edge. This is the wide one's say.
DETECTION_WEIGHT = 0.3
# A patch counts as a wound when some of it is this certain, and it is no mere speck.
PEAK_LOGIT = 1.5
MIN_PATCH_SHARE = 0.0005
MAX_WIDENINGS = 3
LEVELS_PER_LOGIT = 16


@dataclass(frozen=True, eq=False)
class Look:
    """What the networks made of one crop."""

    wound: LogitMap
    tissue: Logits
    opinions: tuple[Logits, Logits]
    """The wide and the close look's wound logits, before they were weighed into `wound`."""

    @property
    def box(self) -> Box:
        return self.wound.box

    def outline(self) -> NDArray[np.uint8]:
        """1 in the wound, for each photo pixel of the crop."""
        # Bytes resize several times quicker than floats, and the edge is as smooth.
        levels = np.clip(np.floor(self.wound.values * LEVELS_PER_LOGIT) + 128, 0, 255)
        enlarged = cv2.resize(levels.astype(np.uint8), self.box.size)
        return np.asarray(enlarged >= 128).view(np.uint8)

    def tissues(self) -> NDArray[np.uint8]:
        """The likeliest tissue for each photo pixel of the crop, wound or not."""
        rows, columns = self.wound.values.shape
        size = min(self.box.size, Size(2 * columns, 2 * rows))
        logits = cv2.resize(np.ascontiguousarray(self.tissue.transpose(1, 2, 0)), size)
        likeliest = logits.argmax(axis=2).astype(np.uint8) + 1
        enlarged = cv2.resize(likeliest, self.box.size, interpolation=cv2.INTER_NEAREST_EXACT)
        return np.asarray(enlarged, np.uint8)


@dataclass(frozen=True)
class Segmenter:
    subject: Subject
    models: ModelSet

    def confirm(self, detection: Detection) -> list[Look]:
        """The looks that found a wound."""
        looks = [self._confirm(candidate, detection) for candidate in detection.boxes]
        return [look for look in looks if (look.wound.values > 0).any()]

    def label(self, looks: Sequence[Look], outline: LabelMap | None = None) -> LabelMap:
        """Tissue inside the networks' outline, or inside one that is given."""
        if not looks:
            return LabelMap.empty(self.subject.photo.size)
        box = reduce(Box.union, (look.box for look in looks))
        labels = np.zeros(box.size[::-1], np.uint8)
        # Where crops overlap, the closest look has the last word.
        for look in sorted(looks, key=lambda look: -look.box.area):
            inside = outline.to_array(look.box) if outline else look.outline()
            cv2.copyTo(look.tissues(), inside, labels[look.box.slices(box)])
        return LabelMap(self.subject.photo.size, box, labels).trimmed()

    def cover(self, outline: LabelMap) -> list[Look]:
        """Looks that between them show all of a given outline."""
        boxes = [region.labels.box for region in split_regions(outline)]
        return [self._look(box) for box in group_neighbours(boxes, self.subject.photo.size)]

    def _look(self, wound: Box) -> Look:
        geometry = self.models.geometry
        crop = crop_around(wound, self.subject.photo.size, geometry.crop_padding)
        pixels = self.subject.view(crop, geometry.crop_side, geometry.multiple)
        logits, tissue = self.models.segment(pixels)
        close = LogitMap(crop, logits).resampled(crop, Size(*pixels.shape[1::-1]))
        return Look(close, tissue, (close.values, close.values))

    def _confirm(self, candidate: Box, detection: Detection) -> Look:
        others = [box for box in detection.boxes if box != candidate]
        for widenings_left in reversed(range(1 + MAX_WIDENINGS)):
            look = self._look(candidate)
            close = look.wound.values
            wide = detection.logits.resampled(look.box, Size(*close.shape[::-1])).values
            both = LogitMap(look.box, close + DETECTION_WEIGHT * (wide - close))
            wound, extent = self._own_patches(both.without(self.subject.markers), candidate, others)
            if not self._runs_out_of(extent, look.box):
                break
            # Nothing can run out of the last crop, which is the whole photo.
            candidate = extent if widenings_left > 1 else detection.logits.box
        return replace(look, wound=wound, opinions=(wide, close))

    def _own_patches(
        self, wound: LogitMap, candidate: Box, others: Sequence[Box]
    ) -> tuple[LogitMap, Box]:
        """Without doubtful specks and what other crops show better; and the box of what is left."""
        _, patches, stats, _ = cv2.connectedComponentsWithStats((wound.values > 0).view(np.uint8))
        certain = np.unique(patches[wound.values > PEAK_LOGIT]).astype(int)
        kept, extent = [0], candidate
        for patch in certain[stats[certain, cv2.CC_STAT_AREA] >= MIN_PATCH_SHARE * patches.size]:
            box = wound.photo_box(*stats[patch, :4])
            elsewhere = self._runs_out_of(box, wound.box) or any(
                box.intersection(other).area for other in others
            )
            if box.intersection(candidate).area or not elsewhere:
                kept.append(patch)
                extent = extent.union(box)
        values = np.where(np.isin(patches, kept), wound.values, np.float32(CERTAINLY_NOT))
        return LogitMap(wound.box, values), extent

    def _runs_out_of(self, box: Box, crop: Box) -> bool:
        reach = box.padded(1).intersection(Box.covering(self.subject.photo.size))
        return reach.intersection(crop) != reach
