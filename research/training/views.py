"""Random square views of labelled photos, at the scales that the pipeline looks at."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from woundtrack.core.geometry import Pixels
from woundtrack.core.labels import Tissue
from woundtrack.research.masks import SOME_TISSUE
from woundtrack.research.training.augment import darken_skin, degrade, relight, to_pixels
from woundtrack.synthetic import draw_prop

PLANES = (0, *Tissue, SOME_TISSUE)
DECOY_SHARE = 0.2
# With this much wound, a photo has little else to be fooled by.
MOSTLY_WOUND = 0.1
# Of the close views of a wound this many pixels wide, so many are nearly all wound.
LEAST_TO_FILL, FILLED_SHARE = 60, 0.3


@dataclass(frozen=True, eq=False)
class View:
    pixels: Pixels
    planes: NDArray[np.uint8]
    """How much of each pixel, out of 255, has each label of `PLANES`. The rest is unknown."""

    @classmethod
    def of(cls, pixels: Pixels, truth: NDArray[np.uint8]) -> "View":
        return cls(pixels, (truth[..., None] == np.array(PLANES)).astype(np.uint8) * 255)

    @property
    def wound(self) -> NDArray[np.bool_]:
        return np.asarray(self.planes[..., 1:].sum(axis=2) > 127)


def random_view(photo: View, side: int, wide: bool, rng: Generator, donor: View | None) -> View:
    """`donor` is a photo whose wound is pasted over this one's."""
    view = cut(photo, *(_wide_window if wide else _close_window)(photo, rng), side, rng)
    if donor is not None:
        view = _graft(view, donor, rng)
    pixels = view.pixels
    if rng.random() < 0.12 and np.median(pixels[..., 0]) > 140:
        pixels = darken_skin(pixels, view.wound, rng)
    view = View(pixels, view.planes)
    if rng.random() < (0.35 if wide else 0.15):
        view = _add_prop(view, rng)
    return View(degrade(relight(view.pixels, rng), rng), view.planes)


def _log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def _wide_window(photo: View, rng: Generator) -> tuple[np.ndarray, float]:
    size = np.array(photo.pixels.shape[1::-1])
    span = size.max() * _log_uniform(rng, 0.42, 0.95)
    return size / 2 + rng.uniform(-0.5, 0.5, 2) * np.maximum(size - span, 0.1 * span), span


def _close_window(photo: View, rng: Generator) -> tuple[np.ndarray, float]:
    size = np.array(photo.pixels.shape[1::-1])
    wound = photo.wound.astype(np.uint8)
    count, _, stats, _ = cv2.connectedComponentsWithStats(wound)
    if count == 1 or (rng.random() < DECOY_SHARE and wound.mean() < MOSTLY_WOUND):
        return _decoy(photo, rng) * size, size.max() * _log_uniform(rng, 0.1, 0.6)
    weights = np.sqrt(stats[1:, cv2.CC_STAT_AREA])
    one = stats[1 + rng.choice(count - 1, p=weights / weights.sum()), :4]
    corner, extent = np.split(one if rng.random() < 0.6 else np.array(cv2.boundingRect(wound)), 2)
    if extent.min() > LEAST_TO_FILL and rng.random() < FILLED_SHARE:
        # Without these, any view with no skin in it is taken for a decoy.
        middle = corner + extent * rng.uniform(0.35, 0.65, 2)
        return middle, extent.min() * _log_uniform(rng, 0.45, 1.1)
    span = max(extent.max() * _log_uniform(rng, 1.15, 2.6), rng.uniform(45, 90))
    span = min(span, size.max() * rng.uniform(0.75, 1.15))
    return corner + extent / 2 + rng.normal(0, 0.06, 2) * span, span


def cut(photo: View, centre: np.ndarray, span: float, side: int, rng: Generator) -> View:
    """A window turned and flipped at random. Past the photo's edge it shows a mirror image."""
    angle = rng.uniform(0, 2 * np.pi) if rng.random() < 0.4 else rng.integers(4) * np.pi / 2
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    stretch = np.exp(rng.normal(0, 0.07))
    linear = turn * [rng.choice([-1, 1]) * stretch, 1 / stretch] * span / side
    matrix = np.c_[linear, centre - 0.5 - linear @ np.full(2, (side - 1) / 2)]

    def warp(layer: np.ndarray, interpolation: int) -> NDArray[np.uint8]:
        flags = interpolation | cv2.WARP_INVERSE_MAP
        warped = cv2.warpAffine(layer, matrix, (side, side), None, flags, cv2.BORDER_REFLECT)
        return np.asarray(warped, np.uint8)

    pixels: np.ndarray = photo.pixels
    if span > 1.2 * side:
        pixels = cv2.GaussianBlur(pixels, (0, 0), 0.4 * np.sqrt((span / side) ** 2 - 1))
    planes = [warp(half.copy(), cv2.INTER_LINEAR) for half in np.split(photo.planes, 2, axis=2)]
    return View(
        warp(pixels, int(rng.choice([cv2.INTER_LINEAR, cv2.INTER_CUBIC]))), np.dstack(planes)
    )


