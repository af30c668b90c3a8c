"""What people enter, checked apart from the tables."""

from dataclasses import dataclass
from datetime import date
from enum import auto
from typing import Annotated, TypeVar
from uuid import uuid4
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, ConfigDict, Field, ValidationError, field_validator
from tzlocal import get_localzone_name

from woundtrack.core.healing.course import Rules
from woundtrack.core.healing.findings import Choice, Findings, Form, WoundType
from woundtrack.core.healing.imported import ImportedTracing
from woundtrack.core.labels import LabelMap
from woundtrack.core.palette import Palette
from woundtrack.core.scale import Scale
from woundtrack.records.errors import InvalidError, words_for

AnyForm = TypeVar("AnyForm", bound=Form)

EARLIEST_DAY = date(1900, 1, 1)


def new_id() -> str:
    """Make one when a form opens and pass it to the creating call, which is then safe to repeat."""
    return uuid4().hex


def validated(form: type[AnyForm], **values: object) -> AnyForm:
    """Build a form, or raise InvalidError. Nested forms may be dicts; their fields keep their
    own names, so an error in `findings.pain` is under `pain`."""
    try:
        return form.model_validate(values)
    except ValidationError as error:
        fields: dict[str, str] = {}
        for fault in error.errors():
            path = [str(part) for part in fault["loc"] if part not in ("findings", "rules")]
            fields.setdefault(path[0] if path else "", words_for(fault))
        raise InvalidError(fields) from None


class Sex(Choice):
    FEMALE = auto()
    MALE = auto()
    OTHER = auto()


class PatientState(Choice):
    IN_CARE = auto()
    DISCHARGED = auto()
    DIED = auto()


class Side(Choice):
    LEFT = auto()
    RIGHT = auto()
    MIDLINE = auto()


class BodyView(Choice):
    FRONT = auto()
    BACK = auto()
    SOLES = auto()


class WoundState(Choice):
    OPEN = auto()
    HEALED = auto()
    AMPUTATED = auto()
    SURGICALLY_CLOSED = auto()
    TRANSFERRED = auto()
    LOST_TO_FOLLOW_UP = auto()
    DISCHARGED = auto()
    DIED = auto()
    MERGED = auto()
    SPLIT = auto()


class Stage(Choice):
    STAGE_1 = auto()
    STAGE_2 = auto()
    STAGE_3 = auto()
    STAGE_4 = auto()
    UNSTAGEABLE = auto()
    DEEP_TISSUE = auto()


class PhotoRole(Choice):
    MEASURED = auto()
    BEFORE_DEBRIDEMENT = auto()
    AFTER_DEBRIDEMENT = auto()
    EXTRA = auto()


def _known_zone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        raise ValueError("Name a time zone, such as Europe/Lisbon.") from None


ReviewDays = Annotated[int, Field(ge=1, le=365)]
Share = Annotated[float, Field(ge=0, le=1)]


class ChosenModelSet(Form):
    model_config = ConfigDict(str_strip_whitespace=False)

    name: str
    """Of its folder."""
    version: str


class ClinicSettings(Form):
    time_zone: Annotated[str, AfterValidator(_known_zone)] = Field(
        default_factory=lambda: get_localzone_name() or "UTC"
    )
    review_days: ReviewDays = 7
    palette: Palette = Palette.CLINICAL
    rules: Rules = Rules()
    model_set: ChosenModelSet | None = None
    """The shipped set, if none is given. Only `switch_model_set` changes it."""


class PatientDetails(Form):
    family_name: str = Field(min_length=1, max_length=100)
    given_name: str = Field(default="", max_length=100)
    born_on: date
    record_number: str = Field(min_length=1, max_length=50)
    ward: str = Field(default="", max_length=100)
    sex: Sex | None = None
    phototype: Annotated[int, Field(ge=1, le=6)] | None = None
    """Fitzpatrick's I to VI."""
    notes: str = Field(default="", max_length=20_000)

    @property
    def name(self) -> str:
        return f"{self.given_name} {self.family_name}".strip()

    @field_validator("ward")
    @classmethod
    def _single_spaced(cls, ward: str) -> str:
        return " ".join(ward.split())


class BodyPosition(Form):
    """As shares of the body map's width and height, from its top left."""

    view: BodyView
    x: Share
    y: Share


class WoundDetails(Form):
    wound_type: WoundType
    site: str = Field(min_length=1, max_length=100)
    side: Side | None = None
    position: BodyPosition | None = None
    onset: date | None = None
    present_on_admission: bool | None = None
    palliative: bool = False
    review_days: ReviewDays | None = None
    """The clinic's interval, if none is given."""
    notes: str = Field(default="", max_length=20_000)

    @property
    def name(self) -> str:
        """Such as "Left heel"."""
        site = self.site
        if self.side in (Side.LEFT, Side.RIGHT) and not site.lower().startswith(self.side):
            site = f"{self.side} {site if site[:2].isupper() else site[0].lower() + site[1:]}"
        return site[0].upper() + site[1:]


class Imported(Form):
    """What a spreadsheet said of a visit, and no form here can change."""

    confirmed_by: str = Field(default="", max_length=200)
    """Where it was first recorded."""
    tracing: ImportedTracing | None = None
    before_debridement: ImportedTracing | None = None


class VisitDetails(Form):
    day: date | None = None
    """May stay unknown until the visit is confirmed."""
    findings: Findings = Findings()
    imported: Imported | None = None


@dataclass(frozen=True, eq=False)
class Correction:
    """A person's version of what a photo shows."""

    labels: LabelMap
    scale: Scale | None
    head_degrees: float | None = None
    """Clockwise from the top of the photo. Until someone gives it, the top is assumed."""
    wraps_around: bool = False
    """The wound curves out of sight, so its area is "at least"."""
