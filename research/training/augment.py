"""Changes of light, skin and camera that must not change the labels."""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from woundtrack.core.geometry import Pixels

GAMMA = 2.2
# How much of each channel deep brown skin reflects, beside fair skin.
MELANIN = np.array([0.42, 0.33, 0.29], np.float32)


def to_pixels(values: np.ndarray) -> Pixels:
    return np.asarray(np.clip(values + 0.5, 0, 255), np.uint8)


def darken_skin(pixels: Pixels, wound: NDArray[np.bool_], rng: Generator) -> Pixels:
    """Wound beds have no pigment. The change starts a random way out, so it marks no edge."""
    distance = cv2.distanceTransform((~wound).astype(np.uint8), cv2.DIST_L2, 3)
    skin = np.clip((distance - rng.uniform(-4, 8)) / rng.uniform(4, 40), 0, 1)
    return to_pixels(pixels * MELANIN ** (rng.uniform(0.4, 1.2) * skin[..., None]))


def relight(pixels: Pixels, rng: Generator) -> Pixels:
    warmth, tint = rng.normal(0, 0.17), rng.normal(0, 0.06)
    gain = np.exp([warmth, tint, -warmth]) * 2 ** np.clip(rng.normal(-0.1, 0.5), -1.5, 0.8)
    contrast = np.exp(rng.normal(0, 0.13))
    curves = 255 * np.linspace(0, 1, 256)[:, None] ** contrast * gain ** (1 / GAMMA)
    lit = cv2.LUT(pixels, to_pixels(curves)[None]).astype(np.float32)
    grey = lit.mean(axis=2, keepdims=True)
    lit = grey + (lit - grey) * float(np.exp(rng.normal(0, 0.17)))
    if rng.random() < 0.3:
        shade = rng.uniform(0.55, 1.15, (3, 3)).astype(np.float32)
        lit *= cv2.resize(shade, lit.shape[1::-1], interpolation=cv2.INTER_CUBIC)[..., None]
    return to_pixels(lit)


def degrade(pixels: Pixels, rng: Generator) -> Pixels:
    """Soft or sharpened, noisy, compressed."""
    picture: np.ndarray = pixels
    if rng.random() < 0.4:
        soft = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.6, 1.8))
        sharpening = rng.choice([-1, rng.uniform(0.5, 1.5)])
        picture = cv2.addWeighted(picture, 1 + sharpening, soft, -sharpening, 0)
    if rng.random() < 0.3:
        picture = to_pixels(picture + rng.normal(0, rng.uniform(1, 7), picture.shape))
    if rng.random() < 0.25:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 90))]
        picture = np.asarray(cv2.imdecode(cv2.imencode(".jpg", picture, quality)[1], -1))
    return picture