def _decoy(photo: View, rng: Generator) -> np.ndarray:
    """A spot that is redder or darker than what is round it, and no wound, as shares of the photo.

    The pipeline looks closely at such things too, and must learn to turn them down.
    """
    cells = 64, 64
    small = cv2.resize(photo.pixels, cells, interpolation=cv2.INTER_AREA)
    lab = cv2.cvtColor(small, cv2.COLOR_RGB2LAB).astype(np.float32)
    lightness, redness, yellowness = cv2.split(lab - cv2.GaussianBlur(lab, (0, 0), 4))
    lure = np.maximum(redness, 0) + np.maximum(yellowness, 0) / 3 + np.maximum(-lightness, 0) / 12
    clear = cv2.resize(photo.planes[..., 0], cells, interpolation=cv2.INTER_AREA) == 255
    away = cv2.erode(clear.view(np.uint8), np.ones((9, 9)))
    chances = np.asarray(lure.astype(float) ** 3 * away + 1e-9)
    row, column = divmod(int(rng.choice(chances.size, p=chances.ravel() / chances.sum())), cells[0])
    return np.array([(column + 0.5) / cells[0], (row + 0.5) / cells[1]])


def _blend(under: View, over: View, opacity: np.ndarray) -> View:
    alpha = opacity[..., None].astype(np.float32)
    return View(
        to_pixels(under.pixels * (1 - alpha) + over.pixels * alpha),
        to_pixels(under.planes * (1 - alpha) + over.planes * alpha),
    )


def _graft(view: View, donor: View, rng: Generator) -> View:
    """Close-ups have no body around them, so lend them one where a wound already is."""
    side = len(view.pixels)
    x, y, width, height = cv2.boundingRect(view.wound.astype(np.uint8))
    left, top, across, down = cv2.boundingRect(donor.wound.astype(np.uint8))
    if not width or not across or max(width, height) > side / 2:
        return view
    zoom = max(1.2 * max(width, height), side * _log_uniform(rng, 0.1, 0.35)) / max(across, down)
    shift = np.array([x + width / 2, y + height / 2]) - zoom * np.array(
        [left + across / 2, top + down / 2]
    )

    def place(layer: np.ndarray, border: int) -> NDArray[np.uint8]:
        small = cv2.resize(layer, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        moved = cv2.warpAffine(small, np.c_[np.eye(2), shift], (side, side), borderMode=border)
        return np.asarray(moved, np.uint8)

    planes = np.dstack(
        [place(half.copy(), cv2.BORDER_CONSTANT) for half in np.split(donor.planes, 2, 2)]
    )
    graft = View(place(donor.pixels, cv2.BORDER_REPLICATE), planes)
    distance = cv2.distanceTransform((~graft.wound).astype(np.uint8), cv2.DIST_L2, 3)
    fade = np.clip(1.2 - distance / rng.uniform(3, 9), 0, 1)
    return _blend(view, graft, fade * (planes.sum(axis=2) > 0))


def _add_prop(view: View, rng: Generator) -> View:
    """A marker, ruler, glove or red thing, which is never wound."""
    return paste(view, draw_prop(rng), (0.12, 0.7), rng)


def paste(
    view: View, sprite: np.ndarray, shares: tuple[float, float], rng: Generator, label: int = 0
) -> View:
    """An RGBA sprite, between two shares of the view's side across, unless it hides the wound."""
    side = len(view.pixels)
    zoom = side * _log_uniform(rng, *shares) / max(sprite.shape)
    small = cv2.resize(sprite, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    middle = np.array(small.shape[1::-1]) / 2
    matrix = cv2.getRotationMatrix2D(tuple(middle), rng.uniform(0, 360), 1)
    matrix[:, 2] += rng.uniform(0, side, 2) - middle
    placed = cv2.warpAffine(small, matrix, (side, side))
    opacity = placed[..., 3] / 255
    if (opacity * view.wound).sum() > 0.15 * view.wound.sum():
        return view
    shaded = to_pixels(placed[..., :3] * rng.uniform(0.7, 1))
    return _blend(view, View.of(shaded, np.full((side, side), label, np.uint8)), opacity)
