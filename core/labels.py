"""Which tissue each pixel of a photo shows."""

from dataclasses import dataclass
from enum import IntEnum

import cv2
import numpy as np
from numpy.typing import NDArray

from woundtrack.core.geometry import Box, Size


class Tissue(IntEnum):
    """The values of a label map. 0 is outside the wound."""

    GRANULATION = 1
    SLOUGH = 2
    ESCHAR = 3
    OTHER = 4


@dataclass(frozen=True, eq=False)
class LabelMap:
    """A label for every pixel of a photo, holding only the box that the wounds lie in."""

    photo_size: Size
    box: Box
    values: NDArray[np.uint8]

    def __post_init__(self) -> None:
        if self.values.shape[::-1] != self.box.size:
            raise ValueError(f"labels of shape {self.values.shape} do not fill {self.box}")

    @classmethod
    def empty(cls, photo_size: Size) -> "LabelMap":
        return cls(photo_size, Box(0, 0, 0, 0), np.zeros((0, 0), np.uint8))

    @classmethod
    def from_array(cls, labels: NDArray[np.uint8]) -> "LabelMap":
        """From one label a pixel of the whole photo."""
        size = Size(*labels.shape[::-1])
        return cls(size, Box.covering(size), labels).trimmed()

    def trimmed(self) -> "LabelMap":
        """The same labels in the smallest box."""
        x, y, width, height = cv2.boundingRect(self.values)
        left, top = self.box.left + x, self.box.top + y
        box = Box(left, top, left + width, top + height)
        return LabelMap(self.photo_size, box, self.values[box.slices(self.box)].copy())

    def to_array(self, box: Box | None = None) -> NDArray[np.uint8]:
        """One label a pixel of `box`, or of the whole photo."""
        box = box or Box.covering(self.photo_size)
        labels = np.zeros(box.size[::-1], np.uint8)
        shared = box.intersection(self.box)
        if shared.area:
            labels[shared.slices(box)] = self.values[shared.slices(self.box)]
        return labels
