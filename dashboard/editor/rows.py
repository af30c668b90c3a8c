"""Labels as the browser holds them: each row of the photo as the places where its label changes.

`[x0, label0, x1, label1, ...]` has `label0` from column `x0` up to `x1`, and ends with label 0.
That keeps every pixel of the photo, at a cost that grows with the edges and not with the area.
"""

from typing import TypeAlias

import numpy as np

from woundtrack.core.errors import InputError
from woundtrack.core.geometry import Box, Size
from woundtrack.core.labels import LabelMap, Tissue

Rows: TypeAlias = dict[int, list[int]]
"""By distance from the top of the photo."""

_LABELS = {0, *Tissue}


def to_rows(labels: LabelMap) -> Rows:
    """The rows that hold some wound."""
    padded = np.pad(labels.values, ((0, 0), (1, 1)))
    ys, xs = np.nonzero(padded[:, 1:] != padded[:, :-1])
    rows: Rows = {}
    changes = np.column_stack([ys + labels.box.top, xs + labels.box.left, padded[ys, xs + 1]])
    for y, x, label in changes.tolist():
        rows.setdefault(y, []).extend((x, label))
    return rows


def from_rows(rows: Rows, photo_size: Size) -> LabelMap:
    """Raises InputError for rows that do not describe labels of such a photo."""
    if not all(_fits(y, row, photo_size) for y, row in rows.items()):
        raise InputError("The drawing does not fit this photo.")
    rows = {y: row for y, row in rows.items() if row}
    if not rows:
        return LabelMap.empty(photo_size)
    left, right = min(row[0] for row in rows.values()), max(row[-2] for row in rows.values())
    box = Box(left, min(rows), right, max(rows) + 1)
    values = np.zeros(box.size[::-1], np.uint8)
    for y, row in rows.items():
        stretch = np.repeat(np.array(row[1:-2:2], np.uint8), np.diff(row[::2]))
        values[y - box.top, row[0] - left : row[-2] - left] = stretch
    return LabelMap(photo_size, box, values)


def _fits(y: int, row: list[int], photo_size: Size) -> bool:
    xs, labels = row[::2], row[1::2]
    return (
        0 <= y < photo_size.height
        and len(xs) == len(labels)
        and all(a < b for a, b in zip([-1, *xs], [*xs, photo_size.width + 1], strict=True))
        and _LABELS.issuperset(labels)
        and all(a != b for a, b in zip([0, *labels], labels, strict=False))
        and not any(labels[-1:])
    )
