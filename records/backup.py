"""One consistent archive, made while the clinic works."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection

from woundtrack.core.errors import InputError
from woundtrack.records.access import Actor, Right
from woundtrack.records.archive import ArchiveWriter, Checksums, files_under, writing
from woundtrack.records.clinic import Clinic
from woundtrack.records.folder import MODELS
from woundtrack.records.named_files import is_named, named_checksums
from woundtrack.records.snapshots import faults_of, opened, take_snapshot
from woundtrack.records.transaction import audited
from woundtrack.records.verify import describe_loss


@dataclass(frozen=True)
class Backup:
    file_count: int
    damage: tuple[str, ...]
    """What was wrong with the clinic. The archive holds all the rest."""


def back_up(clinic: Clinic, actor: Actor, path: Path) -> Backup:
    if path.exists():
        raise InputError(f"{path} already exists. Give the backup a new name.")
    if not path.parent.is_dir():  # Making it would hide that a disk is not mounted.
        raise InputError(f"There is no folder {path.parent}. Create it, or mount its disk.")
    with audited(clinic, actor, "export backup", Right.ADMINISTER):
        pass
    with writing(path) as (archive, snapshot), closing(Checksums()) as copied:
        lost = None
        while lost is None:
            take_snapshot(clinic.engine, snapshot)
            with opened(snapshot) as rows:
                lost = _copy_files(clinic, rows, archive, copied)
        with opened(snapshot) as rows:
            file_count = sum(1 for _ in named_checksums(rows)) - len(lost)
            damage = [f"database: {fault}" for fault in faults_of(rows)]
            damage += (describe_loss(rows, clinic.files, checksum) for checksum in lost)
        for file in files_under(clinic.data_dir / MODELS):
            archive.add(file.relative_to(clinic.data_dir).as_posix(), file)
        archive.finish(snapshot, has_files=True, lost=lost)
    return Backup(file_count, tuple(damage))


def _copy_files(
    clinic: Clinic, rows: Connection, archive: ArchiveWriter, copied: Checksums
) -> list[str] | None:
    """Returns the lost ones, or None if some were erased meanwhile, which takes a new snapshot."""
    lost, is_outdated = [], False
    for checksum in named_checksums(rows):
        if checksum in copied:
            continue
        if (content := clinic.files.find(checksum)) is not None:
            archive.add_stored_file(checksum, content)
            copied.add(checksum)
        elif is_named(clinic.engine, checksum):
            lost.append(checksum)
        else:
            is_outdated = True
    return None if is_outdated else lost
