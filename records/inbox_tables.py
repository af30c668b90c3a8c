"""Photos on their way to a visit."""

from datetime import date, datetime

from sqlmodel import Field, SQLModel

from woundtrack.core.geometry import Size
from woundtrack.records.columns import json_field
from woundtrack.records.photo_views import Result


class InboxRow(SQLModel, table=True):
    """It names no patient. It is assigned while a photo that is not voided has its original."""

    __tablename__ = "inbox"
    id: str = Field(primary_key=True)
    name: str
    taken_at: datetime | None = json_field(datetime | None, nullable=False)
    """As the camera wrote it, often with no zone."""
    day: date | None
    """The camera's, or the one that a person gave."""
    size: Size = json_field(Size)
    result: Result = json_field(Result)
    added_by: str
    original_file: str = Field(index=True, unique=True)
    display_file: str
    thumbnail_file: str
    labels_file: str
