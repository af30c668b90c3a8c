"""Accounts and their sign-ins. Every secret is stored as a hash."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from woundtrack.records.access import Role
from woundtrack.records.columns import choice_field


class AccountRow(SQLModel, table=True):
    """Never renamed or deleted, since records and the audit hold its name."""

    __tablename__ = "account"
    name_key: str = Field(primary_key=True)
    name: str
    role: Role = choice_field(Role)
    password_hash: str | None
    """Only the demo's visitor has none."""
    enabled: bool = True
    added_by: str
    added_at: datetime
    last_signed_in_at: datetime | None = None


class SignInRow(SQLModel, table=True):
    __tablename__ = "sign_in"
    token_hash: str = Field(primary_key=True)
    name_key: str = Field(foreign_key="account.name_key", index=True)
    begun_at: datetime
    ends_at: datetime


class AttemptRow(SQLModel, table=True):
    """A recent try at a password that has not proved right."""

    __tablename__ = "attempt"
    id: str = Field(primary_key=True)
    name_digest: str
    address: str
    at: datetime


class SetupLinkRow(SQLModel, table=True):
    __tablename__ = "setup_link"
    id: int = Field(default=1, primary_key=True)
    token_hash: str
