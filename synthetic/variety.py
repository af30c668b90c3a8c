"""Random scenes and props."""

from dataclasses import replace
from typing import Any, TypeVar, get_args

import numpy as np

from woundtrack.synthetic.camera import heading
from woundtrack.synthetic.spec import (
    Backdrop,
    BodyPart,
    Border,
    Colour,
    SceneSpec,
    SquareSpec,
    TissueMix,
    WoundSpec,
)
from woundtrack.synthetic.sprites import PROPS, Rgba, card_sprite, square_sprite

Option = TypeVar("Option")

SIZES_CM = (0.5, 13.0)
TISSUE_CHANCES = TissueMix(granulation=0.8, slough=0.65, eschar=0.45, other=0.1)


def random_spec(seed: int, **overrides: Any) -> SceneSpec:
    """An ordinary good photo, with every wound and the marker in frame."""
    rng = np.random.default_rng([seed, 9])
    wounds = _random_wounds(rng)
    warmth, tint = rng.normal(0, 0.06), rng.normal(0, 0.02)
    parts = get_args(BodyPart) if wounds[0].size_cm < 6 else ("limb", "torso")
    spec = SceneSpec(
        seed=seed,
        wounds=wounds,
        phototype=int(rng.integers(1, 7)),
        body=_pick(rng, parts),
        backdrop=_pick(rng, get_args(Backdrop)),
        distractors=tuple(name for name in PROPS if rng.random() < 0.07),
        marker="card" if rng.random() < 0.5 else "square",
        square=_random_square(rng),
        marker_gap_cm=rng.uniform(0.5, 2),
        marker_direction_degrees=rng.uniform(0, 360),
        marker_rotation_degrees=rng.uniform(0, 360),
        skin_margin_cm=rng.uniform(1.5, 4),
        tilt_degrees=rng.uniform(0, 30),
        tilt_direction_degrees=rng.uniform(0, 360),
        roll_degrees=rng.uniform(-20, 20),
        focal_length_35mm=_pick(rng, (24, 26, 26, 28, 28, 35, 52)),
        exif_focal_length=rng.random() < 0.75,
        blur_px=rng.uniform(0, 1),
        noise=rng.uniform(0.5, 3.5),
        exposure=rng.uniform(0.75, 1.1),
        colour_cast=(1 + warmth, 1 + tint, 1 - warmth),
        jpeg_quality=int(rng.integers(75, 96)),
    )
    spec = replace(spec, **overrides)
    if "blur_px" in overrides:
        return spec
    # The same blur in pixels would spoil a small photo.
    return replace(spec, blur_px=spec.blur_px * min(1.0, max(spec.size) / 1600))


def draw_prop(rng: np.random.Generator) -> Rgba:
    """A random marker or distractor to paste on a photo: RGBA, not premultiplied."""
    kind = rng.random()
    if kind < 0.2:
        return card_sprite(100).rgba.copy()
    if kind < 0.4:
        return draw_square(rng)
    return _pick(rng, tuple(PROPS.values()))(rng).rgba


def draw_square(rng: np.random.Generator) -> Rgba:
    """The four-colour marker, in a random order and print."""
    return square_sprite(_random_square(rng), 100).rgba


def _pick(rng: np.random.Generator, options: tuple[Option, ...]) -> Option:
    return options[rng.integers(len(options))]


def _random_wounds(rng: np.random.Generator) -> tuple[WoundSpec, ...]:
    smallest, largest = np.sqrt(SIZES_CM)
    first = WoundSpec(int(rng.integers(2**31)), rng.uniform(smallest, largest) ** 2)
    wounds = [first]
    if first.size_cm < 6 and rng.random() < 0.2:
        size = rng.uniform(SIZES_CM[0], first.size_cm)
        # An outline reaches at most about 0.7 of its size from its centre.
        x, y = heading(rng.uniform(0, 360)) * (0.7 * (first.size_cm + size) + rng.uniform(0.6, 1.5))
        wounds.append(WoundSpec(first.seed + 1, size, (float(x), float(y))))
    return tuple(replace(wound, mix=_random_mix(rng, wound.size_cm)) for wound in wounds)


def _random_mix(rng: np.random.Generator, size_cm: float) -> TissueMix:
    parts = rng.uniform(0.1, 1, 4) * (1, 0.8, 1.3, 0.35) * (rng.random(4) < TISSUE_CHANCES)
    # Small wounds seldom bare a tendon.
    parts[3] *= size_cm > 3
    if not parts[:3].any():
        parts[rng.integers(3)] = 1
    return TissueMix(*(parts / parts.sum()).tolist())


def _random_square(rng: np.random.Generator) -> SquareSpec:
    def shade(low: Colour, high: Colour) -> Colour:
        red, green, blue = rng.uniform(low, high).tolist()
        return red, green, blue

    return SquareSpec(
        order=tuple(rng.permutation(SquareSpec.order).tolist()),
        blue=shade((10, 50, 150), (60, 120, 215)),
        green=shade((15, 125, 45), (85, 180, 100)),
        yellow=shade((230, 200, 15), (252, 232, 85)),
        white=shade((238, 238, 235), (250, 250, 250)),
        border=_pick(rng, get_args(Border)),
        border_cm=int(rng.integers(10, 31)) / 100,
    )
