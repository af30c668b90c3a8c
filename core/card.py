"""Our printable card. Its geometry is written here once, in centimetres from its top left corner.

Two large codes read from farther away than four small ones would. With the check bar below them,
they put black edges near all four corners, which is what pins down perspective.
"""

from functools import cache
from typing import NamedTuple, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from woundtrack.core.geometry import Floats, Pixels

Colour: TypeAlias = tuple[int, int, int]
BLACK: Colour = (0, 0, 0)
WHITE: Colour = (255, 255, 255)


class Patch(NamedTuple):
    left: float
    top: float
    width: float
    height: float
    colour: Colour

    @property
    def corners(self) -> Floats:
        """Clockwise from the top left."""
        unit = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], dtype=np.float64)
        return unit * (self.width, self.height) + (self.left, self.top)


class Caption(NamedTuple):
    text: str
    centre: float
    baseline: float
    colour: Colour


CARD_SIZE_CM: tuple[float, float] = (5.0, 2.5)
PAPER = Patch(0, 0, *CARD_SIZE_CM, WHITE)

CELL_CM = 0.25
"""Everything black lies on a grid of this pitch."""

DICTIONARY = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
CODE_CELLS = 6
CODES = {22: Patch(0.25, 0.25, 1.5, 1.5, BLACK), 45: Patch(3.25, 0.25, 1.5, 1.5, BLACK)}
"""By ArUco id."""

CHECK_BAR = Patch(0.5, 2.0, 4.0, 0.25, BLACK)

CENTRE_PANEL = Patch(2.0, 0, 1.0, CARD_SIZE_CM[1], WHITE)
"""Holds every patch and caption, so that none of them disturbs a measured edge."""

GREY_PATCHES = (
    Patch(2.0, 0.25, 0.5, 0.5, (190, 190, 190)),
    Patch(2.5, 0.25, 0.5, 0.5, (120, 120, 120)),
)
# In a row and without yellow, so that they cannot pass for the marker of four squares.
COLOUR_PATCHES = tuple(
    Patch(2.0 + place / 3, 0.8, 1 / 3, 0.4, colour)
    for place, colour in enumerate([(200, 40, 50), (50, 150, 80), (40, 70, 170)])
)

CAPTION_SIZE_CM = 0.24
CAPTIONS = (
    Caption("SINGLE", 2.5, 1.53, BLACK),
    Caption("USE", 2.5, 1.8, BLACK),
    Caption(f"{CHECK_BAR.width:g} cm", 2.5, 2.21, WHITE),
)


@cache
def black_cells() -> NDArray[np.bool_]:
    """The grid, as rows and columns: true where the codes and the check bar are black."""
    width, height = CARD_SIZE_CM
    cells = np.zeros((round(height / CELL_CM), round(width / CELL_CM)), dtype=bool)
    for number, code in CODES.items():
        cells[_cells_of(code)] = DICTIONARY.generateImageMarker(number, CODE_CELLS) == 0
    cells[_cells_of(CHECK_BAR)] = True
    cells.flags.writeable = False
    return cells


def printed_patches() -> list[Patch]:
    """All ink but the captions. No two overlap."""
    cells = [
        Patch(column * CELL_CM, row * CELL_CM, CELL_CM, CELL_CM, BLACK)
        for row, column in np.argwhere(black_cells()).tolist()
    ]
    return [*cells, *GREY_PATCHES, *COLOUR_PATCHES]


def draw_card(pixels_per_cm: float) -> Pixels:
    """The image spans exactly the card. An edge inside a pixel covers its true share of it."""
    width, height = (max(1, round(side * pixels_per_cm)) for side in CARD_SIZE_CM)
    per_cm = np.array([width, height]) / CARD_SIZE_CM
    ink = np.zeros((height, width, 3), dtype=np.float32)
    for patch in printed_patches():
        (left, top), _, (right, bottom), _ = patch.corners * per_cm
        (rows, down), (columns, across) = _coverage(top, bottom), _coverage(left, right)
        ink[rows, columns] += np.outer(down, across)[..., None] * np.subtract(WHITE, patch.colour)
    image = Image.fromarray(np.clip(np.rint(255 - ink), 0, 255).astype(np.uint8))
    font = ImageFont.load_default(max(1.0, CAPTION_SIZE_CM * pixels_per_cm))
    for text, centre, baseline, colour in CAPTIONS:
        position = (centre * per_cm[0], baseline * per_cm[1])
        ImageDraw.Draw(image).text(position, text, colour, font, anchor="ms")
    return np.array(image)


def _cells_of(patch: Patch) -> tuple[slice, slice]:
    (left, top), _, (right, bottom), _ = np.rint(patch.corners / CELL_CM).astype(int)
    return slice(top, bottom), slice(left, right)


def _coverage(start: float, stop: float) -> tuple[slice, Floats]:
    """The pixels that a stretch touches, and how much of each."""
    first, last = int(start), int(np.ceil(stop))
    bounds: Floats = np.clip(np.arange(first, last + 1, dtype=np.float64), start, stop)
    return slice(first, last), np.diff(bounds)
