"""What the browser may send. Nothing from it is used before it has passed through here."""

from typing import Annotated, Literal, Self, TypeAlias

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, field_validator

from woundtrack.core.errors import InputError
from woundtrack.core.geometry import Point
from woundtrack.core.labels import LabelMap
from woundtrack.core.scale import Scale
from woundtrack.dashboard.editor.rows import Rows, from_rows, to_rows
from woundtrack.dashboard.editor.tracing import Tracing

# A large wound in a 48-megapixel photo takes about 200,000.
MAX_ROW_NUMBERS = 4_000_000
MAX_SCALE_POINTS = 4

Name: TypeAlias = Annotated[str, Field(max_length=64)]


class Payload(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Edit(Payload):
    """The rows that changed, with the scale and the head direction as they now are."""

    rows: Rows
    scale: Scale | None
    head_degrees: float | None

    @classmethod
    def drawing(cls, tracing: Tracing) -> Self:
        """The edit that draws all of `tracing` on a bare photo."""
        rows = to_rows(tracing.labels)
        return cls(rows=rows, scale=tracing.scale, head_degrees=tracing.head_degrees)

    def applied_to(self, labels: LabelMap) -> Tracing:
        if self.rows:
            labels = from_rows(to_rows(labels) | self.rows, labels.photo_size)
        return Tracing(labels, self.scale, self.head_degrees)

    @field_validator("rows")
    @classmethod
    def _is_bounded(cls, rows: Rows) -> Rows:
        if len(rows) + sum(map(len, rows.values())) > MAX_ROW_NUMBERS:
            raise ValueError("too large")
        return rows

    @field_validator("scale")
    @classmethod
    def _maps_a_plane(cls, scale: Scale | None) -> Scale | None:
        if scale:
            matrix = np.array(scale.homography)
            if matrix.shape != (3, 3) or np.linalg.matrix_rank(matrix) < 3:
                raise ValueError("not a homography")
            if not 2 <= len(scale.points) <= MAX_SCALE_POINTS:
                raise ValueError("wrong number of points")
        return scale


class Load(Payload):
    kind: Literal["load"]


class ShowDetail(Payload):
    kind: Literal["detail"]
    box: tuple[int, int, int, int]


class SetScale(Payload):
    kind: Literal["scale"]
    points: list[Point] = Field(max_length=MAX_SCALE_POINTS)
    lengths_cm: list[float] = Field(max_length=2)


class Submit(Payload):
    kind: Literal["draft", "save", "fill"]
    start: Name
    """The fingerprint of the tracing that `edit` changes."""
    edit: Edit


Request: TypeAlias = Load | ShowDetail | SetScale | Submit
_REQUEST: TypeAdapter[Request] = TypeAdapter(Annotated[Request, Field(discriminator="kind")])


class Envelope(Payload):
    target: Name
    """Stands for the photo and the key."""
    id: Name
    """The same when a request is sent again."""
    body: object

    @classmethod
    def addressed_to(cls, target: str, message: object) -> Self | None:
        try:
            envelope = cls.model_validate(message)
        except ValidationError:
            return None
        return envelope if envelope.target == target else None

    def open(self) -> Request:
        try:
            return _REQUEST.validate_python(self.body)
        except ValidationError as error:
            raise InputError("The last change could not be read. Undo it and try again.") from error
