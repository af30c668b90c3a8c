"""Labelled shapes from drawing tools, and painting them into a mask."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from woundtrack.core.geometry import Box, Floats, Size


class Shape(Protocol):
    @property
    def label(self) -> str: ...

    def cover(self, size: Size) -> tuple[Box, NDArray[np.bool_]]:
        """A box in a photo of `size`, and which of its pixels the shape covers."""


@dataclass(frozen=True, eq=False)
class LabelledPolygon:
    label: str
    points: Floats
    """From 0 to 1 across and down the photo, so that it can be painted at any size."""

    def __post_init__(self) -> None:
        if self.points.shape[1:] != (2,) or not np.isfinite(self.points).all():
            raise ValueError("a polygon's points are not pairs of numbers")

    def cover(self, size: Size) -> tuple[Box, NDArray[np.bool_]]:
        """The pixels whose centres lie inside. OpenCV and Pillow add all that the edge touches."""
        start = self.points * size
        box = Box.around(np.clip(start, 0, size))
        (x, y), (next_x, next_y) = start.T, np.roll(start, -1, axis=0).T
        centres = np.arange(box.top, box.bottom)[:, None] + 0.5
        rows, edges = np.nonzero((y <= centres) != (next_y <= centres))
        rise = (next_y - y)[edges]
        crossings = x[edges] + (centres[rows, 0] - y[edges]) * (next_x - x)[edges] / rise
        columns = np.clip(np.ceil(crossings - 0.5), box.left, box.right).astype(int) - box.left
        winding = np.zeros((box.size.height, box.size.width + 1), np.int8)
        np.add.at(winding, (rows, columns), np.sign(rise).astype(np.int8))
        return box, winding.cumsum(axis=1, dtype=np.int8)[:, :-1] != 0


def paint(shapes: Iterable[Shape], size: Size, values: Mapping[str, int]) -> NDArray[np.uint8]:
    """The shapes whose label has a value, large ones first, so that small ones stay on top."""
    covers = [(values[one.label], *one.cover(size)) for one in shapes if one.label in values]
    mask = np.zeros(size[::-1], np.uint8)
    for value, box, inside in sorted(covers, key=lambda cover: -np.count_nonzero(cover[2])):
        mask[box.slices()][inside] = value
    return mask
