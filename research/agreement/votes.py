"""Several raters' labels of one photo: how many marked each pixel, and their majority."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, reduce
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from woundtrack.core.geometry import Box, Size
from woundtrack.core.labels import LabelMap, Tissue
from woundtrack.core.wording import TISSUE_NAMES
from woundtrack.research.masks import SOME_TISSUE, UNKNOWN, Mask, wound_of


class Region(IntEnum):
    """What raters are compared on. Each but the wound has its value in a label map."""

    WOUND = 0
    GRANULATION = Tissue.GRANULATION
    SLOUGH = Tissue.SLOUGH
    ESCHAR = Tissue.ESCHAR
    OTHER = Tissue.OTHER
    EPITHELIAL = max(Tissue) + 1
    """Only other tools draw it."""

    @property
    def key(self) -> str:
        return self.name.lower()

    @property
    def label(self) -> str:
        is_tissue = self.name in Tissue.__members__
        return TISSUE_NAMES[Tissue(self)] if is_tissue else self.name.capitalize()

    def of(self, labels: Mask) -> NDArray[np.bool_]:
        return wound_of(labels) if self is Region.WOUND else np.asarray(labels == self.value)


# The worse tissue first, as a wound of mixed colours is classed at the bedside.
TIE_ORDER = (Region.ESCHAR, Region.SLOUGH, Region.GRANULATION, Region.OTHER, Region.EPITHELIAL)


@dataclass(frozen=True, eq=False)
class Tally:
    """All that the figures need of one photo, in pixels. The first axis is the `Region`."""

    shared: NDArray[np.int64]
    """Marked by both of two raters, of whom the last is the consensus."""
    by_all: NDArray[np.int64]
    by_any: NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Votes:
    photo_size: Size
    box: Box
    layers: Mask
    """Raters × the box. What one of them marked as unknown is unknown for all."""
    refined: LabelMap | None

    @classmethod
    def of(cls, ratings: Sequence[LabelMap], refined: LabelMap | None = None) -> "Votes":
        drawn = [*ratings, *filter(None, [refined])]
        if len({one.photo_size for one in drawn}) != 1:
            raise ValueError("these labels are not of one photo")
        box = _around(one.box for one in drawn)
        layers = np.stack([one.to_array(box) for one in ratings])
        np.copyto(layers, UNKNOWN, where=(layers == UNKNOWN).any(axis=0))
        return cls(ratings[0].photo_size, box, layers, refined)

    @property
    def raters(self) -> int:
        return len(self.layers)

    def count(self, region: Region) -> Mask:
        return self._count(region.of(self.layers))

    @cached_property
    def consensus(self) -> LabelMap:
        """The refined one, or else the majority.

        A pixel is wound when over half of the raters say so, and has the label that most gave it.
        """
        if self.refined:
            return self.refined
        values, most = np.zeros((2, *self.layers.shape[1:]), np.uint8)
        for label in map(int, (*TIE_ORDER, SOME_TISSUE, UNKNOWN)):
            votes = self._count(self.layers == label)
            np.copyto(values, label, where=votes > most)
            most = np.maximum(most, votes)
        values *= self._count(self.layers > 0) > self.raters // 2
        return LabelMap(self.photo_size, self.box, values)

    def tally(self) -> Tally:
        layers = np.concatenate([self.layers, [self.consensus.to_array(self.box)]])
        shared = np.zeros((len(Region), len(layers), len(layers)), np.int64)
        by_all, by_any = np.zeros((2, len(Region)), np.int64)
        for region in Region:
            marked = region.of(layers)
            for a, b in combinations_with_replacement(np.flatnonzero(marked.any((1, 2))), 2):
                shared[region, a, b] = shared[region, b, a] = np.count_nonzero(
                    marked[a] & marked[b]
                )
            by_all[region] = np.count_nonzero(marked[:-1].all(axis=0))
            by_any[region] = np.count_nonzero(marked[:-1].any(axis=0))
        return Tally(shared, by_all, by_any)

    def _count(self, marked: NDArray[np.bool_]) -> Mask:
        return np.asarray(marked.sum(axis=0, dtype=np.min_scalar_type(self.raters)))


def _around(boxes: Iterable[Box]) -> Box:
    return reduce(Box.union, [box for box in boxes if box.area] or [Box(0, 0, 0, 0)])
