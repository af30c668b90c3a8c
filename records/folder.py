"""What a data folder holds, and keeping it to its owner."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from time import time

from platformdirs import user_data_path

from woundtrack.core.errors import InputError
from woundtrack.records.disk import durable_file, full_disk_in_words
from woundtrack.records.storage import LOCAL, Storage

DATABASE, FILES, MODELS, BACKUPS = "records.sqlite", "files", "models", "backups"
DEMO_NOTICE, UNFINISHED_DEMO = "FICTIONAL.txt", ".unfinished-demo-"
BEFORE_MIGRATION, BEFORE_RESTORE = "before-migration", "before-restore"
MIGRATION_BACKUP_LIFE = timedelta(days=14)

_SETTINGS_IN_USE = "storage.txt"
_SCRATCH = ".woundtrack-scratch-"
_OWN_FOLDERS = (FILES, MODELS, BACKUPS, "research", "lost+found")


def default_data_dir() -> Path:
    return user_data_path("woundtrack", appauthor=False) / "clinic"


@dataclass(frozen=True)
class DataFolder:
    path: Path

    @classmethod
    def at(cls, path: Path | str | None) -> "DataFolder":
        return cls(Path(path or default_data_dir()).expanduser().resolve())

    @property
    def database(self) -> Path:
        return self.path / DATABASE

    @property
    def is_demo(self) -> bool:
        return self.path.name.startswith(UNFINISHED_DEMO) or (self.path / DEMO_NOTICE).exists()

    def storage(self, given: Storage | None) -> Storage:
        """Fictional patients never go among real ones, whatever the environment says."""
        return LOCAL if self.is_demo else given or Storage()

    def make_private(self) -> None:
        """Creates it, or closes one that others can enter."""
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        if os.name != "posix" or not self.path.stat().st_mode & 0o077:
            return
        if not self._is_shared():
            try:
                self.path.chmod(0o700)
            except PermissionError:
                raise InputError(f"{self.path} belongs to another user. Run as them.") from None
        elif not self.is_demo:
            raise InputError(
                f"{self.path} is open to other users, and holds other things. "
                "Give the clinic a folder of its own."
            )

    def _is_shared(self) -> bool:
        """Such as /tmp or /srv, which it would break the machine to close."""
        if self.path.stat().st_mode & stat.S_ISVTX:
            return True
        ours = (*_OWN_FOLDERS, _SCRATCH)
        others = (one for one in self.path.iterdir() if not one.name.startswith(ours))
        is_clinic = self._settings_in_use() is not None and not self.is_demo
        return not is_clinic and any(one.is_dir() for one in others)

    def check_settings(self, storage: Storage) -> None:
        self.check_none_lacking(storage)
        in_use = self._settings_in_use()
        if in_use is not None and (new := " and ".join(sorted(storage.names_set - in_use))):
            raise InputError(
                f"The clinic in {self.path} does not use {new}. "
                "To move it, back it up without that setting, and restore it with."
            )

    def check_none_lacking(self, storage: Storage) -> None:
        """A nightly job without the server's settings would back up a stale or empty clinic."""
        if lacking := " and ".join(sorted((self._settings_in_use() or set()) - storage.names_set)):
            raise InputError(f"The clinic in {self.path} is kept elsewhere. Set {lacking}.")

    def note_settings(self, storage: Storage) -> None:
        """Their names only, since the values hold passwords."""
        if storage.names_set != (self._settings_in_use() or set()):
            with durable_file(self.path / _SETTINGS_IN_USE) as file:
                file.write("".join(f"{name}\n" for name in sorted(storage.names_set)).encode())

    def _settings_in_use(self) -> set[str] | None:
        if (noted := self.path / _SETTINGS_IN_USE).exists():
            return set(noted.read_text("utf-8").split())
        return set() if self.database.exists() else None

    def new_backup(self, occasion: str) -> Path:
        """A path in `backups` that is not yet taken."""
        (self.path / BACKUPS).mkdir(mode=0o700, exist_ok=True)
        return self.path / BACKUPS / f"{occasion}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"

    def backups(self, occasion: str) -> list[Path]:
        return sorted(self.path.glob(f"{BACKUPS}/{occasion}-*"))

    def remove_migration_backups(self, older_than: timedelta = timedelta()) -> None:
        """They would otherwise keep the rows of a patient who has since been erased."""
        for path in self.backups(BEFORE_MIGRATION):
            if _age(path) >= older_than:
                path.unlink(missing_ok=True)


@contextmanager
def scratch_in(parent: Path) -> Iterator[Path]:
    """Patients' data stays on disks chosen for it. What a killed run left goes a day later."""
    for left in parent.glob(f"{_SCRATCH}*"):
        if _age(left) > timedelta(days=1):
            shutil.rmtree(left, ignore_errors=True)
    with full_disk_in_words(), TemporaryDirectory(prefix=_SCRATCH, dir=parent) as scratch:
        yield Path(scratch)


def _age(path: Path) -> timedelta:
    try:
        return timedelta(seconds=max(0, time() - path.stat().st_mtime))
    except FileNotFoundError:  # Another process has just removed it.
        return timedelta()
