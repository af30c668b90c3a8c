"""Small tools for painting with arrays."""

from functools import cache
from typing import Any, Literal, TypeAlias, cast

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from woundtrack.core.geometry import Floats, Pixels

Field: TypeAlias = NDArray[np.floating[Any]]
"""One number a pixel, in single precision for speed."""

Planes: TypeAlias = Field
"""3 x height x width, 0 to 255. Channels come first because numpy is far quicker that way."""

Pattern: TypeAlias = Literal["smooth", "rough", "cobbles"]

TILE = 512
TEXELS_PER_FEATURE = {"smooth": 8, "rough": 32, "cobbles": 8}


@cache
def tile(pattern: Pattern) -> Field:
    """Noise that wraps around, with mean 0 and deviation 1."""
    rng = np.random.default_rng(0)
    feature = TEXELS_PER_FEATURE[pattern]
    if pattern == "cobbles":
        gaps = (rng.random((TILE, TILE)) > 1 / feature**2).astype(np.uint8)
        distance = cv2.distanceTransform(np.pad(gaps, 32, "wrap"), cv2.DIST_L2, 5)
        values = -cv2.GaussianBlur(distance**1.5, (0, 0), 0.9)[32:-32, 32:-32]
    else:
        cycles = np.hypot(np.fft.fftfreq(TILE)[:, None], np.fft.rfftfreq(TILE)) * feature
        if pattern == "smooth":
            gain = np.exp(-((cycles * 1.6) ** 2))
        else:
            gain = (cycles**2 + 0.12) ** -0.85 * np.exp(-((cycles / 8) ** 2))
        values = np.fft.irfft2(np.fft.rfft2(rng.normal(size=(TILE, TILE))) * gain)
    return np.asarray((values - values.mean()) / values.std(), np.float32)


def ramp(values: Field, zero_at: float, one_at: float) -> Field:
    """0 up to `zero_at`, 1 from `one_at`, and a smooth step between."""
    step = (values - float(zero_at)) * float(1 / (one_at - zero_at))
    np.clip(step, 0, 1, out=step)
    return cast(Field, step * step * (3 - 2 * step))


def swatch(colour: ArrayLike) -> Planes:
    return np.asarray(colour, np.float32).reshape(3, 1, 1)


def blend(under: Planes, over: Planes, opacity: Field) -> Planes:
    blended = (over - under) * opacity
    blended += under
    return blended


def blurred(values: Field, sigma: float) -> Field:
    return cast(Field, cv2.GaussianBlur(values, (0, 0), sigma))


def slope_towards(light: Floats, height: Field) -> Field:
    """How far each pixel's surface leans towards the light, in height per pixel."""
    x, y = light / 2
    kernel = np.array([[0, y, 0], [x, 0, -x], [0, -y, 0]], np.float32)
    return cast(Field, cv2.filter2D(height, -1, kernel, borderType=cv2.BORDER_REPLICATE))


def to_pixels(planes: Planes) -> Pixels:
    return cast(Pixels, cv2.merge(list(np.clip(planes + 0.5, 0, 255).astype(np.uint8))))


def lay_over(under: Pixels, over: Pixels, opacity: Field) -> None:
    under[:] = cv2.blendLinear(over, under, opacity, 1 - opacity)
