"""Coordinates in a photo.

Positions are continuous pixels of the upright, full-size photo: (0, 0) is the top left corner of
the top left pixel, whose centre is (0.5, 0.5). A resize is then a plain multiplication.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Pixels: TypeAlias = NDArray[np.uint8]
"""Height x width x 3, in sRGB."""

Floats: TypeAlias = NDArray[np.float64]
Point: TypeAlias = tuple[float, float]
Polygon: TypeAlias = tuple[Point, ...]


class Size(NamedTuple):
    width: int
    height: int

    def scaled(self, zoom: float) -> "Size":
        return Size(*(max(1, round(side * zoom)) for side in self))


class Box(NamedTuple):
    """Whole pixels. `right` and `bottom` are the first column and row outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def covering(cls, size: Size) -> "Box":
        return cls(0, 0, size.width, size.height)

    @classmethod
    def around(cls, points: Floats) -> "Box":
        (left, top), (right, bottom) = np.floor(points.min(axis=0)), np.ceil(points.max(axis=0))
        return cls(int(left), int(top), int(right), int(bottom))

    @property
    def size(self) -> Size:
        return Size(max(0, self.right - self.left), max(0, self.bottom - self.top))

    @property
    def area(self) -> int:
        return self.size.width * self.size.height

    def padded(self, margin: int) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def intersection(self, other: "Box") -> "Box":
        left, top = max(self.left, other.left), max(self.top, other.top)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Box(left, top, max(left, right), max(top, bottom))

    def union(self, other: "Box") -> "Box":
        left, top = min(self.left, other.left), min(self.top, other.top)
        return Box(left, top, max(self.right, other.right), max(self.bottom, other.bottom))

    def slices(self, within: "Box | None" = None) -> tuple[slice, slice]:
        """This box's rows and columns in an array that holds `within`, or the whole photo."""
        x, y = (within.left, within.top) if within else (0, 0)
        return slice(self.top - y, self.bottom - y), slice(self.left - x, self.right - x)
