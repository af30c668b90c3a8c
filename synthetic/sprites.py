"""Flat things as seen from above: the markers, and what must never pass for marker or wound."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from woundtrack.core.card import CARD_SIZE_CM, draw_card
from woundtrack.core.geometry import Floats
from woundtrack.synthetic.paint import TILE, Field, ramp, swatch, tile, to_pixels
from woundtrack.synthetic.spec import Distractor, SquareSpec

Rgba: TypeAlias = NDArray[np.uint8]

PROP_PIXELS_PER_CM = 40
SQUARE_SIDE_CM = 2.0
BORDER_COLOURS = {"white": (248, 248, 246), "black": (24, 24, 26)}


@dataclass(frozen=True, eq=False)
class Sprite:
    rgba: Rgba
    size_cm: tuple[float, float]


def corners_of(size_cm: tuple[float, float]) -> Floats:
    """Clockwise from the top left, about the middle."""
    return np.asarray(np.multiply([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)], size_cm))


@cache
def card_sprite(pixels_per_cm: int) -> Sprite:
    # No ink is pure black, and no paper pure white.
    printed = cv2.convertScaleAbs(draw_card(pixels_per_cm), alpha=0.89, beta=22)
    rgba = cv2.cvtColor(printed, cv2.COLOR_RGB2RGBA)
    return Sprite(np.asarray(rgba, np.uint8), CARD_SIZE_CM)


def square_sprite(square: SquareSpec, pixels_per_cm: int) -> Sprite:
    patches = np.array([(*getattr(square, name), 255) for name in square.order], np.uint8)
    rgba = patches[[[0, 1], [3, 2]]].repeat(pixels_per_cm, 0).repeat(pixels_per_cm, 1)
    if square.border != "none":
        rim, colour = round(square.border_cm * pixels_per_cm), (*BORDER_COLOURS[square.border], 255)
        framed = cv2.copyMakeBorder(rgba, rim, rim, rim, rim, cv2.BORDER_CONSTANT, value=colour)
        rgba = np.asarray(framed, np.uint8)
    side = len(rgba) / pixels_per_cm
    return Sprite(rgba, (side, side))


class _Sheet:
    """A blank to draw a prop on. x and y are centimetres from its middle."""

    def __init__(self, rng: np.random.Generator, width_cm: float, height_cm: float) -> None:
        self._rng = rng
        self._size = round(width_cm * PROP_PIXELS_PER_CM), round(height_cm * PROP_PIXELS_PER_CM)
        x, y = ((np.arange(n, dtype=np.float32) - n / 2) / PROP_PIXELS_PER_CM for n in self._size)
        self.x, self.y = x[None], y[:, None]
        self.inset = np.minimum(width_cm / 2 - abs(self.x), height_cm / 2 - abs(self.y))

    def noise(self, features_across: int, features_down: int) -> Field:
        left, top = self._rng.integers(TILE // 2, size=2)
        patch = tile("smooth")[top : top + 8 * features_down, left : left + 8 * features_across]
        return np.asarray(cv2.resize(patch, self._size, interpolation=cv2.INTER_CUBIC), np.float32)

    def sprite(self, colour: ArrayLike, shade: Field, inside_cm: Field) -> Sprite:
        opacity = (ramp(inside_cm, 0, 0.05) * 255).astype(np.uint8)
        rgba = np.dstack([to_pixels(swatch(colour) * shade), opacity])
        width, height = self._size
        return Sprite(rgba, (width / PROP_PIXELS_PER_CM, height / PROP_PIXELS_PER_CM))


def _ruler(rng: np.random.Generator) -> Sprite:
    length = int(rng.integers(6, 13))
    sheet = _Sheet(rng, length + 0.6, rng.uniform(1.6, 2.6))
    paper = rng.choice([(244, 244, 240)] * 3 + [(236, 220, 110), (170, 205, 232)])
    sprite = sheet.sprite(paper, 0.97 + 0.012 * sheet.noise(4, 2), sheet.inset)
    ink = (*rng.choice([(25, 25, 30), (25, 25, 30), (25, 60, 150)]).tolist(), 255)
    for mm in range(length * 10 + 1):
        x = (mm + 3) * PROP_PIXELS_PER_CM // 10
        sprite.rgba[1 : 10 + 6 * (mm % 5 == 0) + 7 * (mm % 10 == 0), x] = ink
        if mm % 10 == 0:
            font = cv2.FONT_HERSHEY_SIMPLEX
            cv2.putText(sprite.rgba, str(mm // 10), (x - 5 - 5 * (mm > 99), 40), font, 0.5, ink)
    return sprite


def _fabric(rng: np.random.Generator, colour: ArrayLike, size_cm: Floats) -> Sprite:
    sheet = _Sheet(rng, *size_cm)
    folds = sheet.noise(2, 5)
    weave = np.sin(sheet.x * 70) * np.sin(sheet.y * 70)
    shade = 0.92 + 0.09 * folds - 0.1 * ramp(abs(folds), 0.3, 0) + 0.04 * weave
    return sheet.sprite(colour, shade, sheet.inset - 0.3 + 0.1 * folds)


def _drape(rng: np.random.Generator) -> Sprite:
    colour = rng.uniform((35, 115, 165), (80, 150, 205))
    return _fabric(rng, colour, rng.uniform((9, 4), (13, 6)))


def _cloth(rng: np.random.Generator) -> Sprite:
    colour = rng.uniform((140, 18, 25), (215, 50, 55))
    return _fabric(rng, colour, rng.uniform((3, 2.5), (7, 5)))


def _gauze(rng: np.random.Generator) -> Sprite:
    sheet = _Sheet(rng, *rng.uniform(3.5, 6, 2))
    sag = sheet.noise(5, 5)
    holes = ramp(np.sin(sheet.x * 45 + sag), 0, 1) * ramp(np.sin(sheet.y * 45 - sag), 0, 1)
    shade = 0.96 + 0.02 * sag - 0.22 * holes
    return sheet.sprite((250, 248, 242), shade, sheet.inset - 0.2 + 0.05 * sag - 0.08 * holes)


def _glove(rng: np.random.Generator) -> Sprite:
    """One finger, its tip at the top."""
    radius = rng.uniform(0.85, 1.1)
    sheet = _Sheet(rng, 2 * radius + 0.2, 12)
    off_axis = np.hypot(sheet.x, np.minimum(sheet.y + 5.9 - radius, 0) * 0.9)
    roundness = np.sqrt(np.maximum(1 - (off_axis / radius) ** 2, 0))
    sheen = ramp(abs(sheet.x + 0.3), 0.35, 0) * roundness
    shade = 0.55 + 0.42 * roundness + 0.14 * sheen + 0.03 * sheet.noise(2, 18)
    colour = rng.choice([(70, 130, 215), (95, 165, 225), (120, 100, 200), (232, 228, 212)])
    return sheet.sprite(colour, shade, radius - off_axis)


def _coin(rng: np.random.Generator) -> Sprite:
    radius = rng.uniform(0.9, 1.4)
    sheet = _Sheet(rng, 2 * radius + 0.1, 2 * radius + 0.1)
    inside = radius - np.hypot(sheet.x, sheet.y)
    stamp = ramp(sheet.noise(6, 6), 0, 0.4) * ramp(inside, 0.3, 0.4)
    shade = 0.92 - 0.25 * ramp(abs(inside - 0.15), 0.06, 0) + 0.1 * stamp - 0.08 * sheet.x
    return sheet.sprite(rng.uniform((165, 25, 25), (215, 75, 55)), shade, inside)


PROPS: dict[Distractor, Callable[[np.random.Generator], Sprite]] = {
    "ruler": _ruler,
    "drape": _drape,
    "glove": _glove,
    "gauze": _gauze,
    "coin": _coin,
    "cloth": _cloth,
}
