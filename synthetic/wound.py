"""Draws one wound, with its rim, into a photo and its labels."""

import numpy as np
from numpy.typing import NDArray

from woundtrack.core.geometry import Pixels
from woundtrack.core.labels import Tissue
from woundtrack.synthetic.grid import Grid, visible_box
from woundtrack.synthetic.outline import Outline
from woundtrack.synthetic.paint import (
    Field,
    Planes,
    blend,
    blurred,
    lay_over,
    ramp,
    slope_towards,
    swatch,
    to_pixels,
)
from woundtrack.synthetic.skin import Surface
from woundtrack.synthetic.spec import WoundSpec
from woundtrack.synthetic.tissue import Textures, paint_bed, tissue_claims

SAMPLES_IN_A_SMALL_PHOTO = 400_000
RIMS = (  # colour, opacity, width in cm around a wound 4 cm across
    ((224, 204, 160), 0.9, 0.75),  # callus
    ((232, 212, 200), 0.8, 0.5),  # maceration
    ((220, 146, 148), 0.8, 0.36),  # new epithelium
    ((214, 142, 136), 0.35, 0.16),  # a clean edge
)


def draw_wound(
    photo: Pixels,
    labels: NDArray[np.uint8],
    surface: Surface,
    wound: WoundSpec,
    outline: Outline,
    glare: float,
) -> None:
    rng = np.random.default_rng([wound.seed, 3])
    camera, origin = surface.grid.camera, outline.centre
    rim_colour, rim_opacity, rim_cm = RIMS[rng.integers(len(RIMS))]
    rim_cm *= rng.uniform(0.7, 1.2) * (wound.size_cm / 4) ** 0.35
    margin = 3 + round(2.4 * rim_cm * camera.pixels_per_cm(origin))
    box = visible_box(camera, camera.project(outline.points[::4]), margin)
    if not box.area:
        return

    grid = Grid.over(camera, box, max(SAMPLES_IN_A_SMALL_PHOTO, labels.size / 8))
    distance = outline.distance_cm(*grid.places)
    fineness = rng.uniform(0.8, 1.3) * (wound.size_cm / 4) ** 0.3
    noise = Textures.sampled(rng, grid, outline, fineness)
    claims = tissue_claims(wound, outline, grid, distance)
    bed, height, wetness = paint_bed(wound, noise, claims)

    softness = max(0.7 * grid.step_cm, rng.uniform(0.015, 0.08) * fineness)
    in_bed = ramp(distance, softness, -softness)
    wall_cm = rng.uniform(0.2, 0.55) * (wound.size_cm / 4) ** 0.6
    wall = ramp(distance, -wall_cm, 0)
    bed *= 1 - swatch((0.7, 1.1, 1.05)) * (
        wall * wall * (rng.uniform(0.15, 0.4) + noise.veins / 14)
    )

    outwards = distance / rim_cm
    rim = ramp(outwards * (1 + 0.25 * np.clip(noise.patches + noise.veins / 2, -1.8, 3)), 1.1, 0.1)
    skin = _rim_colour(rim_colour, surface, noise, outwards)
    depth_cm = wall_cm * rng.uniform(0.15, 0.9)
    flakes = 0.005 * (noise.blotches + noise.strands)
    height = blend(rim * (0.1 * rim_cm + flakes), height, in_bed)
    height += depth_cm * ramp(distance, -wall_cm, 0.4 * rim_cm)
    lean = slope_towards(surface.light, height) / grid.step_cm

    colour = blend(skin, bed, in_bed)
    colour *= grid.resampled(surface.shade, surface.grid) * (
        0.96 + 0.34 * np.tanh(np.minimum(lean, 0.4))
    )
    shine = _highlights(grid, surface, height, lean) * wetness * in_bed * rng.uniform(0.45, 1)
    shine *= ramp(noise.patches, 1.8, -0.6)
    if glare:
        level = float(np.interp(glare, (0, 0.3, 1), (3, 1.3, -0.1)))
        flash = ramp(0.85 * noise.veins + 0.5 * noise.cobbles, level - 0.5, level)
        shine = np.maximum(shine, 1.3 * flash * in_bed)
    colour = blend(colour, swatch((255, 250, 248)), shine)

    opacity = np.maximum(in_bed, rim * rim_opacity * ramp(noise.blotches, -3.5, 0.8))
    lay_over(photo[box.slices()], grid.enlarged(to_pixels(colour)), grid.enlarged(opacity))
    _label(labels[box.slices()], grid, outline, distance, claims)


def _rim_colour(
    colour: tuple[int, int, int], surface: Surface, noise: Textures, outwards: Field
) -> Planes:
    tinted = swatch(0.72 * np.array(colour) + 0.28 * surface.tone)
    scaly = tinted * (1 + swatch((0.03, 0.04, 0.055)) * (noise.strands + 0.4 * noise.cobbles))
    stained = ramp(outwards, 0.4, -0.1) * ramp(noise.veins, -1.5, 1.5)
    return blend(scaly, tinted * swatch((0.8, 0.55, 0.52)), stained)


def _highlights(grid: Grid, surface: Surface, height: Field, lean: Field) -> Field:
    """Glints where the wet surface mirrors the lamp."""
    sideways = slope_towards(surface.light[::-1] * (1, -1), height) / grid.step_cm
    off_mirror = (lean - 0.33) ** 2 + sideways**2
    return blurred(ramp(off_mirror, 0.02, 0.002) + 0.12 * ramp(off_mirror, 0.12, 0), 0.7)


def _label(
    labels: NDArray[np.uint8],
    grid: Grid,
    outline: Outline,
    distance: Field,
    claims: dict[Tissue, Field],
) -> None:
    """Label the pixels whose centres lie in the wound."""
    distance = grid.enlarged(distance)
    inside = distance < 0
    if grid.size != grid.box.size:
        rows, columns = np.nonzero(abs(distance) < 2 * grid.step_cm)
        full = Grid.over(grid.camera, grid.box)
        places = full.places_of(columns.astype(np.float32), rows.astype(np.float32))
        inside[rows, columns] = outline.distance_cm(*places) < 0
    labels[inside] = Tissue.GRANULATION
    for tissue, claim in claims.items():
        labels[inside & (grid.enlarged(claim) > 0)] = tissue
