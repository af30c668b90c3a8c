"""The tables. Change one only together with a migration."""

from dataclasses import dataclass
from datetime import date, datetime

from sqlalchemy import Index, Text
from sqlmodel import Field, SQLModel

from woundtrack.core.geometry import Size
from woundtrack.core.healing.concerns import Concern
from woundtrack.core.healing.findings import WoundType
from woundtrack.core.healing.series import Method
from woundtrack.records.columns import choice_field, json_field
from woundtrack.records.inputs import (
    ClinicSettings,
    PatientDetails,
    PatientState,
    PhotoRole,
    VisitDetails,
    WoundDetails,
    WoundState,
)
from woundtrack.records.photo_views import Result
from woundtrack.records.views import Staging


class SettingsRow(SQLModel, table=True):
    __tablename__ = "settings"
    id: int = Field(default=1, primary_key=True)
    settings: ClinicSettings = json_field(ClinicSettings)


class AuditRow(SQLModel, table=True):
    """Holds ids but no identity and no foreign key, so it can outlive an erased patient.

    Triggers refuse every change and deletion. A migration that copies the table must remake them.
    """

    __tablename__ = "audit"
    __table_args__ = (
        Index("ix_audit_actor", "actor", "at"),
        Index("ix_audit_patient_id", "patient_id", "at"),
    )
    id: int | None = Field(default=None, primary_key=True)
    at: datetime = Field(index=True)
    actor: str
    action: str
    patient_id: str | None
    subject_id: str | None


class Filed(SQLModel):
    """What has a history, and can be voided."""

    id: str = Field(primary_key=True)
    version: int = 1
    void_reason: str | None = None


class ChangeRow(SQLModel, table=True):
    """A whole copy of a filed row after each change to it."""

    __tablename__ = "change"
    id: int | None = Field(default=None, primary_key=True)
    subject_id: str = Field(index=True)
    version: int
    action: str
    note: str
    saved_by: str
    saved_at: datetime
    snapshot: str = Field(sa_type=Text)


class PatientRow(Filed, table=True):
    __tablename__ = "patient"
    __table_args__ = (Index("ix_patient_search", "search_text", "id"),)
    details: PatientDetails = json_field(PatientDetails)
    state: PatientState = choice_field(PatientState, default=PatientState.IN_CARE)
    ended_on: date | None = None
    # `index_patient` fills the rest from `details`, for queries.
    record_key: str | None = Field(default=None, unique=True, index=True)
    """Empty while voided, which frees the number."""
    name_key: str = Field(default="", index=True)
    born_on: date = Field(default=date.min, index=True)
    ward: str = Field(default="", index=True)
    search_text: str = ""


class WoundRow(Filed, table=True):
    __tablename__ = "wound"
    patient_id: str = Field(foreign_key="patient.id", index=True)
    details: WoundDetails = json_field(WoundDetails)
    state: WoundState = choice_field(WoundState, default=WoundState.OPEN)
    added_at: datetime
    opened_on: date
    ended_on: date | None = None
    ended_at: datetime | None = None
    reopened_on: date | None = None
    merged_into: str | None = Field(default=None, foreign_key="wound.id")
    split_from: str | None = Field(default=None, foreign_key="wound.id")
    stagings: tuple[Staging, ...] = json_field(tuple[Staging, ...], default=())


class VisitRow(Filed, table=True):
    __tablename__ = "visit"
    wound_id: str = Field(foreign_key="wound.id", index=True)
    details: VisitDetails = json_field(VisitDetails)
    new_baseline: bool = False
    begun_by: str
    begun_at: datetime
    confirmed_by: str | None = None
    confirmed_at: datetime | None = None


class PhotoRow(Filed, table=True):
    __tablename__ = "photo"
    visit_id: str = Field(foreign_key="visit.id", index=True)
    role: PhotoRole = choice_field(PhotoRole)
    displaced_from: PhotoRole | None = choice_field(PhotoRole, default=None)
    size: Size = json_field(Size)
    taken_on: date | None
    added_by: str
    added_at: datetime
    original_file: str = Field(index=True)
    display_file: str = Field(index=True)
    thumbnail_file: str = Field(index=True)


class RevisionRow(SQLModel, table=True):
    """Only ever added."""

    __tablename__ = "revision"
    photo_id: str = Field(foreign_key="photo.id", primary_key=True)
    number: int = Field(primary_key=True)
    result: Result = json_field(Result)
    labels_file: str = Field(index=True)
    confirmed: bool
    saved_by: str
    saved_at: datetime


class DiscardedRow(SQLModel, table=True):
    """A file to remove unless a row names it. Kept until then, so that a crash forgets none."""

    __tablename__ = "discarded"
    id: int | None = Field(default=None, primary_key=True)
    checksum: str


class DraftRow(SQLModel, table=True):
    __tablename__ = "draft"
    actor: str = Field(primary_key=True)
    key: str = Field(primary_key=True)
    content: bytes
    is_json: bool
    saved_at: datetime


@dataclass(frozen=True)
class SparkPoint:
    day: date
    area_cm2: float | None
    at_least: bool


@dataclass(frozen=True)
class Glance:
    """What the worklist shows of a wound's chart."""

    concerns: tuple[Concern, ...]
    """The clinical ones, which do not change as days pass."""
    method: Method
    sparkline: tuple[SparkPoint, ...]
    latest: SparkPoint | None
    reduction_pct: float | None
    photo_id: str | None
    awaiting_visit_id: str | None


_ORDER = ("rank", "due_on", "wound_id")
_COUNTED = ("awaiting", "last_seen_on")  # In a filter's index, so that counting reads no row.


class SummaryRow(SQLModel, table=True):
    """One for each open wound, rebuilt by every write to its patient."""

    __tablename__ = "summary"
    __table_args__ = (
        Index("ix_summary_order", *_ORDER),
        Index("ix_summary_awaiting", "awaiting", *_ORDER),
        Index("ix_summary_ward", "ward", *_ORDER, *_COUNTED, "wound_type"),
        Index("ix_summary_type", "wound_type", *_ORDER, *_COUNTED, "ward"),
    )
    wound_id: str = Field(foreign_key="wound.id", primary_key=True)
    patient_id: str = Field(foreign_key="patient.id", index=True)
    rank: int
    """Of its most worrying clinical concern."""
    awaiting: bool
    due_on: date = Field(index=True)
    last_seen_on: date | None = Field(index=True)
    ward: str
    wound_type: WoundType = choice_field(WoundType)
    glance: Glance = json_field(Glance)
    stale: bool = False
    """The settings have changed since it was built."""
