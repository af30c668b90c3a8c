"""Bringing a backup into any storage: all of its rows or none, and over nothing unasked."""

from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Connection, Engine, insert, select

from woundtrack.core.errors import InputError
from woundtrack.records.access import Actor, Right
from woundtrack.records.archive import Checksums, checksum_at, files_under, keep_rows
from woundtrack.records.clinic import Clinic, engine_of, files_of
from woundtrack.records.database import reading
from woundtrack.records.disk import sync_folders
from woundtrack.records.errors import DatabaseDamagedError, NewerRecordsError
from woundtrack.records.files import FileStore
from woundtrack.records.folder import BEFORE_RESTORE, DATABASE, MODELS, DataFolder, scratch_in
from woundtrack.records.migrating import VERSION_TABLE, revision_of, tables_of, upgrade
from woundtrack.records.named_files import is_named, named_checksums
from woundtrack.records.schema import METADATA
from woundtrack.records.serving import is_served
from woundtrack.records.snapshots import copy_rows, faults_of, opened
from woundtrack.records.storage import Storage
from woundtrack.records.tables import AuditRow
from woundtrack.records.transaction import audited
from woundtrack.records.unpacking import stored_files, unpack_and_check
from woundtrack.records.verify import REPAIR

_PASSING = ("sign_in", "setup_link", "attempt")
"""Tables that are not restored, or a sign-in that has since ended would work again."""


@dataclass(frozen=True)
class Restored:
    made_at: datetime
    lost_count: int
    """Files that neither the backup nor the store has."""
    kept: tuple[Path, ...]
    """What it replaced."""


def restore(
    path: Path,
    data_dir: Path | None,
    actor: Actor,
    replace: bool = False,
    storage: Storage | None = None,
) -> Restored:
    """No stored file is removed, so that the rows it replaces can come back too."""
    actor.require(Right.ADMINISTER)
    folder = DataFolder.at(data_dir)
    if folder.is_demo:
        raise InputError(f"{folder.path} is the demo's folder. Restore into another.")
    if replace and is_served(folder.path):
        raise InputError(f"A server is running on {folder.path}. Stop it, then restore.")
    storage = folder.storage(storage)
    if not replace:
        folder.check_none_lacking(storage)
    files = files_of(folder, storage)
    nearest = next(one for one in (folder.path, *folder.path.parents) if one.exists())
    with scratch_in(nearest) as unpacked:
        manifest = unpack_and_check(path, unpacked)
        with opened(unpacked / DATABASE) as rows:
            lost = manifest.lost if manifest.has_files else _absent(rows, files)
            model_sets = _new_model_sets(unpacked, folder, replace)
            engine = engine_of(folder, storage)
            try:
                kept = _make_ready(engine, folder, replace)
                _put_files(path, rows, files)
                kept += _move_in(model_sets, folder)
                with engine.begin() as target:
                    _check_vacant(target, replace)  # Again, now that nobody else can write.
                    if revision_of(target):
                        kept.append(keep_rows(engine, folder, BEFORE_RESTORE))
                    _replace_rows(rows, target, actor)
            finally:
                engine.dispose()
        folder.note_settings(storage)
    lost_count = sum(files.find(checksum) is None for checksum in lost)
    return Restored(manifest.made_at, lost_count, tuple(kept))


def restore_files(clinic: Clinic, actor: Actor, path: Path) -> int:
    """Puts back the clinic's missing and damaged files, and changes no record. Returns how many."""
    with audited(clinic, actor, "restore files", Right.ADMINISTER):
        pass
    count = 0
    for checksum, content in stored_files(path):
        if clinic.files.find(checksum) is None and is_named(clinic.engine, checksum):
            clinic.files.put(content)
            count += 1
    return count


def _put_files(path: Path, rows: Connection, files: FileStore) -> None:
    """An archive may also hold the files of a patient who was erased while it was made."""
    with closing(Checksums()) as named:
        for checksum in named_checksums(rows):
            named.add(checksum)
        for checksum, content in stored_files(path):
            if checksum in named:
                files.put(content)


def _absent(rows: Connection, files: FileStore) -> list[str]:
    absent = [checksum for checksum in named_checksums(rows) if not files.has(checksum)]
    if absent and len(absent) == sum(1 for _ in named_checksums(rows)):
        raise InputError("This backup holds no photos. Restore it where its clinic's photos are.")
    return absent


def _make_ready(engine: Engine, folder: DataFolder, replace: bool) -> list[Path]:
    """Refuses a database in use. A SQLite file that we cannot read is moved aside whole."""
    is_sqlite = engine.dialect.name == "sqlite"
    try:
        with reading(engine) as target:
            _check_vacant(target, replace)
            if is_sqlite and (fault := next(faults_of(target), None)):
                raise DatabaseDamagedError(fault)
    except (DatabaseDamagedError, NewerRecordsError):
        if not is_sqlite:
            raise
        if not replace:
            raise _occupied("a database that is damaged or newer") from None
        engine.dispose()
        aside = _aside([folder.database, *folder.path.glob(f"{DATABASE}-journal")], folder)
        folder.database.touch(mode=0o600)
        return [aside]
    return []


def _check_vacant(target: Connection, replace: bool) -> None:
    """A server that was only started has written to the audit and made a set-up link."""
    if revision_of(target) and not replace:
        for name, table in tables_of(target).tables.items():
            if name not in ("audit", *_PASSING) and target.execute(select(table).limit(1)).all():
                raise _occupied("records")


def _replace_rows(rows: Connection, target: Connection, actor: Actor) -> None:
    if revision_of(target):  # Dropped, since the audit's rows cannot be deleted.
        upgrade(target)
        METADATA.drop_all(target)
        target.exec_driver_sql(f"DROP TABLE {VERSION_TABLE}")
    upgrade(target)
    for name in _PASSING:
        rows.execute(METADATA.tables[name].delete())
    copy_rows(rows, target)
    entry = insert(AuditRow).values(at=datetime.now(UTC), actor=actor.name, action="restore backup")
    target.execute(entry)


def _new_model_sets(unpacked: Path, folder: DataFolder, replace: bool) -> list[Path]:
    new = []
    for ours in sorted(unpacked.glob(f"{MODELS}/*")):
        theirs = folder.path / MODELS / ours.name
        if theirs.exists() and _contents(theirs) == _contents(ours):
            continue
        if theirs.exists() and not replace:
            raise _occupied(f"another model set named {ours.name}")
        new.append(ours)
    return new


def _contents(path: Path) -> dict[Path, str]:
    files = [path] if path.is_file() else files_under(path)
    return {file.relative_to(path): checksum_at(file) for file in files}


def _move_in(model_sets: list[Path], folder: DataFolder) -> list[Path]:
    if not model_sets:
        return []
    home = folder.path / MODELS
    home.mkdir(mode=0o700, exist_ok=True)
    in_the_way = [home / one.name for one in model_sets if (home / one.name).exists()]
    kept = [_aside(in_the_way, folder)] if in_the_way else []
    for one in model_sets:
        one.rename(home / one.name)
    sync_folders(home, folder.path)
    return kept


def _aside(paths: list[Path], folder: DataFolder) -> Path:
    aside = folder.new_backup(BEFORE_RESTORE)
    aside.mkdir(mode=0o700)
    for path in paths:
        path.rename(aside / path.name)
    sync_folders(aside, aside.parent, folder.path)
    return aside


def _occupied(what: str) -> InputError:
    return InputError(
        f"This clinic already holds {what}. {REPAIR} To go back to the backup, restore into an "
        "empty clinic, or pass --replace, which keeps a copy."
    )
