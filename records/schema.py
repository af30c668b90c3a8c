"""Every table. A column whose name ends in `_file` holds the checksum of a stored file."""

from sqlmodel import SQLModel

from woundtrack.records import account_tables, inbox_tables, rating_tables, tables  # noqa: F401

METADATA = SQLModel.metadata
