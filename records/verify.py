"""Checking the database and every stored file, while the clinic works."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from sqlalchemy import Connection, select
from sqlalchemy.exc import DBAPIError

from woundtrack.core.errors import InputError
from woundtrack.records.access import Actor, Right
from woundtrack.records.clinic import Clinic
from woundtrack.records.errors import DatabaseDamagedError
from woundtrack.records.files import FileStore, name_of
from woundtrack.records.folder import BACKUPS, BEFORE_RESTORE, DATABASE, DataFolder, scratch_in
from woundtrack.records.named_files import file_columns, is_named, named_checksums, unnamed
from woundtrack.records.schema import METADATA
from woundtrack.records.snapshots import ROWS_AT_A_TIME, faults_of, opened, take_snapshot
from woundtrack.records.transaction import audited

REPAIR = "To put back lost photos and change no record, run woundtrack restore FILE --files-only."


@dataclass(frozen=True)
class Verdict:
    damage: tuple[str, ...]
    """A line each, with ids and no identity."""
    row_count: int
    file_count: int
    strays: tuple[str, ...]
    """Files that no row names, as a refused or interrupted save leaves. They harm no record."""


def verify(clinic: Clinic) -> Verdict:
    """Works on a snapshot, so it writes nothing to a database that may be damaged."""
    damage: list[str] = []
    row_count = file_count = 0
    strays: list[str] = []
    with scratch_in(clinic.data_dir) as scratch:
        try:
            take_snapshot(clinic.engine, scratch / DATABASE)
            with opened(scratch / DATABASE) as rows:
                damage += (f"database: {fault}" for fault in faults_of(rows))
                for table in METADATA.sorted_tables:
                    try:
                        row_count += sum(1 for _ in rows.execute(select(table)))
                    except (ValueError, TypeError, DBAPIError):  # Their words quote the row.
                        damage.append(f"database: a row of {table.name} cannot be read")
                for checksum in named_checksums(rows):
                    file_count += 1
                    if clinic.files.find(checksum) is None and is_named(clinic.engine, checksum):
                        damage.append(describe_loss(rows, clinic.files, checksum))
                strays += _strays(rows, clinic.files)
        except (DatabaseDamagedError, DBAPIError) as error:
            damage.append(f"database: {getattr(error, 'orig', error)}")
    return Verdict(tuple(damage), row_count, file_count, tuple(strays))


def remove_strays(clinic: Clinic, actor: Actor, verdict: Verdict) -> None:
    """Refused wherever they might be some other rows' files."""
    if verdict.damage:
        raise InputError("Put the damage right before removing any file.")
    if DataFolder(clinic.data_dir).backups(BEFORE_RESTORE):
        raise InputError(
            f"These files may belong to {BACKUPS}/{BEFORE_RESTORE}-* in the data folder. "
            "Delete those first, if they are no longer wanted."
        )
    if len(verdict.strays) > verdict.file_count:
        raise InputError("Most stored files are unknown here. They may be another clinic's.")
    with audited(clinic, actor, "remove stray files", Right.ADMINISTER) as tx:
        tx.discard_files(verdict.strays)


def describe_loss(rows: Connection, files: FileStore, checksum: str) -> str:
    holders = [
        f"{column.name} of {column.table.name} {'/'.join(map(str, key))}"
        for column in file_columns()
        for key in rows.execute(
            select(*column.table.primary_key).where(column == checksum).limit(3)
        )
    ]
    state = "damaged" if files.has(checksum) else "missing"
    return f"file {name_of(checksum)} is {state}: {', '.join(holders)}"


def _strays(rows: Connection, files: FileStore) -> Iterator[str]:
    stored = files.checksums()
    while batch := list(islice(stored, ROWS_AT_A_TIME)):
        yield from unnamed(rows, batch)
