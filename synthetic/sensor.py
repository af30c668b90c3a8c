"""What the lamp, the lens and the sensor do to a picture."""

import zlib
from functools import cache

import cv2
import numpy as np

from woundtrack.core.geometry import Pixels
from woundtrack.synthetic.paint import Field
from woundtrack.synthetic.spec import SceneSpec

NOISE_TILE = 509
"""A prime, so that it never lines up with JPEG's blocks."""


def expose(photo: Pixels, spec: SceneSpec) -> Pixels:
    # Two photos of one person must not share their noise.
    rng = np.random.default_rng([spec.seed, zlib.crc32(photo[::16, ::16].tobytes())])
    y, x = np.mgrid[-1:1:32j, -1:1:32j] + rng.uniform(-0.3, 0.3, (2, 1, 1))
    falloff = np.round(255 * (0.98 - 0.035 * (x * x + y * y))).astype(np.uint8)
    cv2.multiply(photo, cv2.merge([cv2.resize(falloff, spec.size)] * 3), photo, scale=1 / 255)
    if spec.blur_px:
        cv2.GaussianBlur(photo, (0, 0), spec.blur_px, photo)
    cv2.LUT(photo, _gain_table(spec), photo)
    if spec.noise:
        width, height = spec.size
        noise = np.roll(_unit_noise(), rng.integers(NOISE_TILE, size=2), (0, 1))[:height, :width]
        levels = np.clip(np.rint(noise * spec.noise), -127, 127).astype(np.int8)
        tiled = np.tile(levels, (height // NOISE_TILE + 1, width // NOISE_TILE + 1, 1))
        cv2.add(photo, tiled[:height, :width], photo, dtype=cv2.CV_8U)
    return photo


def _gain_table(spec: SceneSpec) -> Pixels:
    coded = np.arange(256)[:, None, None] / 255
    linear = np.where(coded > 0.04045, ((coded + 0.055) / 1.055) ** 2.4, coded / 12.92)
    linear = np.minimum(linear * spec.exposure * np.array(spec.colour_cast), 1)
    coded = np.where(linear > 0.0031308, 1.055 * linear ** (1 / 2.4) - 0.055, linear * 12.92)
    return np.asarray(np.rint(255 * coded), np.uint8)


@cache
def _unit_noise() -> Field:
    """Mostly in brightness, as a phone leaves it."""
    noise = np.random.default_rng(0).standard_normal((NOISE_TILE, NOISE_TILE, 4), np.float32)
    return 0.8 * noise[..., :1] + 0.6 * noise[..., 1:]
