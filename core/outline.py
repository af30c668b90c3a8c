"""The separate wounds in a label map, and the edge of each."""

from dataclasses import dataclass

import cv2
import numpy as np

from woundtrack.core.geometry import Box, Floats
from woundtrack.core.labels import LabelMap

# Smoothing over a share of the edge's length makes a perimeter the same at any resolution.
SMOOTHING_SHARE = 1 / 400
MIN_SMOOTHING_PIXELS = 1.0


@dataclass(frozen=True, eq=False)
class Region:
    """One wound. Islands inside its outer edge belong to it."""

    labels: LabelMap
    edge: Floats
    """The centres of its outermost pixels, in order, in photo pixels."""

    def smooth_edge(self) -> Floats:
        """The edge without the staircase of the pixels, which would add 5% to its length."""
        sigma = max(MIN_SMOOTHING_PIXELS, len(self.edge) * SMOOTHING_SHARE)
        reach = int(3 * sigma)
        wrapped = np.pad(self.edge, ((reach, reach), (0, 0)), mode="wrap")
        kernel = cv2.getGaussianKernel(2 * reach + 1, sigma).ravel()
        return np.column_stack([np.convolve(axis, kernel, "valid") for axis in wrapped.T])

    def corners(self) -> Floats:
        """The corners of the pixels on its convex hull."""
        hull = cv2.convexHull(self.edge.astype(np.float32)).astype(np.float64)
        offsets: Floats = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
        return (hull + offsets).reshape(-1, 2)


def split_regions(labels: LabelMap) -> list[Region]:
    """Every separate wound, the largest first."""
    if not labels.box.area:
        return []
    contours, _ = cv2.findContours(
        labels.values, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE, offset=labels.box[:2]
    )
    regions = []
    for contour in sorted(contours, key=cv2.contourArea, reverse=True):
        x, y, width, height = cv2.boundingRect(contour)
        box = Box(x, y, x + width, y + height)
        values = labels.values[box.slices(labels.box)]
        if len(contours) > 1:
            inside = np.zeros_like(values)
            cv2.fillPoly(inside, [contour], 255, offset=(-x, -y))
            values = values & inside
        edge = contour.reshape(-1, 2).astype(np.float64) + 0.5
        regions.append(Region(LabelMap(labels.photo_size, box, values), edge))
    return regions
