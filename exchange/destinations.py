"""Exports on disk: private to their owner, and whole or not there."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, cast

from woundtrack.core.errors import InputError
from woundtrack.exchange.exports import exported_charts, file_name, noted_visits, write_export
from woundtrack.exchange.formats import Format, Request
from woundtrack.records.access import Actor
from woundtrack.records.clinic import Clinic
from woundtrack.records.disk import durable_file
from woundtrack.records.exports import Subject
from woundtrack.records.folder import FILES, DataFolder
from woundtrack.records.views import PatientChart


def save_export(
    clinic: Clinic, actor: Actor, request: Request, subject: Subject | None, path: Path
) -> int:
    """Returns how many files it wrote: one, or in a folder one a patient."""
    kind = request.format
    _check_destination(clinic, kind, path)
    charts = exported_charts(clinic, actor, kind, subject)
    if path.is_dir() or (kind is Format.PDF and path.suffix.lower() != kind.suffix):
        if kind is Format.NOTE:
            charts = (chart for chart in charts if any(noted_visits(chart, request.day)))
        return _write_folder(clinic, actor, request, charts, path)
    with _private_file(path) as out:
        write_export(clinic, actor, request, charts, out)
    return 1


def _check_destination(clinic: Clinic, kind: Format, path: Path) -> None:
    """Before anything is read, so that a slip leaves no export in the audit."""
    folder, target = DataFolder.at(clinic.data_dir), path.resolve()
    if target == folder.database or target.is_relative_to(folder.path / FILES):
        raise InputError(f"{path} is part of the clinic's own records. Choose another place.")
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise InputError(f"{path} is neither a file nor a folder. Choose another place.")
    others = {one.suffix for one in Format if one is not kind} - {Format.NOTE.suffix} | {".xls"}
    if not path.is_dir() and path.suffix.lower() in others:
        raise InputError(f"{path} would not be what its name says. End it in {kind.suffix}.")


@contextmanager
def _private_file(path: Path) -> Iterator[BinaryIO]:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with durable_file(path) as file:
        yield cast(BinaryIO, file)


def _write_folder(
    clinic: Clinic, actor: Actor, request: Request, charts: Iterable[PatientChart], folder: Path
) -> int:
    """One file a patient, and none until all are made."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".", suffix=".part") as staging:
        for chart in charts:
            with _private_file(Path(staging, file_name(request.format, chart.patient))) as out:
                write_export(clinic, actor, request, [chart], out)
        made = list(Path(staging).iterdir())
        for path in made:
            path.replace(folder / path.name)
    return len(made)
