"""A photo as the networks are shown it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from woundtrack.core.colour_cast import Gain, correct_colour
from woundtrack.core.geometry import Box, Pixels, Polygon, Size
from woundtrack.core.photo import Photo

MAX_ASPECT = 4
# Lets half of a 12-megapixel photo serve the smallest crop, which saves a second decode.
STRETCH = 1.15


@dataclass(frozen=True)
class Subject:
    photo: Photo
    markers: Sequence[Polygon]
    """Their outlines, inside which nothing is wound."""
    colour_gain: Gain | None

    def view(self, box: Box, side: int, multiple: int) -> Pixels:
        """About side x side pixels in the shape of the box, so nothing is squashed or padded."""
        wider = math.sqrt(min(max(box.size.width / box.size.height, 1 / MAX_ASPECT), MAX_ASPECT))
        width, height = (round(n / multiple) * multiple for n in (side * wider, side / wider))
        return correct_colour(self.photo.view(Size(width, height), box, STRETCH), self.colour_gain)
