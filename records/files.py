"""Files, each stored once under its checksum."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from fsspec.core import url_to_fs
from fsspec.implementations.local import LocalFileSystem

from woundtrack.records.errors import MissingFileError


def checksum_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class FileStore:
    def __init__(self, url: str) -> None:
        self._system, self._root = url_to_fs(url)

    def put(self, content: bytes) -> str:
        """Returns the checksum once the file is durable. A damaged copy is replaced."""
        checksum = checksum_of(content)
        try:
            self.get(checksum)
        except MissingFileError:
            if isinstance(self._system, LocalFileSystem):
                _write_durably(Path(self._path(checksum)), content)
            else:  # An object store shows an object only once it holds all of it.
                self._system.pipe_file(self._path(checksum), content)
        return checksum

    def get(self, checksum: str) -> bytes:
        try:
            content: bytes = self._system.cat_file(self._path(checksum))
        except FileNotFoundError:
            raise MissingFileError from None
        if checksum_of(content) != checksum:
            raise MissingFileError
        return content

    def has(self, checksum: str) -> bool:
        return bool(self._system.isfile(self._path(checksum)))

    def remove(self, checksum: str) -> None:
        """Other rows may name the same file: call `Transaction.discard_files`, which checks."""
        with suppress(FileNotFoundError):
            self._system.rm_file(self._path(checksum))

    def _path(self, checksum: str) -> str:
        return f"{self._root}/{checksum[:2]}/{checksum}"


def _write_durably(path: Path, content: bytes) -> None:
    """fsspec neither syncs nor renames into place."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False) as file:
        try:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        except OSError:  # A full disk should not stay full of halves.
            Path(file.name).unlink()
            raise
    Path(file.name).replace(path)
    if os.name == "posix":  # A new name is durable only once its folder is.
        for folder in path.parents[:3]:
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
