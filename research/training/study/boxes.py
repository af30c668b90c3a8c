"""True boxes from masks, and how well detected ones match them."""

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import NDArray
from torch import Tensor
from torchvision.ops import box_iou

CLASSES = ("wound", "marker")
WOUND, MARKER = 1, 2
"""Their labels in a mask."""
MOST_BOXES = 32
SPECK_PIXELS = 4
MATCH_IOU = 0.75


def boxes_of(labels: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Left, top, right, bottom and class of each patch, largest first. Spare rows are -1."""
    patches = [
        (area, (x, y, x + width, y + height, kind))
        for kind, label in enumerate((WOUND, MARKER))
        for x, y, width, height, area in cv2.connectedComponentsWithStats(
            (labels == label).astype(np.uint8)
        )[2][1:].tolist()
        if area > SPECK_PIXELS
    ]
    rows = np.full((MOST_BOXES, 5), -1, np.float32)
    for row, (_, box) in zip(rows, sorted(patches, reverse=True), strict=False):
        row[:] = box
    return rows


def average_precision(views: Iterable[tuple[Tensor, Tensor, Tensor]]) -> float | None:
    """The area under the interpolated precision-recall curve, as in Pascal VOC.

    Each view has its detected boxes, best first, their scores, and its true boxes.
    """
    detections, true = [], 0
    for boxes, scores, truth in views:
        true += len(truth)
        unclaimed = set(range(len(truth)))
        for overlaps, score in zip(box_iou(boxes, truth).tolist(), scores.tolist(), strict=True):
            nearest = max(unclaimed, key=overlaps.__getitem__, default=None)
            hit = nearest is not None and overlaps[nearest] >= MATCH_IOU
            unclaimed -= {nearest} if hit else set()
            detections.append((-score, hit))
    if not true:
        return None
    hits = np.array([hit for _, hit in sorted(detections)], bool)
    precision = hits.cumsum() / np.arange(1, len(hits) + 1)
    return float(np.maximum.accumulate(precision[::-1])[::-1][hits].sum() / true)
