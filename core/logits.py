"""A network's coarse answer, placed in the photo."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from woundtrack.core.geometry import Box, Floats, Polygon, Size
from woundtrack.models.model_set import Logits

CERTAINLY_NOT = -12.0


@dataclass(frozen=True, eq=False)
class LogitMap:
    """A grid of any resolution that covers `box`. Unlike labels, logits may be interpolated."""

    box: Box
    values: Logits

    @property
    def cell(self) -> Floats:
        """The width and height of one value, in photo pixels."""
        return np.asarray(np.divide(self.box.size, self.values.shape[::-1]))

    def resampled(self, box: Box, size: Size) -> "LogitMap":
        step = np.divide(box.size, size) / self.cell
        start = np.subtract(box[:2], self.box[:2]) / self.cell + (step - 1) / 2
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        matrix = np.c_[np.diag(step), start]
        values = cv2.warpAffine(self.values, matrix, size, None, flags, cv2.BORDER_REPLICATE)
        return LogitMap(box, np.asarray(values, np.float32))

    def without(self, polygons: Sequence[Polygon]) -> "LogitMap":
        """No wound inside these outlines, given in photo pixels."""
        values = self.values.copy()
        for polygon in polygons:
            cells = np.floor(np.subtract(polygon, self.box[:2]) / self.cell).astype(np.int32)
            cv2.fillPoly(values, [cells], CERTAINLY_NOT)
        return LogitMap(self.box, values)

    def photo_points(self, cells: np.ndarray) -> Floats:
        return np.asarray(cells * self.cell + self.box[:2])

    def photo_box(self, column: int, row: int, columns: int, rows: int) -> Box:
        corners = np.array([(column, row), (column + columns, row + rows)])
        return Box.around(self.photo_points(corners)).intersection(self.box)
