"""What a person records at a visit. `None` always means not assessed."""

from enum import StrEnum, auto
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator


class Form(BaseModel):
    """Values that a person typed, checked."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", str_strip_whitespace=True, allow_inf_nan=False
    )


class Choice(StrEnum):
    @property
    def label(self) -> str:
        return self.replace("_", " ").capitalize()

    @property
    def rank(self) -> int:
        """Its place among the choices, from 0."""
        return list(type(self)).index(self)


class WoundType(Choice):
    PRESSURE = auto()
    DIABETIC_FOOT = auto()
    VENOUS = auto()
    ARTERIAL = auto()
    SURGICAL = auto()
    TRAUMATIC = auto()
    OTHER = auto()


class InfectionSign(Choice):
    REDNESS = auto()
    WARMTH = auto()
    SWELLING = auto()
    PUS = auto()
    FRIABLE_TISSUE = auto()
    SPREADING_REDNESS = auto()
    FEVER = auto()


class Exudate(Choice):
    """In the order of their PUSH points."""

    NONE = auto()
    LIGHT = auto()
    MODERATE = auto()
    HEAVY = auto()


class WorstTissue(Choice):
    """In the order of their PUSH points."""

    CLOSED = auto()
    EPITHELIAL = auto()
    GRANULATION = auto()
    SLOUGH = auto()
    ESCHAR = auto()


class ExudateType(Choice):
    SEROUS = auto()
    SEROSANGUINEOUS = auto()
    SANGUINEOUS = auto()
    PURULENT = auto()


class Odour(Choice):
    NONE = auto()
    FAINT = auto()
    MODERATE = auto()
    STRONG = auto()


class Edge(Choice):
    ATTACHED = auto()
    EPITHELIALISING = auto()
    UNATTACHED = auto()
    ROLLED = auto()
    CALLUSED = auto()
    MACERATED = auto()


class Skin(Choice):
    HEALTHY = auto()
    MACERATED = auto()
    RED = auto()
    DRY = auto()
    EXCORIATED = auto()
    INDURATED = auto()
    OEDEMATOUS = auto()


Span = Annotated[float, Field(ge=0, le=100)]
Depth = Annotated[float, Field(ge=0, le=30)]
Clock = Annotated[int, Field(ge=1, le=12)]


class Pocket(Form):
    """Undermining or a tunnel, by the clock, with 12 toward the head."""

    depth_cm: Depth
    from_clock: Clock
    to_clock: Clock | None = None


class Findings(Form):
    """An empty tuple means that someone looked and found none."""

    length_cm: Span | None = None
    """By ruler, head to toe."""
    width_cm: Span | None = Field(default=None, validate_default=True)
    depth_cm: Depth | None = None
    undermining: tuple[Pocket, ...] | None = None
    tunnels: tuple[Pocket, ...] | None = None
    worst_tissue: WorstTissue | None = None
    infection_signs: tuple[InfectionSign, ...] | None = None
    exudate: Exudate | None = None
    exudate_type: ExudateType | None = None
    odour: Odour | None = None
    edge: tuple[Edge, ...] | None = None
    surrounding_skin: tuple[Skin, ...] | None = None
    exposed_bone: bool | None = None
    exposed_tendon: bool | None = None
    pain: Annotated[int, Field(ge=0, le=10)] | None = None
    debrided: bool | None = None
    dressing: str = Field(default="", max_length=500)
    notes: str = Field(default="", max_length=20_000)

    @property
    def ruler_cm2(self) -> float | None:
        if self.length_cm is None or self.width_cm is None:
            return None
        return self.length_cm * self.width_cm

    @field_validator("width_cm")
    @classmethod
    def _pairs_with_length(cls, width: float | None, info: ValidationInfo) -> float | None:
        if "length_cm" not in info.data:  # The length has its own error.
            return width
        length = info.data["length_cm"]
        if (length is None) != (width is None):
            raise ValueError("Give both length and width, or neither.")
        if (length == 0) != (width == 0):
            raise ValueError("Length and width are both 0 for a closed wound, or both above 0.")
        return width

    @field_validator("worst_tissue")
    @classmethod
    def _closed_has_no_size(
        cls, tissue: WorstTissue | None, info: ValidationInfo
    ) -> WorstTissue | None:
        if tissue is WorstTissue.CLOSED and info.data.get("length_cm"):
            raise ValueError("A closed wound has no length or width.")
        return tissue
