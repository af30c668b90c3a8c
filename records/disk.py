"""Writes that outlast a power cut, and room kept for the day the disk fills."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from woundtrack.records.errors import DiskFullError

RESERVE_BYTES = 2 * 2**20


@contextmanager
def durable_file(path: Path) -> Iterator[IO[bytes]]:
    """For its owner alone. It appears whole or not at all."""
    with full_disk_in_words():
        file = NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False)  # noqa: SIM115
        try:
            with file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            Path(file.name).replace(path)
        finally:  # A full disk should not stay full of halves.
            Path(file.name).unlink(missing_ok=True)
    sync_folders(path.parent)


def sync_folders(*folders: Path) -> None:
    """A new name is durable only once its folder is."""
    for folder in folders if os.name == "posix" else ():
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def full_disk_in_words() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise DiskFullError from error
        raise


def check_room(folder: Path, size: int) -> None:
    """Files leave the last of the disk to the database."""
    if shutil.disk_usage(folder).free < size + RESERVE_BYTES:
        raise DiskFullError


def tend_reserve(path: Path) -> None:
    """Even a read writes its audit row. So this file holds room, and gives it up on a full disk."""
    with suppress(OSError, DiskFullError):
        free = shutil.disk_usage(path.parent).free
        if free < RESERVE_BYTES // 4:
            path.unlink(missing_ok=True)
        elif free > 4 * RESERVE_BYTES and not path.exists():
            with durable_file(path) as file:
                file.write(os.urandom(RESERVE_BYTES))  # Some disks would compress zeros.
