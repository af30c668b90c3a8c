"""One clinic's database, files and clock."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import partial
from pathlib import Path
from zoneinfo import ZoneInfo

from platformdirs import user_data_path
from sqlalchemy import Engine
from sqlmodel import Session

from woundtrack.records.database import migrate, sqlite_engine
from woundtrack.records.files import FileStore
from woundtrack.records.inputs import ClinicSettings
from woundtrack.records.tables import SettingsRow

_system_clock = partial(datetime.now, UTC)


@dataclass(frozen=True, eq=False)
class Clinic:
    """Safe to share among threads and users."""

    data_dir: Path
    engine: Engine
    files: FileStore
    clock: Callable[[], datetime]

    @property
    def settings(self) -> ClinicSettings:
        """Read afresh, since another process may change them."""
        with Session(self.engine.execution_options(read_only=True)) as session:
            return stored_settings(session)

    def today(self) -> date:
        return self.local(self.clock()).date()

    def local(self, moment: datetime) -> datetime:
        """Reads give moments in UTC. This is one on the clinic's wall clock."""
        return moment.astimezone(ZoneInfo(self.settings.time_zone))


def stored_settings(session: Session) -> ClinicSettings:
    row = session.get(SettingsRow, 1)
    return row.settings if row else ClinicSettings()


def default_data_dir() -> Path:
    return user_data_path("woundtrack", appauthor=False) / "clinic"


def open_clinic(
    data_dir: Path | str | None = None, clock: Callable[[], datetime] = _system_clock
) -> Clinic:
    """Creates the folder, for its owner alone, and its tables where they are missing."""
    folder = Path(data_dir or default_data_dir()).expanduser().resolve()
    folder.mkdir(parents=True, exist_ok=True)
    if not any(folder.iterdir()):  # A folder already in use may not be ours to close.
        folder.chmod(0o700)
    (folder / "files").mkdir(mode=0o700, exist_ok=True)
    engine = sqlite_engine(folder / "records.sqlite")
    migrate(engine)
    return Clinic(folder, engine, FileStore(str(folder / "files")), clock)
