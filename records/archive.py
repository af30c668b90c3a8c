"""A backup's file: a tar laid out like a data folder, with a manifest at its end."""

import hashlib
import os
import sqlite3
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from time import time
from typing import IO

from pydantic import BaseModel
from sqlalchemy import Engine

from woundtrack.records.disk import durable_file, sync_folders
from woundtrack.records.files import name_of
from woundtrack.records.folder import DATABASE, FILES, DataFolder, scratch_in
from woundtrack.records.migrating import revision_of
from woundtrack.records.snapshots import opened, take_snapshot

MANIFEST = "manifest.json"
FORMAT = 1


class Manifest(BaseModel):
    format: int
    revision: str
    made_at: datetime
    checksums: dict[str, str]
    """Of every member but the stored files, whose names are their checksums."""
    has_files: bool
    """One made before a migration or a restore has none, since neither removes any."""
    lost: list[str]
    """Files that were missing or damaged already."""


class Checksums:
    """A set that spills to disk, so that memory stays level however many files there are."""

    def __init__(self) -> None:
        self._store = sqlite3.connect("")
        self._store.execute("CREATE TABLE seen (checksum TEXT PRIMARY KEY) WITHOUT ROWID")

    def add(self, checksum: str) -> None:
        self._store.execute("INSERT OR IGNORE INTO seen VALUES (?)", [checksum])

    def __contains__(self, checksum: str) -> bool:
        return any(self._store.execute("SELECT 1 FROM seen WHERE checksum = ?", [checksum]))

    def close(self) -> None:
        self._store.close()


class ArchiveWriter:
    def __init__(self, tar: tarfile.TarFile) -> None:
        self._tar = tar
        self._checksums: dict[str, str] = {}

    def add_stored_file(self, checksum: str, content: bytes) -> None:
        self._add(f"{FILES}/{name_of(checksum)}", BytesIO(content))

    def add(self, name: str, path: Path) -> None:
        self._checksums[name] = checksum_at(path)
        with path.open("rb") as file:
            self._add(name, file)

    def finish(self, snapshot: Path, has_files: bool, lost: list[str]) -> None:
        with opened(snapshot) as connection:
            revision = revision_of(connection)
        assert revision
        self.add(DATABASE, snapshot)
        manifest = Manifest(
            format=FORMAT,
            revision=revision,
            made_at=datetime.now(UTC),
            checksums=self._checksums,
            has_files=has_files,
            lost=lost,
        )
        self._add(MANIFEST, BytesIO(manifest.model_dump_json(indent=1).encode()))

    def _add(self, name: str, content: IO[bytes]) -> None:
        member = tarfile.TarInfo(name)
        member.size, member.mode, member.mtime = content.seek(0, os.SEEK_END), 0o600, int(time())
        content.seek(0)
        self._tar.addfile(member, content)
        forget_members(self._tar)


@contextmanager
def writing(path: Path) -> Iterator[tuple[ArchiveWriter, Path]]:
    """Also gives a path for the snapshot. The archive appears whole or not at all."""
    with scratch_in(path.parent) as scratch:
        unfinished = scratch / "unfinished.tar"
        with durable_file(unfinished) as file, tarfile.open(fileobj=file, mode="w") as tar:
            yield ArchiveWriter(tar), scratch / DATABASE
        unfinished.replace(path)
    sync_folders(path.parent)


def keep_rows(engine: Engine, folder: DataFolder, occasion: str) -> Path:
    """A backup without the files, in the data folder."""
    path = folder.new_backup(occasion).with_suffix(".tar")
    with writing(path) as (archive, snapshot):
        take_snapshot(engine, snapshot)
        archive.finish(snapshot, has_files=False, lost=[])
    return path


def checksum_at(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def files_under(folder: Path) -> list[Path]:
    """Through links too, since a model set may be one."""
    walk = os.walk(folder, followlinks=True)
    return sorted(Path(parent, name) for parent, _, names in walk for name in names)


def forget_members(tar: tarfile.TarFile) -> None:
    """tarfile would list every one in memory."""
    vars(tar)["members"].clear()
