"""Rounds of rating a research data set. They name no patient."""

from datetime import datetime
from enum import auto

from sqlmodel import Field, SQLModel

from woundtrack.core.geometry import Box, Size
from woundtrack.core.healing.findings import Choice
from woundtrack.records.columns import choice_field, json_field


class Kind(Choice):
    RATING = auto()
    REFINED = auto()
    """A consensus that a researcher has edited."""
    MAJORITY = auto()
    """Takes the refined consensus back. Its labels are empty."""


class RoundRow(SQLModel, table=True):
    __tablename__ = "rating_round"
    id: str = Field(primary_key=True)
    number: int
    dataset: str
    checksums: dict[str, str] = json_field(dict[str, str])
    """Of each photo, by its id in the data set. The photos stay in the data set's folder."""
    model_version: str | None
    """Of the set whose labels raters start from. None starts them from blank."""
    is_open: bool
    opened_by: str
    opened_at: datetime


class RatingRow(SQLModel, table=True):
    """Only ever added. The latest counts."""

    __tablename__ = "rating"
    id: int | None = Field(default=None, primary_key=True)
    round_id: str = Field(foreign_key="rating_round.id", index=True)
    photo_name: str
    kind: Kind = choice_field(Kind)
    size: Size = json_field(Size)
    box: Box = json_field(Box)
    labels_file: str = Field(index=True)
    saved_by: str
    saved_at: datetime


class SeenRow(SQLModel, table=True):
    """Someone was shown the raters' labels of a photo, and so is no longer blind to them."""

    __tablename__ = "rating_seen"
    round_id: str = Field(foreign_key="rating_round.id", primary_key=True)
    actor: str = Field(primary_key=True)
    photo_name: str = Field(primary_key=True)
