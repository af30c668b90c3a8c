"""The records at one moment, as a SQLite file, and rows copied between any two databases."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

from sqlalchemy import Connection, Engine, Table, bindparam, func, or_, select

from woundtrack.records.database import reading, sqlite_engine, sqlite_trouble
from woundtrack.records.errors import DatabaseDamagedError
from woundtrack.records.migrating import revision_of, tables_of, upgrade

ROWS_AT_A_TIME = 100


@contextmanager
def opened(path: Path) -> Iterator[Connection]:
    """A snapshot's file."""
    engine = sqlite_engine(path, is_scratch=True)
    try:
        with engine.connect() as connection:
            yield connection
    finally:
        engine.dispose()


def take_snapshot(engine: Engine, path: Path) -> None:
    """SQLite's commits wait while its pages are copied. PostgreSQL's do not wait at all."""
    path.unlink(missing_ok=True)
    with reading(engine) as live, opened(path) as copy:
        revision = revision_of(live)
        if revision is None:
            raise DatabaseDamagedError("it has no tables")
        if live.dialect.name == "sqlite":
            try:  # In one step, since every call's audit row would start a stepwise copy again.
                _driver(live).backup(_driver(copy))
            except sqlite3.Error as error:
                raise sqlite_trouble(error) or error from None
        else:
            upgrade(copy, revision)
            copy_rows(live, copy)
            copy.commit()


def copy_rows(source: Connection, target: Connection) -> None:
    """Into empty tables of the same revision."""
    originals = tables_of(source).tables
    for table in tables_of(target).sorted_tables:
        original = originals.get(table.name)
        if original is None:
            raise DatabaseDamagedError(f"it has no table {table.name}")
        # Wounds name each other in any order, so those columns wait until all rows are there.
        own = [key.parent.name for key in table.foreign_keys if key.column.table is table]
        plain = select(*(column for column in original.columns if column.name not in own))
        for rows in _batches(source, plain):
            target.execute(table.insert(), rows)
        if own:
            keys = {f"key_{column.name}": column for column in table.primary_key}
            links = select(
                *(original.c[column.name].label(key) for key, column in keys.items()),
                *(original.c[name] for name in own),
            ).where(or_(*(original.c[name].is_not(None) for name in own)))
            link = table.update().where(*(column == bindparam(key) for key, column in keys.items()))
            for rows in _batches(source, links):
                target.execute(link, rows)
        if target.dialect.name == "postgresql":
            _continue_numbering(target, table)


def faults_of(snapshot: Connection) -> Iterator[str]:
    """In its pages, its indexes and its foreign keys."""
    for (fault,) in snapshot.exec_driver_sql("PRAGMA integrity_check").all():
        if fault != "ok":
            yield " ".join(fault.split())
    for table, row, parent, _ in snapshot.exec_driver_sql("PRAGMA foreign_key_check").all():
        yield f"row {row} of {table} names a {parent} that is not there"


def _batches(source: Connection, query: Any) -> Iterator[list[dict[str, Any]]]:
    with source.execute(query.execution_options(yield_per=ROWS_AT_A_TIME)) as result:
        for rows in result.mappings().partitions():
            yield [dict(row) for row in rows]


def _continue_numbering(target: Connection, table: Table) -> None:
    """A sequence does not notice rows that bring their own numbers."""
    if (column := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(f'"{table.name}"', column.name)
        target.execute(select(func.setval(sequence, func.max(column))))


def _driver(connection: Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.driver_connection)
