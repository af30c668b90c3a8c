"""The photos that a sheet names."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import TypeAlias

from woundtrack.core.errors import InputError
from woundtrack.core.photo import open_photo
from woundtrack.core.photo_file import PhotoFile
from woundtrack.exchange.sheets.cells import tidy
from woundtrack.exchange.sheets.entries import Notes, PatientEntry, VisitEntry
from woundtrack.exchange.sheets.report import quoted
from woundtrack.records.files import checksum_of

MAX_PHOTOS = 500

Photos: TypeAlias = Callable[[str], bytes]
"""From a name in the sheet to the file's content. Raises InputError."""


def beside(sheet: Path) -> Photos:
    """In the sheet's folder or below it, and never outside it, even by a link."""
    folder = sheet.absolute().parent.resolve()

    def read(name: str) -> bytes:
        outside = InputError(f"{quoted(name)} is outside the sheet's folder.")
        written, path = PureWindowsPath(name), folder
        if written.anchor or ".." in written.parts:
            raise outside
        try:
            for part in written.parts:
                path = _child(path, part).resolve()
                if not path.is_relative_to(folder):
                    raise outside
            if path.is_file():
                return PhotoFile.read(path, name).data
        except (OSError, RuntimeError):  # The second is a circle of links.
            pass
        raise InputError(f"There is no file {quoted(name)} beside the sheet that can be read.")

    return read


def uploaded(files: Iterable[tuple[str, bytes]]) -> Photos:
    """A browser gives no folders, so they are found by their names alone."""
    by_name: dict[str, set[bytes]] = defaultdict(set)
    for name, content in files:
        by_name[_folded(PurePosixPath(name).name)].add(content)
    paths: dict[str, str] = {}

    def read(name: str) -> bytes:
        path = PureWindowsPath(_folded(name))
        if not (found := by_name.get(path.name)):
            raise InputError(f"{quoted(name)} is not among the uploaded photos.")
        if len(found) > 1 or paths.setdefault(path.name, str(path)) != str(path):
            raise InputError(f"Several photos are called {quoted(path.name)}. Rename them.")
        return next(iter(found))

    return read


def _child(folder: Path, name: str) -> Path:
    """Whatever its letter case, as on the system where the sheet may have been written."""
    if (folder / name).exists():
        return folder / name
    alike = [one for one in folder.iterdir() if _folded(one.name) == _folded(name)]
    return alike[0] if len(alike) == 1 else folder / name


def _folded(name: str) -> str:
    return tidy(name).casefold()


def find_photos(notes: Notes, patients: Mapping[str, PatientEntry], read: Photos) -> dict[str, str]:
    """Gives each visit its checksum, and returns a name for each checksum."""
    named = [
        (key, visit)
        for key, patient in patients.items()
        for wound in patient.wounds.values()
        for visit in wound.visits
        if "photo" in visit.values
    ]
    if len(named) > MAX_PHOTOS:
        raise InputError(f"This sheet is over the limit of {MAX_PHOTOS} photos. Split it.")
    first: dict[str, tuple[str, VisitEntry]] = {}
    for key, visit in named:
        try:
            content = read(visit.values["photo"])
            if (checksum := checksum_of(content)) not in first:
                open_photo(content, visit.values["photo"])
        except InputError as error:
            notes.error(visit, "photo", str(error))
            checksum = "unread"  # So that the visit is not also called empty.
        else:
            other_key, other = first.setdefault(checksum, (key, visit))
            if (other_key, other.details.day) != (key, visit.details.day):
                words = f"Row {other.first.number} names this photo for another patient or day."
                notes.error(visit, "photo", words)
        visit.checksum = checksum
    return {checksum: visit.values["photo"] for checksum, (_, visit) in first.items()}
