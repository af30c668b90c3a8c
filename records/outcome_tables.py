"""What the clinic's totals are read from. Every write to a patient rebuilds their rows."""

from datetime import date

from sqlmodel import Field, SQLModel

from woundtrack.core.healing.findings import WoundType
from woundtrack.core.healing.outcomes import Episode
from woundtrack.records.columns import choice_field, json_field


class OutcomeRow(SQLModel, table=True):
    __tablename__ = "outcome"
    patient_id: str = Field(foreign_key="patient.id", primary_key=True)
    episodes: tuple[Episode, ...] = json_field(tuple[Episode, ...])


class CorrectionRow(SQLModel, table=True):
    """A month's `Corrections`, as columns that the database can add up."""

    __tablename__ = "correction"
    patient_id: str = Field(foreign_key="patient.id", primary_key=True)
    model_version: str = Field(primary_key=True)
    wound_type: WoundType = choice_field(WoundType, primary_key=True)
    month: date = Field(primary_key=True)
    photos: int
    edited: int
    area_pct: float
    enlarged: int
    reduced: int
    tissue_compared: int
    granulation_points: float
    slough_points: float
    eschar_points: float
