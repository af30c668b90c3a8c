"""One clinic's database, files and clock."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import partial
from pathlib import Path
from zoneinfo import ZoneInfo

from sqlalchemy import Engine, event
from sqlmodel import Session

from woundtrack.records.archive import keep_rows
from woundtrack.records.database import postgresql_engine, reading, sqlite_engine
from woundtrack.records.disk import tend_reserve
from woundtrack.records.errors import DatabaseDamagedError, NoClinicError, StorageError
from woundtrack.records.files import FileStore, FolderStore, S3Store
from woundtrack.records.folder import BEFORE_MIGRATION, FILES, MIGRATION_BACKUP_LIFE, DataFolder
from woundtrack.records.inputs import ClinicSettings
from woundtrack.records.migrating import known_revisions, revision_of, upgrade
from woundtrack.records.named_files import remove_discarded
from woundtrack.records.storage import Storage
from woundtrack.records.tables import SettingsRow

_system_clock = partial(datetime.now, UTC)


@dataclass(frozen=True, eq=False)
class Clinic:
    """Safe to share among threads and users."""

    data_dir: Path
    engine: Engine
    files: FileStore
    clock: Callable[[], datetime] = _system_clock

    def reading(self) -> Session:
        """Takes no lock and writes no audit row, so it is not for showing a patient."""
        return Session(self.engine.execution_options(read_only=True))

    @property
    def settings(self) -> ClinicSettings:
        """Read afresh, since another process may change them."""
        with self.reading() as session:
            return stored_settings(session)

    def today(self) -> date:
        return self.local(self.clock()).date()

    def local(self, moment: datetime) -> datetime:
        """Reads give moments in UTC. This is one on the clinic's wall clock."""
        return moment.astimezone(ZoneInfo(self.settings.time_zone))


def stored_settings(session: Session) -> ClinicSettings:
    row = session.get(SettingsRow, 1)
    return row.settings if row else ClinicSettings()


def open_clinic(
    data_dir: Path | str | None = None,
    clock: Callable[[], datetime] = _system_clock,
    storage: Storage | None = None,
    create: bool = True,
) -> Clinic:
    """Brings the tables up to date. `storage` is the environment's, unless it is given.

    Without `create`, a folder that holds no clinic is refused, since its name may be mistyped.
    """
    folder = DataFolder.at(data_dir)
    storage = folder.storage(storage)
    folder.check_settings(storage)
    if not create and not (folder.path if storage.database_url else folder.database).exists():
        raise NoClinicError(folder.path)
    files = files_of(folder, storage)
    engine = engine_of(folder, storage)
    try:
        with reading(engine) as connection:
            revision = revision_of(connection)
        if revision is None and any(FolderStore(folder.path / FILES).checksums()):
            raise DatabaseDamagedError(f"it is empty, though {folder.path} holds photos")
        if revision is None and not create:
            raise NoClinicError(folder.path)
        if revision != known_revisions()[0]:
            _migrate(engine, folder)
        folder.note_settings(storage)
        folder.remove_migration_backups(MIGRATION_BACKUP_LIFE)
        with suppress(StorageError):  # The next opening or erasure tries again.
            remove_discarded(engine, files)
    except BaseException:
        engine.dispose()
        raise
    return Clinic(folder.path, engine, files, clock)


def files_of(folder: DataFolder, storage: Storage) -> FileStore:
    url = storage.files()
    return S3Store(url) if url else FolderStore(folder.path / FILES)


def engine_of(folder: DataFolder, storage: Storage) -> Engine:
    """Creates the folder, and closes it to others."""
    url = storage.database()
    folder.make_private()
    if not storage.files_url:
        (folder.path / FILES).mkdir(mode=0o700, exist_ok=True)
    if url:
        return postgresql_engine(url)
    engine, reserve = sqlite_engine(folder.database), folder.path / "reserve"
    event.listen(engine, "checkout", lambda *_: tend_reserve(reserve))
    return engine


def _migrate(engine: Engine, folder: DataFolder) -> None:
    with engine.begin() as connection:
        revision = revision_of(connection)  # Another server may have got the lock first.
        if revision not in (None, known_revisions()[0]):
            keep_rows(engine, folder, BEFORE_MIGRATION)
        upgrade(connection)
