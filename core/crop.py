"""Which parts of a photo the networks look at closely."""

import math
from collections.abc import Sequence

from woundtrack.core.geometry import Box, Size

# A speck seen with no skin around it cannot be told from a crumb or a freckle.
MIN_CROP_SHARE = 1 / 8
MAX_CROPS = 8


def crop_around(wound: Box, photo_size: Size, padding: float) -> Box:
    """A square with skin on every side, moved or cut to stay inside the photo."""
    side = max(max(wound.size) * (1 + 2 * padding), max(photo_size) * MIN_CROP_SHARE)
    width, height = (min(math.ceil(side), limit) for limit in photo_size)
    left = min(max((wound.left + wound.right - width) // 2, 0), photo_size.width - width)
    top = min(max((wound.top + wound.bottom - height) // 2, 0), photo_size.height - height)
    return Box(left, top, left + width, top + height)


def group_neighbours(boxes: Sequence[Box], photo_size: Size) -> list[Box]:
    """Boxes close enough to share a crop are joined, and more of them when there are too many."""
    gap = max(1, max(photo_size) // 100)
    largest_first = sorted(boxes, key=lambda box: -box.area)
    while (groups := _join(largest_first, gap)) is None:
        gap *= 2
    return groups


def _join(boxes: Sequence[Box], gap: int) -> list[Box] | None:
    groups: list[Box] = []
    for box in boxes:
        while near := [group for group in groups if _are_near(group, box, gap)]:
            for group in near:
                groups.remove(group)
                box = box.union(group)
        groups.append(box)
        if len(groups) > MAX_CROPS:
            return None
    return groups


def _are_near(first: Box, second: Box, gap: int) -> bool:
    reach = gap + max(*first.size, *second.size) // 5
    return first.padded(reach).intersection(second).area > 0
