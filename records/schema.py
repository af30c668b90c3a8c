"""Every table. A column whose name ends in `_file` holds the checksum of a stored file."""

from sqlmodel import SQLModel

from woundtrack.records import (  # noqa: F401
    account_tables,
    inbox_tables,
    outcome_tables,
    rating_tables,
    tables,
)

METADATA = SQLModel.metadata
