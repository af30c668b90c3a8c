"""Reading a backup back, trusting none of it until it is checked."""

import tarfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePosixPath, PureWindowsPath
from shutil import copyfileobj
from typing import IO

from pydantic import ValidationError
from sqlalchemy.exc import DBAPIError

from woundtrack.core.errors import InputError
from woundtrack.records.archive import (
    FORMAT,
    MANIFEST,
    Checksums,
    Manifest,
    checksum_at,
    forget_members,
)
from woundtrack.records.disk import durable_file
from woundtrack.records.errors import DatabaseDamagedError, NewerRecordsError
from woundtrack.records.files import checksum_of, name_of
from woundtrack.records.folder import DATABASE, FILES, MODELS
from woundtrack.records.migrating import known_revisions, upgrade
from woundtrack.records.named_files import named_checksums
from woundtrack.records.snapshots import faults_of, opened


class BadArchiveError(InputError):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path} is not a sound woundtrack backup: {cause}.")


def unpack_and_check(path: Path, into: Path) -> Manifest:
    """Reads all of it. Leaves its model sets there, and its database, brought up to date."""
    manifest, found = None, {}
    with closing(Checksums()) as held, _refusing(path):
        for name, content in _members(path):
            if name == MANIFEST:
                manifest = Manifest.model_validate_json(content.read())
            elif name.startswith(f"{FILES}/"):
                held.add(_checked(path, name, checksum_of(content.read())))
            elif name == DATABASE or _is_of_a_model_set(name):
                found[name] = _unpack(content, into / name)
            else:
                raise BadArchiveError(path, f"it holds {name}")
        if manifest is None:
            raise BadArchiveError(path, "it is cut short, or has no manifest")
        if manifest.format > FORMAT or manifest.revision not in known_revisions():
            raise NewerRecordsError
        for name in sorted({DATABASE, *found, *manifest.checksums}):
            if found.get(name, "") != manifest.checksums.get(name):
                raise BadArchiveError(path, f"{name} is damaged or missing")
        with opened(into / DATABASE) as rows:
            if fault := next(faults_of(rows), None):
                raise BadArchiveError(path, fault)
            upgrade(rows)
            rows.commit()
            lost = set(manifest.lost)
            for checksum in named_checksums(rows) if manifest.has_files else ():
                if checksum not in held and checksum not in lost:
                    raise BadArchiveError(path, f"{FILES}/{name_of(checksum)} is missing")
    return manifest


def stored_files(path: Path) -> Iterator[tuple[str, bytes]]:
    """Each one's checksum and content, in turn."""
    with _refusing(path):
        for name, member in _members(path):
            if name.startswith(f"{FILES}/"):
                content = member.read()
                yield _checked(path, name, checksum_of(content)), content


def _members(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(path) as tar:
        while member := tar.next():
            forget_members(tar)
            if not member.isfile() or not (content := tar.extractfile(member)):
                raise BadArchiveError(path, f"{member.name} is not a file")
            yield member.name, content


@contextmanager
def _refusing(path: Path) -> Iterator[None]:
    try:
        yield
    except (tarfile.TarError, EOFError, zlib.error):
        raise BadArchiveError(path, "it is cut short, or is another kind of file") from None
    except ValidationError:
        raise BadArchiveError(path, "its manifest is damaged") from None
    except (DatabaseDamagedError, DBAPIError):
        raise BadArchiveError(path, "its database is damaged") from None


def _checked(path: Path, name: str, checksum: str) -> str:
    if name != f"{FILES}/{name_of(checksum)}":
        raise BadArchiveError(path, f"{name} is damaged")
    return checksum


def _is_of_a_model_set(name: str) -> bool:
    """And leads nowhere else, on any system."""
    parts = PurePosixPath(name).parts
    is_plain = parts == PureWindowsPath(name).parts and ".." not in parts
    return is_plain and len(parts) > 1 and parts[0] == MODELS


def _unpack(content: IO[bytes], path: Path) -> str:
    """Returns the checksum of what reached the disk."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with durable_file(path) as file:
        copyfileobj(content, file)
    return checksum_at(path)
