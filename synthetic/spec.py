"""What a scene shows and how it is photographed.

Places are centimetres on the skin's plane, x to the right and y towards the feet. Angles are
degrees, clockwise from x.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple, TypeAlias

from woundtrack.core.geometry import Point

Colour: TypeAlias = tuple[float, float, float]
"""sRGB, 0 to 255."""

BodyPart: TypeAlias = Literal["limb", "foot", "torso"]
Backdrop: TypeAlias = Literal["sheet", "drape", "floor"]
Distractor: TypeAlias = Literal["ruler", "drape", "glove", "gauze", "coin", "cloth"]
Patch: TypeAlias = Literal["blue", "green", "yellow", "white"]
Border: TypeAlias = Literal["none", "white", "black"]


class TissueMix(NamedTuple):
    """Parts of the wound's area, in any unit."""

    granulation: float = 0.0
    slough: float = 0.0
    eschar: float = 0.0
    other: float = 0.0


@dataclass(frozen=True)
class WoundSpec:
    """The same seed at another size or mix is the same wound at another visit."""

    seed: int = 0
    size_cm: float = 4.0
    """The longest distance across it."""
    centre_cm: Point = (0.0, 0.0)
    mix: tuple[float, float, float, float] = TissueMix(granulation=0.7, slough=0.3)

    def __post_init__(self) -> None:
        if self.size_cm <= 0:
            raise ValueError(f"a wound cannot be {self.size_cm} cm across")
        if min(self.mix) < 0 or sum(self.mix) <= 0:
            raise ValueError(f"a tissue mix needs some tissue and no negative part: {self.mix}")


@dataclass(frozen=True)
class SquareSpec:
    """The study's 2 × 2 cm marker. A border lies outside the 2 cm."""

    order: tuple[Patch, ...] = ("blue", "green", "yellow", "white")
    """Clockwise from the top left."""
    blue: Colour = (30, 75, 180)
    green: Colour = (40, 155, 75)
    yellow: Colour = (245, 220, 45)
    white: Colour = (246, 246, 243)
    border: Border = "none"
    border_cm: float = 0.2


@dataclass(frozen=True)
class SceneSpec:
    seed: int = 0
    """Fixes the person: skin, body and the folds of the backdrop."""
    wounds: tuple[WoundSpec, ...] = (WoundSpec(),)
    phototype: int = 3
    body: BodyPart = "limb"
    backdrop: Backdrop = "drape"
    distractors: tuple[Distractor, ...] = ()
    """None of them covers a wound or the marker. The coin and the cloth lie beside the body."""

    marker: Literal["card", "square"] | None = "card"
    square: SquareSpec = SquareSpec()
    marker_gap_cm: float = 1.0
    marker_direction_degrees: float = 0.0
    """Which side of the wounds it lies on."""
    marker_rotation_degrees: float = 0.0
    marker_bend_degrees: float = 0.0
    """The arc from its left edge to its right. Positive lifts both; the middle stays in plane."""

    size: tuple[int, int] = (1600, 1200)
    field_of_view_cm: float | None = None
    """The photo's width at its middle. None holds the wounds and marker with skin around."""
    skin_margin_cm: float = 3.0
    """How much a fitted view shows around them."""
    look_at_cm: Point | None = None
    """The middle of the photo. None centres the wounds and marker."""
    tilt_degrees: float = 0.0
    tilt_direction_degrees: float = 90.0
    """The side that the camera has moved towards."""
    roll_degrees: float = 0.0
    focal_length_35mm: int = 28
    """As EXIF has it: whole millimetres, for a frame with the diagonal of 36 × 24 mm."""
    exif_focal_length: bool = True

    blur_px: float = 0.0
    """Gaussian sigma, on top of the half pixel that any lens has."""
    noise: float = 1.5
    """Sigma, in grey levels."""
    exposure: float = 1.0
    colour_cast: tuple[float, float, float] = (1.0, 1.0, 1.0)
    """Like `exposure`, gains on linear light."""
    glare: float = 0.0
    """0 to 1. At 1 a flash burns out about half of each wound."""
    jpeg_quality: int = 92
    taken_at: datetime | None = None

    def __post_init__(self) -> None:
        if self.phototype not in range(1, 7):
            raise ValueError(f"phototypes run from 1 to 6, not {self.phototype}")
