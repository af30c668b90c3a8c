"""Finding one photo under two names, even once it has been saved again, resized or turned."""

from collections.abc import Sequence

import cv2
import numpy as np
from scipy.spatial import KDTree

from woundtrack.core.geometry import Pixels, Size
from woundtrack.core.photo import Photo

_SIDE = 16
# In levels of 255, for the cell that differs most.
_TOLERANCE = 8


def likeness(photo: Photo) -> Pixels:
    small = photo.view(Size(8 * _SIDE, 8 * _SIDE))
    return np.asarray(cv2.resize(small, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA), np.uint8)


def find_twins(likenesses: Sequence[Pixels]) -> list[tuple[int, int]]:
    """Pairs of positions."""
    if not likenesses:
        return []
    cells, count = np.array(likenesses), len(likenesses)
    tree = KDTree(cells.reshape(count, -1))
    pairs = {
        (min(first, second), max(first, second))
        for side in (cells, cells[:, ::-1])
        for quarters in range(4)
        for first, near in enumerate(
            tree.query_ball_point(
                np.rot90(side, quarters, (1, 2)).reshape(count, -1), _TOLERANCE, p=np.inf
            )
        )
        for second in near
        if first != second
    }
    return sorted(pairs)
