"""Files, each stored once under its checksum, in a folder or on S3."""

import hashlib
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import monotonic

from fsspec import filesystem
from sqlalchemy import URL

from woundtrack.records.disk import check_room, durable_file, full_disk_in_words, sync_folders
from woundtrack.records.errors import FilesDownError, MissingFileError

CHECKSUM = re.compile(r"[0-9a-f]{64}")
S3_CONNECT_SECONDS, S3_READ_SECONDS = 2, 10
S3_REST_SECONDS = 2.0
"""After a failure, calls fail at once for so long, or a page would wait for each photo in turn."""


def checksum_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def name_of(checksum: str) -> str:
    return f"{checksum[:2]}/{checksum}"


class FileStore(ABC):
    def put(self, content: bytes) -> str:
        """Returns the checksum once the file is durable. A damaged copy is replaced."""
        checksum = checksum_of(content)
        if self._read(checksum) != content:
            self._write(checksum, content)
        return checksum

    def get(self, checksum: str) -> bytes:
        content = self._read(checksum) if CHECKSUM.fullmatch(checksum) else None
        if content is None or checksum_of(content) != checksum:
            raise MissingFileError
        return content

    def find(self, checksum: str) -> bytes | None:
        """None if it is missing or damaged. A store that is down still raises."""
        try:
            return self.get(checksum)
        except FilesDownError:
            raise
        except MissingFileError:
            return None

    def those_readable(self, checksums: Iterable[tuple[str, str]]) -> dict[str, bytes]:
        """By the key before each checksum. A list of thumbnails gets by without the rest."""
        found = {}
        for key, checksum in checksums:
            with suppress(MissingFileError):
                found[key] = self.get(checksum)
        return found

    @abstractmethod
    def has(self, checksum: str) -> bool:
        """Without reading it."""

    @abstractmethod
    def remove(self, checksum: str) -> None:
        """Other rows may name the same file: call `Transaction.discard_files`, which checks."""

    @abstractmethod
    def checksums(self) -> Iterator[str]: ...

    @abstractmethod
    def _read(self, checksum: str) -> bytes | None: ...

    @abstractmethod
    def _write(self, checksum: str, content: bytes) -> None: ...


class FolderStore(FileStore):
    def __init__(self, root: Path) -> None:
        self._root = root

    def put(self, content: bytes) -> str:
        with self._trouble_in_words():
            checksum = super().put(content)
            # Also for a file that was there: its writer may have been killed before this step.
            sync_folders(*self._path(checksum).parents[:3])
        return checksum

    def has(self, checksum: str) -> bool:
        with self._trouble_in_words():
            return self._path(checksum).is_file()

    def remove(self, checksum: str) -> None:
        with self._trouble_in_words():
            if (path := self._path(checksum)).exists():
                path.unlink()
                sync_folders(path.parent)

    def checksums(self) -> Iterator[str]:
        return filter(CHECKSUM.fullmatch, (path.name for path in self._root.glob("*/*")))

    def _read(self, checksum: str) -> bytes | None:
        try:
            return self._path(checksum).read_bytes()
        except OSError:
            return None

    def _write(self, checksum: str, content: bytes) -> None:
        path = self._path(checksum)
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        check_room(path.parent, len(content))
        with durable_file(path) as file:
            file.write(content)

    def _path(self, checksum: str) -> Path:
        return self._root / name_of(checksum)

    @contextmanager
    def _trouble_in_words(self) -> Iterator[None]:
        try:
            with full_disk_in_words():
                yield
        except OSError as error:
            raise FilesDownError(str(error.strerror)) from error


class S3Store(FileStore):
    """S3 shows an object only once it holds all of it."""

    def __init__(self, url: URL) -> None:
        self._root = f"{url.host}/{url.database or ''}".rstrip("/")
        self._system = filesystem(
            "s3",
            key=url.username,
            secret=url.password,
            endpoint_url=url.query.get("endpoint"),
            client_kwargs={"region_name": url.query.get("region")},
            config_kwargs={
                "connect_timeout": S3_CONNECT_SECONDS,
                "read_timeout": S3_READ_SECONDS,
                "retries": {"total_max_attempts": 2, "mode": "standard"},
            },
            max_concurrency=1,  # Or each read would first ask for the size.
            use_listings_cache=False,  # Other servers write too.
            skip_instance_cache=True,
        )
        self._system.retries = 1  # botocore has tried again already.
        self._rests_until, self._cause = 0.0, ""

    def has(self, checksum: str) -> bool:
        with self._trouble_in_words():
            return bool(self._system.info(self._path(checksum)))
        return False

    def remove(self, checksum: str) -> None:
        with self._trouble_in_words():
            self._system.rm_file(self._path(checksum))

    def checksums(self) -> Iterator[str]:
        for folder in self._listing(self._root):
            if len(folder) == 2:
                yield from filter(CHECKSUM.fullmatch, self._listing(f"{self._root}/{folder}"))

    def _listing(self, folder: str) -> list[str]:
        with self._trouble_in_words():
            return [path.rpartition("/")[2] for path in self._system.ls(folder, detail=False)]
        return []

    def _read(self, checksum: str) -> bytes | None:
        with self._trouble_in_words():
            return bytes(self._system.cat_file(self._path(checksum)))
        return None

    def _write(self, checksum: str, content: bytes) -> None:
        with self._trouble_in_words(may_be_absent=False):
            self._system.pipe_file(self._path(checksum), content)

    def _path(self, checksum: str) -> str:
        return f"{self._root}/{name_of(checksum)}"

    @contextmanager
    def _trouble_in_words(self, may_be_absent: bool = True) -> Iterator[None]:
        if monotonic() < self._rests_until:
            raise FilesDownError(self._cause)
        try:
            yield
        except Exception as error:  # s3fs, botocore and aiohttp share no base class.
            # S3's own name for the refusal. Its longer words can quote the key.
            code = getattr(error.__cause__, "response", {}).get("Error", {}).get("Code")
            if may_be_absent and isinstance(error, FileNotFoundError) and code != "NoSuchBucket":
                return
            self._cause = code or type(error).__name__
            if not code:
                self._rests_until = monotonic() + S3_REST_SECONDS
            raise FilesDownError(self._cause) from None
