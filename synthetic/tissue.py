"""Which tissue lies where in a wound's bed, and what each looks like."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from woundtrack.core.geometry import Floats
from woundtrack.core.labels import Tissue
from woundtrack.synthetic.grid import Grid
from woundtrack.synthetic.outline import Outline
from woundtrack.synthetic.paint import Field, Planes, blend, ramp, swatch
from woundtrack.synthetic.spec import WoundSpec


@dataclass(frozen=True, eq=False)
class Look:
    colour: Planes
    height_cm: Field
    wetness: float


@dataclass(frozen=True, eq=False)
class Textures:
    """Noise that the tissues of one wound share, since sampling it is what takes the time."""

    blotches: Field
    cobbles: Field
    strands: Field
    veins: Field


def tissue_claims(
    wound: WoundSpec, outline: Outline, grid: Grid, distance_cm: Field
) -> dict[Tissue, Field]:
    """Positive where each tissue covers the granulation. Later ones lie over earlier ones.

    Each is a fixed landscape flooded to a level, so a change of mix moves the same patches' shores.
    """
    rng = np.random.default_rng([wound.seed, 2])
    radius, origin = outline.radius_cm, outline.centre
    along, across = outline.own_axes(*grid.places)
    inwards = np.minimum(-distance_cm / radius, 0.5)
    broad = grid.noise(rng, "smooth", 1.1 * radius, origin=origin)
    ragged = grid.noise(rng, "rough", 0.6 * radius, stretch=1.5, origin=origin)
    landscapes = {
        Tissue.OTHER: 2 * inwards
        - 4 * abs(across - rng.uniform(-0.3, 0.3))
        - along**2
        + ragged / 5,
        Tissue.ESCHAR: 0.7 * broad + 0.22 * ragged + rng.uniform(1.5, 5) * inwards,
        Tissue.SLOUGH: 0.7 * broad + rng.uniform(0.4, 0.9) * ragged + rng.uniform(-2, 3) * inwards,
    }
    parts = dict(zip(Tissue, wound.mix, strict=True))
    free, claims = distance_cm < 0, {}
    for tissue, landscape in landscapes.items():
        share = parts[tissue] and parts[tissue] / sum(parts.values())
        del parts[tissue]
        if share == 1:
            claims[tissue] = np.ones_like(landscape)
        elif share and free.any():
            claims[tissue] = landscape - float(np.quantile(landscape[free], 1 - share))
            free &= claims[tissue] <= 0
    return dict(reversed(claims.items()))


def _shade_of(rng: np.random.Generator, *colours: tuple[int, int, int]) -> Planes:
    """A random mixture that mostly stays near one of them."""
    mixture: Floats = rng.dirichlet([0.6] * len(colours)) @ np.array(colours)
    return swatch(mixture)


def _granulation(rng: np.random.Generator, noise: Textures) -> Look:
    red = _shade_of(rng, (192, 48, 50), (150, 36, 44), (208, 92, 92), (200, 70, 54))
    colour = red * (1 + swatch((0.06, 0.19, 0.16)) * (noise.blotches + 0.35 * noise.cobbles))
    film = ramp(noise.strands + noise.veins, 0.8, 3.5) * rng.uniform(0.1, 0.5)
    bumps = noise.cobbles * ramp(noise.veins, -2, 1.2) * rng.uniform(0.004, 0.013)
    return Look(blend(colour, swatch((226, 152, 138)), film), bumps + 0.012 * noise.blotches, 1.0)


def _slough(rng: np.random.Generator, noise: Textures) -> Look:
    cream = _shade_of(rng, (220, 192, 112), (224, 206, 160), (186, 154, 84), (184, 174, 122))
    colour = cream * (1 + swatch((0.04, 0.055, 0.1)) * (noise.strands - 0.7 * noise.blotches))
    stain = ramp(noise.veins - 0.5 * noise.strands, 0.2, 2.6) * rng.uniform(0.3, 0.7)
    colour = blend(colour, swatch((172, 104, 62)), stain)
    return Look(colour, 0.03 + 0.009 * noise.strands + 0.006 * noise.blotches, 0.7)


def _eschar(rng: np.random.Generator, noise: Textures) -> Look:
    black = _shade_of(rng, (28, 23, 24), (60, 38, 30), (44, 30, 36), (50, 45, 42))
    leather = ramp(noise.blotches + 0.4 * noise.strands, -0.3, 2.6) * rng.uniform(0.25, 0.8)
    cracks = ramp(abs(noise.veins), 0.14, 0) * rng.uniform(0, 1)
    colour = blend(black, swatch((104, 68, 46)), leather) * (1 - 0.4 * cracks)
    height = 0.05 + 0.012 * noise.blotches + 0.006 * noise.strands - 0.012 * cracks
    return Look(colour, height, rng.uniform(0.1, 0.5))


def _tendon(rng: np.random.Generator, noise: Textures) -> Look:
    pearl = _shade_of(rng, (234, 226, 214), (228, 212, 204), (230, 222, 196))
    colour = pearl * (1 + swatch((0.025, 0.04, 0.045)) * noise.strands)
    return Look(colour, 0.05 + 0.004 * noise.strands, 0.9)


LOOKS: dict[Tissue, Callable[[np.random.Generator, Textures], Look]] = {
    Tissue.GRANULATION: _granulation,
    Tissue.SLOUGH: _slough,
    Tissue.ESCHAR: _eschar,
    Tissue.OTHER: _tendon,
}


def paint_bed(
    wound: WoundSpec, noise: Textures, claims: dict[Tissue, Field]
) -> tuple[Planes, Field, Field]:
    """The bed's colour, height in centimetres and wetness."""

    def look_of(tissue: Tissue) -> Look:
        return LOOKS[tissue](np.random.default_rng([wound.seed, 4, tissue]), noise)

    base = look_of(Tissue.GRANULATION)
    colour, height = base.colour, base.height_cm
    wetness = np.full_like(height, base.wetness)
    for tissue, claim in claims.items():
        look = look_of(tissue)
        # Slough thins out into a film; the others end more sharply.
        fade = 0.45 if tissue == Tissue.SLOUGH else 0.14
        cover = ramp(claim, -fade, fade)
        if tissue == Tissue.ESCHAR:
            colour = colour * (1 - swatch((0.25, 0.36, 0.42)) * ramp(claim, -0.45, 0.1))
        colour = blend(colour, look.colour, cover)
        height = blend(height, look.height_cm, cover)
        wetness += (look.wetness - wetness) * cover
    return colour, height, wetness
