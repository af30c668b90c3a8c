"""What the pipeline found in one photo."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Literal

from woundtrack.core.geometry import Polygon
from woundtrack.core.labels import LabelMap
from woundtrack.core.measurement import Figures, Measurement
from woundtrack.core.proportions import Shares
from woundtrack.core.scale import Scale


class Advice(StrEnum):
    """Why a photo should be taken again, or its result checked."""

    BLUR = "blur"
    DARK = "dark"
    GLARE = "glare"
    CUT_BY_FRAME = "cut_by_frame"
    UNDER_MARKER = "under_marker"
    STEEP_ANGLE = "steep_angle"
    NO_MARKER = "no_marker"
    MARKER_SMALL = "marker_small"
    MARKER_FAR = "marker_far"

    @property
    def message(self) -> str:
        return _MESSAGES[self]


_MESSAGES = {
    Advice.BLUR: "The photo is blurred. Tap the wound to focus, hold still and take it again.",
    Advice.DARK: "The photo is too dark. Add even light and take it again.",
    Advice.GLARE: "Glare hides part of the wound. Turn the flash off, blot the wound dry and "
    "take it again.",
    Advice.CUT_BY_FRAME: "The wound is cut off by the edge of the photo, so it may be larger "
    "than shown. Step back to include 4 cm of skin all round.",
    Advice.UNDER_MARKER: "The marker lies on the wound, so the wound may be larger than shown. "
    "Leave a finger's width of skin between them and take the photo again.",
    Advice.STEEP_ANGLE: "The photo was taken at a steep angle. Hold the camera parallel to the "
    "wound and take it again.",
    Advice.NO_MARKER: "No usable marker was found, so there are no sizes. Lay the card flat "
    "beside the wound, all of it in view, and take the photo again.",
    Advice.MARKER_SMALL: "The marker is too small in the photo for a precise size. Move closer "
    "and take it again.",
    Advice.MARKER_FAR: "The marker is far from the wound, so sizes may be off. Lay it close "
    "beside the wound, level with it.",
}


CHECK_MESSAGE = "Check this one: the model is unsure of the outline."


@dataclass(frozen=True)
class Confidence:
    probability: float
    """That the outline has a Dice of at least 0.7 with one that people drew."""
    needs_check: bool
    agreement: float
    """What the probability is calibrated from: the log odds that the two looks agree."""
    doubtful: tuple[Polygon, ...]
    """Around pixels whose label is in doubt, in photo pixels. One inside another is a hole."""


@dataclass(frozen=True, eq=False)
class Assessment:
    labels: LabelMap
    measurement: Measurement
    scale: Scale | None
    warnings: tuple[Advice, ...]
    model_version: str
    taken_at: datetime | None
    confidence: Confidence | None = None
    """Unknown when the model drew no outline."""

    @property
    def status(self) -> Literal["ok", "no_wound"]:
        return "ok" if self.wounds else "no_wound"

    @property
    def wounds(self) -> tuple[Figures, ...]:
        return self.measurement.wounds

    @property
    def area_cm2(self) -> float | None:
        return self.measurement.total.area_cm2 if self.measurement.total else None

    @property
    def shares(self) -> Shares:
        return self.measurement.total.shares if self.measurement.total else Shares()
