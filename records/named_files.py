"""Keeping rows and stored files in step: no row loses its file, and no erased file stays.

A file is shared by every row with the same content, and is put before its row is written. So it is
removed only under the write lock, and a new row's file is looked for again under that lock.
"""

from collections.abc import Collection, Iterable, Iterator

from sqlalchemy import Column, Connection, Engine, delete, inspect, select, union
from sqlalchemy.orm import Session
from sqlmodel import col

from woundtrack.core.errors import InputError
from woundtrack.records.database import reading
from woundtrack.records.files import FileStore
from woundtrack.records.schema import METADATA
from woundtrack.records.tables import DiscardedRow

FILES_AT_A_TIME = 50
_SUFFIX = "_file"


def file_columns() -> list[Column[str]]:
    columns = (column for table in METADATA.tables.values() for column in table.columns)
    return [column for column in columns if column.name.endswith(_SUFFIX)]


def unnamed(connection: Connection, checksums: Collection[str]) -> set[str]:
    """Those that no row names."""
    named = union(*(select(column).where(column.in_(checksums)) for column in file_columns()))
    return set(checksums).difference(connection.scalars(named))


def is_named(engine: Engine, checksum: str) -> bool:
    """Now, as against in a snapshot."""
    with reading(engine) as connection:
        return not unnamed(connection, [checksum])


def named_checksums(connection: Connection) -> Iterator[str]:
    named = union(*(select(column).where(column.is_not(None)) for column in file_columns()))
    yield from connection.scalars(named)


def check_new_files(session: Session, files: FileStore) -> None:
    """Before a flush: refuse a row whose file was removed since it was put."""
    checksums = {
        checksum
        for row in (*session.new, *session.dirty)
        for name, value in inspect(row).attrs.items()
        if name.endswith(_SUFFIX)
        for checksum in value.history.added
        if checksum
    }
    if checksums and not all(map(files.has, unnamed(session.connection(), checksums))):
        raise InputError("This photo or outline was removed while you saved it. Save it again.")


def queue_for_removal(session: Session, checksums: Iterable[str]) -> None:
    session.add_all(DiscardedRow(checksum=checksum) for checksum in set(checksums))


def remove_discarded(engine: Engine, files: FileStore) -> None:
    """A few at a time, so that the clinic works on. Calling again finishes an interrupted run."""
    checksum = col(DiscardedRow.checksum)
    with reading(engine) as connection:  # There is seldom any, and then no need for the lock.
        queued = connection.scalars(select(checksum).limit(1)).all()
    while queued:
        with engine.begin() as connection:
            queued = connection.scalars(select(checksum).limit(FILES_AT_A_TIME)).all()
            for unwanted in unnamed(connection, queued):
                files.remove(unwanted)
            connection.execute(delete(DiscardedRow).where(checksum.in_(queued)))
