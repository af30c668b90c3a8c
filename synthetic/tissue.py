"""Which tissue lies where in a wound's bed, and what each looks like."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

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

    patches: Field
    blotches: Field
    veins: Field
    cobbles: Field
    fibres: Field
    strands: Field
    """The fibres, meandering."""

    @classmethod
    def sampled(
        cls, rng: np.random.Generator, grid: Grid, outline: Outline, scale: float
    ) -> "Textures":
        noise = partial(grid.noise, rng, origin=outline.centre)
        patches, veins = noise("rough", 2.2 * scale), noise("smooth", 0.75 * scale)
        fibres = noise("rough", 0.3 * scale, stretch=3.5, degrees=outline.degrees)
        strands = grid.swirled(fibres, 0.07 * scale * veins, 0.06 * scale * patches)
        blotches, cobbles = noise("rough", 0.7 * scale), noise("cobbles", 0.17 * scale)
        return cls(patches, blotches, veins, cobbles, fibres, strands)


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
        Tissue.ESCHAR: 0.7 * broad + 0.22 * ragged + rng.uniform(0.3, 5) * inwards,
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


def _two_tone(rng: np.random.Generator, noise: Field, *colours: tuple[int, int, int]) -> Planes:
    return blend(_shade_of(rng, *colours), _shade_of(rng, *colours), ramp(noise, -1.5, 1.5))


def _granulation(rng: np.random.Generator, noise: Textures) -> Look:
    reds = (186, 52, 52), (128, 34, 40), (204, 104, 102), (194, 80, 62), (158, 66, 72)
    cobbles = noise.cobbles * ramp(noise.veins - noise.patches, -3.5, 1.5) * rng.uniform(0.4, 1.1)
    mottle = 0.6 * noise.blotches + 0.55 * noise.patches + 0.55 * cobbles
    colour = _two_tone(rng, noise.patches, *reds) * (1 + swatch((0.07, 0.17, 0.15)) * mottle)
    film = ramp(noise.strands + noise.veins - cobbles, 0.8, 4) * rng.uniform(0.15, 0.55)
    height = 0.016 * cobbles + 0.012 * noise.blotches + 0.015 * noise.veins
    return Look(blend(colour, swatch((220, 152, 134)), film), height, 1.0)


def _slough(rng: np.random.Generator, noise: Textures) -> Look:
    creams = (216, 186, 112), (226, 210, 172), (168, 132, 72), (176, 166, 124), (212, 176, 130)
    strands = noise.strands * ramp(noise.patches - noise.veins, -2, 1.5)
    mottle = 0.8 * strands - 0.5 * noise.blotches - 0.7 * noise.patches
    colour = _two_tone(rng, noise.veins, *creams) * (1 + swatch((0.045, 0.06, 0.1)) * mottle)
    thin = ramp(noise.blotches + 0.5 * (noise.cobbles - strands), 0.5, 3) * rng.uniform(0.3, 0.75)
    height = 0.03 + 0.013 * strands + 0.004 * noise.cobbles + 0.024 * noise.veins - 0.03 * thin
    return Look(blend(colour, swatch((172, 92, 62)), thin), height, 0.85)


def _eschar(rng: np.random.Generator, noise: Textures) -> Look:
    blacks = (24, 20, 21), (62, 38, 28), (42, 28, 32), (52, 48, 46), (30, 26, 24)
    leather = ramp(noise.patches + 0.4 * noise.strands, -0.6, 2.4) * rng.uniform(0.2, 0.8)
    colour = blend(_two_tone(rng, noise.veins, *blacks), swatch((102, 66, 44)), leather)
    cracks = ramp(abs(noise.veins + 0.3 * noise.blotches), 0.2, 0) * rng.uniform(0, 1) ** 2
    dry_scale = ramp(noise.blotches - 0.6 * noise.cobbles, 1.2, 3.2) * rng.uniform(0, 45)
    colour = colour * (1 - 0.45 * cracks + 0.07 * (noise.strands + noise.cobbles)) + dry_scale
    height = 0.05 + 0.014 * noise.blotches + 0.009 * noise.strands - 0.014 * cracks
    return Look(colour, height, rng.uniform(0.15, 0.6))


def _tendon(rng: np.random.Generator, noise: Textures) -> Look:
    pearl = _shade_of(rng, (226, 214, 198), (220, 196, 186), (222, 208, 178))
    colour: Planes = pearl * (1 + swatch((0.03, 0.05, 0.06)) * (noise.fibres + 0.6 * noise.patches))
    colour = blend(colour, swatch((204, 118, 112)), 0.5 * ramp(noise.veins - noise.fibres, 0.5, 3))
    return Look(colour, 0.05 + 0.005 * noise.fibres, 0.9)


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
        fade = 0.4 if tissue == Tissue.SLOUGH else 0.12
        cover = ramp(claim + 0.3 * fade * noise.cobbles, -fade, fade)
        if tissue != Tissue.SLOUGH:
            # Old blood gathers along their borders.
            colour = colour * (1 - swatch((0.22, 0.36, 0.42)) * ramp(claim, -0.55, 0.1))
        colour = blend(colour, look.colour, cover)
        height = blend(height, look.height_cm, cover)
        wetness += (look.wetness - wetness) * cover
    return colour, height, wetness
