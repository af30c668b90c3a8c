"""Whole skin and what lies behind it. Only the grain needs many samples."""

from dataclasses import dataclass

import cv2
import numpy as np

from woundtrack.core.geometry import Box, Floats, Pixels
from woundtrack.synthetic.camera import heading, turned
from woundtrack.synthetic.grid import Grid
from woundtrack.synthetic.layout import Layout
from woundtrack.synthetic.outline import Outline
from woundtrack.synthetic.paint import (
    Field,
    Planes,
    blend,
    blurred,
    ramp,
    slope_towards,
    swatch,
    to_pixels,
)
from woundtrack.synthetic.spec import SceneSpec, WoundSpec

SKIN_TONES = (
    (232, 194, 178),
    (222, 177, 152),
    (204, 155, 125),
    (178, 126, 92),
    (134, 89, 64),
    (88, 59, 46),
)
BACKDROP_RANGES = {
    "sheet": ((222, 224, 226), (232, 232, 238)),
    "drape": ((58, 118, 165), (100, 150, 200)),
    "floor": ((52, 52, 50), (72, 66, 64)),
}
MOST_SMOOTH_SAMPLES = 200_000
MOST_GRAIN_SAMPLES = 2_000_000


@dataclass(frozen=True, eq=False)
class Surface:
    """What a wound needs to know to sit in its skin."""

    tone: Floats
    light: Floats
    """The direction in the photo that light comes from."""
    grid: Grid
    shade: Field


def draw_skin(spec: SceneSpec, layout: Layout) -> tuple[Pixels, Surface]:
    rng = np.random.default_rng([spec.seed, 2])
    frame = Box.covering(layout.camera.size)
    grid = Grid.over(layout.camera, frame, min(frame.area / 4, MOST_SMOOTH_SAMPLES))
    tone = SKIN_TONES[spec.phototype - 1] * rng.uniform(0.98, 1.02, 3) * rng.uniform(0.95, 1.03)
    if spec.body == "foot":
        # Soles have little pigment.
        tone += 0.25 * (SKIN_TONES[1] - tone)
    light = turned(heading(rng.uniform(200, 340)), spec.roll_degrees)

    colour = _pigment(rng, grid, tone)
    for wound, outline in zip(spec.wounds, layout.outlines, strict=True):
        colour *= _periwound(grid, wound, outline, spec.phototype)

    fullness = layout.body.fullness(*grid.places)
    height = np.sqrt(np.maximum(fullness, 0) + 0.02)
    relief = height * (0.6 * layout.body.half_width_cm) + 0.07 * grid.noise(rng, "smooth", 4.5)
    lean = np.tanh(slope_towards(light, blurred(relief, 1.5)) / grid.step_cm)
    shade = 0.52 + 0.48 * height + 0.17 * lean
    # Light that has passed through skin makes its shadows warm.
    colour *= shade + swatch((0.1, 0, -0.03)) * (1 - shade)
    sheen = ramp(abs(lean - 0.15) + 1.5 * (1 - height), 0.45, 0) * rng.uniform(0.04, 0.16)
    colour = blend(colour, swatch((245, 238, 238)), sheen)

    edge = 2.5 * grid.step_cm / layout.body.half_width_cm
    on_body = ramp(fullness, -edge, edge)
    if on_body.min() < 1:
        colour = blend(_backdrop(spec, grid, light, fullness), colour, on_body)

    photo = grid.enlarged(to_pixels(colour))
    fine = Grid.over(layout.camera, frame, MOST_GRAIN_SAMPLES)
    grain = fine.enlarged(_grain(rng, fine, light, on_body))
    cv2.multiply(photo, cv2.merge([grain] * 3), photo, scale=1 / 128)
    return photo, Surface(tone, light, grid, shade)


def _pigment(rng: np.random.Generator, grid: Grid, tone: Floats) -> Planes:
    blood = grid.noise(rng, "rough", 1.6) * rng.uniform(0.012, 0.035)
    melanin = grid.noise(rng, "rough", 3.0) * rng.uniform(0.015, 0.045)
    melanin += ramp(grid.noise(rng, "smooth", 0.3), 2.1, 3.6) * rng.uniform(0.02, 0.22)
    absorbed = swatch((0.15, 1, 0.8)) * blood + swatch((0.8, 1, 1.2)) * melanin
    return np.asarray(swatch(tone) * (1 - absorbed))


def _periwound(grid: Grid, wound: WoundSpec, outline: Outline, phototype: int) -> Planes:
    """Gains for the skin around a wound: red on pale skin, dusky on dark."""
    rng = np.random.default_rng([wound.seed, 1])
    reach = rng.uniform(0.5, 1.3) * (0.3 + wound.size_cm**0.5 / 2)
    blotches = grid.noise(rng, "rough", 1.4, origin=outline.centre)
    distance = np.maximum(outline.distance_cm(*grid.places), 0) / reach
    nearness = np.exp(-distance * (1 + 0.35 * distance)) * (1 + 0.22 * blotches)
    dusky = min(1.0, (phototype - 1) / 5 + rng.uniform(0, 0.7) ** 2)
    absorbed = (1 - dusky) * swatch((0.07, 0.3, 0.25)) + dusky * swatch((0.3, 0.37, 0.28))
    return np.asarray(1 - absorbed * rng.uniform(0.5, 1.2) * nearness, np.float32)


def _backdrop(spec: SceneSpec, grid: Grid, light: Floats, fullness: Field) -> Planes:
    rng = np.random.default_rng([spec.seed, 3])
    colour = swatch(rng.uniform(*BACKDROP_RANGES[spec.backdrop]))
    folds = grid.noise(rng, "smooth", 3.5, stretch=3)
    creases = grid.noise(rng, "smooth", 2.5, stretch=4)
    cloth = 0.3 * folds - 0.16 * np.sqrt(creases * creases + 0.03)
    lean = np.tanh(slope_towards(light, blurred(cloth, 1.6)) / grid.step_cm)
    shade: Field = (0.94 + 0.3 * lean) * (1 - 0.45 * ramp(fullness, -0.75, 0.25))
    return colour * shade


def _grain(rng: np.random.Generator, grid: Grid, light: Floats, on_body: Field) -> Pixels:
    """Pores and fine lines, as one gain a pixel where 128 changes nothing."""
    pores = grid.noise(rng, "cobbles", 0.075, stretch=1.6, degrees=rng.uniform(-30, 30))
    lines = grid.noise(rng, "rough", 0.3, stretch=rng.uniform(1, 4), degrees=rng.uniform(-25, 25))
    embossed = slope_towards(light, lines) * min(4.0, 0.05 / grid.step_cm)
    grain = pores * rng.uniform(1.2, 2.4) + embossed * rng.uniform(1.5, 3.5) + lines
    grain *= cv2.resize(0.3 + 0.7 * on_body, grid.size)
    return np.asarray(cv2.convertScaleAbs(grain, beta=128), np.uint8)
