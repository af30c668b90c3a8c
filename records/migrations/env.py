"""Run by Alembic, on the connection that `migrating.migrations_on` hands it."""

from typing import Any, Literal

from alembic import context
from sqlalchemy import TypeDecorator

from woundtrack.records.schema import METADATA


def _plain_type(kind: str, item: Any, _: object) -> str | Literal[False]:
    """A migration names only SQLAlchemy's own types, so later changes to ours cannot alter it."""
    if kind == "type" and isinstance(item, TypeDecorator):
        return f"sa.{item.impl_instance!r}"
    return False


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=METADATA,
    render_item=_plain_type,
    render_as_batch=True,  # SQLite alters a table by copying it.
)
with context.begin_transaction():
    context.run_migrations()
