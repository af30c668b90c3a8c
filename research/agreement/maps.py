"""Maps of a photo, shaded by how many raters marked each pixel."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from woundtrack.core.crop import crop_around
from woundtrack.core.geometry import Box, Pixels, Size
from woundtrack.core.overlay import BLACK, WHITE
from woundtrack.research.agreement.votes import Region, Votes

_PADDING = 0.15
_OPACITY = 0.75
_SHEET_SIDE, _CAPTION, _GAP = 256, 28, 4


def shades(raters: int) -> list[tuple[int, int, int]]:
    """For one rater up to all. Viridis, whose order survives colour blindness."""
    steps = np.linspace(0, 255, raters).astype(np.uint8)
    colours = cv2.applyColorMap(steps, cv2.COLORMAP_VIRIDIS).reshape(-1, 3).tolist()
    return [(int(red), int(green), int(blue)) for blue, green, red in colours]


@dataclass(frozen=True)
class CloseUp:
    """Around all that anyone marked."""

    votes: Votes
    longest_side: int

    @property
    def box(self) -> Box:
        marked, whole = self.votes.box, self.votes.photo_size
        return crop_around(marked, whole, _PADDING) if marked.area else Box.covering(whole)

    @property
    def size(self) -> Size:
        return self.box.size.scaled(self.longest_side / max(self.box.size))

    def shaded(self, region: Region, pixels: Pixels | None = None) -> Pixels:
        """Over `pixels` in grey, so that no colour of the wound reads as a count."""
        counts = np.zeros(self.box.size[::-1], np.uint16)
        if self.votes.box.area:
            counts[self.votes.box.slices(self.box)] = self.votes.count(region)
        shown = cv2.resize(counts, self.size, interpolation=cv2.INTER_NEAREST_EXACT).astype(int)
        colours = np.array([(235, 235, 235), *shades(self.votes.raters)], np.uint8).take(shown, 0)
        if pixels is None:
            return colours
        grey = cv2.cvtColor(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
        tinted = cv2.addWeighted(colours, _OPACITY, grey, 1 - _OPACITY, 0)
        return np.where(shown[..., None] > 0, tinted, grey).astype(np.uint8)


def sheet(votes: Votes, regions: Sequence[Region]) -> Pixels:
    """The regions side by side, with a key below."""
    close_up, step = CloseUp(votes, _SHEET_SIDE), _SHEET_SIDE + _GAP
    width, height = close_up.size
    picture = np.full((height + 2 * _CAPTION, step * len(regions), 3), WHITE, np.uint8)
    for at, region in enumerate(regions):
        picture[_CAPTION:-_CAPTION, at * step :][:, :width] = close_up.shaded(region)
        _write(picture, region.label, at * step + _GAP, 0)
    top = height + _CAPTION
    _write(picture, "Raters who marked it:", _GAP, top)
    for count, colour in enumerate(shades(votes.raters), start=1):
        left = 140 + 46 * count
        picture[top + 7 : top + 21, left : left + 14] = colour
        _write(picture, str(count), left + 18, top)
    return picture


def _write(picture: Pixels, text: str, left: int, top: int) -> None:
    origin = left, top + 19
    cv2.putText(picture, text, origin, cv2.FONT_HERSHEY_SIMPLEX, 0.48, BLACK, 1, cv2.LINE_AA)
