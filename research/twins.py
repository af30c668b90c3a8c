"""Finding one photo under two names, even once it has been saved again, resized or turned."""

from collections.abc import Sequence

import cv2
import numpy as np
from scipy.spatial import KDTree

from woundtrack.core.geometry import Pixels, Size
from woundtrack.core.photo import Photo

_SIDE = 16
# In levels of 255. Among 1,200 public photos, the cell that differed most did so by up to 13 for a
# smaller JPEG copy, and by at least 60 for two photos.
_CELL_TOLERANCE = 15
_QUARTER_TOLERANCE = 5


def likeness(photo: Photo) -> Pixels:
    small = photo.view(Size(8 * _SIDE, 8 * _SIDE))
    return np.asarray(cv2.resize(small, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA), np.uint8)


def find_twins(likenesses: Sequence[Pixels]) -> list[tuple[int, int]]:
    """Pairs of positions."""
    if not likenesses:
        return []
    cells = np.array(likenesses, np.int16)
    tree = KDTree(_quarters(cells))
    turnings = (np.rot90(side, k, (1, 2)) for side in (cells, cells[:, ::-1]) for k in range(4))
    pairs = {
        (first, second)
        for turned in turnings
        for first, near in enumerate(
            tree.query_ball_point(_quarters(turned), _QUARTER_TOLERANCE, p=np.inf)
        )
        for second in near
        if first < second and np.abs(turned[first] - cells[second]).max() <= _CELL_TOLERANCE
    }
    return sorted(pairs)


def _quarters(cells: np.ndarray) -> np.ndarray:
    """Few enough numbers for a tree to search."""
    means = cells.reshape(-1, 2, _SIDE // 2, 2, _SIDE // 2, 3).mean((2, 4))
    return np.asarray(means.reshape(len(cells), -1))
