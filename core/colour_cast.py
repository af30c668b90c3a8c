"""Measure the colour of the light on the card's neutral patches, and take it out of a photo."""

from typing import TypeAlias

import cv2
import numpy as np

from woundtrack.core import card
from woundtrack.core.colour_profile import srgb_light
from woundtrack.core.geometry import Floats, Pixels
from woundtrack.core.marker_card import CENTRE
from woundtrack.core.marker_plane import View, grid

Gain: TypeAlias = tuple[float, float, float]
"""What red, green and blue are multiplied by, in linear light."""

LARGEST_GAIN = 1.6
LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
DARKEST, BRIGHTEST = 30, 250
# Neutral patches that differ more than this in the logarithm of a gain are stained or unevenly lit.
WORST_DISAGREEMENT = 0.3

_BARE_PAPER = card.Patch(
    card.CHECK_BAR.left, card.CHECK_BAR.top - card.CELL_CM, 1.0, card.CELL_CM, card.WHITE
)


def measure_gain(pixels: Pixels, view: View) -> Gain | None:
    """The gain that makes the card neutral and no brighter. None if no patch can be trusted."""
    casts = []
    middle_half = grid(*[np.linspace(0.3, 0.7, 7)] * 2).reshape(-1, 2)
    for patch in (_BARE_PAPER, *card.GREY_PATCHES):
        cm = middle_half * (patch.width, patch.height) + (patch.left, patch.top) - CENTRE
        colour = np.median(view.sample(pixels, cm), axis=0)
        # A clipped channel has lost its share of the cast.
        if colour.min() >= DARKEST and colour.max() <= BRIGHTEST:
            light = _to_linear(colour)
            casts.append(np.log(light / (light @ LUMINANCE)))
    if not casts or np.ptp(casts, axis=0).max() > WORST_DISAGREEMENT:
        return None
    gain = np.exp(-np.median(casts, axis=0))
    red, green, blue = gain.clip(1 / LARGEST_GAIN, LARGEST_GAIN).tolist()
    return red, green, blue


def correct_colour(pixels: Pixels, gain: Gain | None) -> Pixels:
    if gain is None:
        return pixels
    capped = np.clip(gain, 1 / LARGEST_GAIN, LARGEST_GAIN)
    light = _to_linear(np.arange(256.0))[:, None] * capped
    table = np.rint(_to_srgb(light.clip(0, 1))).astype(np.uint8)
    return np.asarray(cv2.LUT(pixels, table[None]), dtype=np.uint8)


def _to_linear(levels: Floats) -> Floats:
    return srgb_light(levels / 255)


def _to_srgb(light: Floats) -> Floats:
    return 255 * np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
