"""Which release's tables a database has, and bringing them up to date."""

from functools import cache
from pathlib import Path
from threading import Lock

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, MetaData, String, inspect

from woundtrack.core.errors import InputError
from woundtrack.records.errors import NewerRecordsError
from woundtrack.records.schema import METADATA

VERSION_TABLE = "alembic_version"
SCRIPTS = Path(__file__).with_name("migrations")

_alembic = Lock()  # It keeps the running migration in a module's globals.


def migrations_on(connection: Connection | None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    return config


@cache
def known_revisions() -> tuple[str, ...]:
    """The newest first."""
    scripts = ScriptDirectory.from_config(migrations_on(None))
    return tuple(script.revision for script in scripts.walk_revisions())


def revision_of(connection: Connection) -> str | None:
    """None for an empty database. Refuses a newer release's, and another program's."""
    revision = MigrationContext.configure(connection).get_current_revision()
    tables = set(inspect(connection).get_table_names()) - {VERSION_TABLE}
    if tables and not (revision and tables & METADATA.tables.keys()):
        raise InputError("This database holds another program's tables. Use an empty one.")
    if revision and revision not in known_revisions():
        raise NewerRecordsError
    return revision


def tables_of(connection: Connection) -> MetaData:
    """As they are at the database's own revision, with JSON as plain text."""
    tables = MetaData()
    tables.reflect(connection, only=lambda name, _: name != VERSION_TABLE)
    return tables


def upgrade(connection: Connection, revision: str = "head") -> None:
    with _alembic:
        command.upgrade(migrations_on(connection), revision)
    if connection.dialect.name == "postgresql":
        _sort_text_as_sqlite_does(connection)


def _sort_text_as_sqlite_does(connection: Connection) -> None:
    """By code point. It also keeps indexes sound when the system's locales change."""
    names = connection.dialect.identifier_preparer
    for table in tables_of(connection).tables.values():
        changes = [
            f'ALTER {names.quote(column.name)} TYPE {column.type} COLLATE "C"'
            for column in table.columns
            if isinstance(column.type, String) and not column.type.collation
        ]
        if changes and table.name in METADATA.tables:
            connection.exec_driver_sql(f"ALTER TABLE {names.quote(table.name)} {','.join(changes)}")
