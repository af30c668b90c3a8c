"""Photos that wait for a wound. `inbox_filing` assigns them, and `inbox_queue` lists them then."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date, time

from sqlmodel import col, func, select

from woundtrack.core.errors import InputError
from woundtrack.core.photo import open_photo
from woundtrack.core.photo_file import PhotoFile, PhotoSource
from woundtrack.core.pipeline import analyze
from woundtrack.core.wording import format_day
from woundtrack.models.model_set import ModelSet
from woundtrack.records.access import Actor, Right
from woundtrack.records.clinic import Clinic
from woundtrack.records.dates import check_day
from woundtrack.records.files import checksum_of
from woundtrack.records.filings import holders
from woundtrack.records.inbox_queue import (
    IS_FILED,
    WITHOUT_RESULT,
    clear_finished,
    moment,
    time_taken,
)
from woundtrack.records.inbox_tables import InboxRow
from woundtrack.records.inputs import new_id
from woundtrack.records.photos import day_taken, prepare_photo
from woundtrack.records.sightings import note_listed
from woundtrack.records.transaction import Transaction, audited
from woundtrack.records.views import Filing

MAX_PHOTOS = 1000
_NAME_CHARACTERS = 200


class InboxFullError(InputError):
    def __init__(self) -> None:
        super().__init__(
            f"The inbox holds {MAX_PHOTOS:,} photos at most. Confirm or discard some, then add "
            "these again: those that are already in are skipped."
        )


@dataclass(frozen=True)
class WaitingPhoto:
    id: str
    name: str
    day: date | None
    time: time | None
    added_by: str


@dataclass(frozen=True)
class Receipt:
    is_new: bool
    filing: Filing | None = None

    @property
    def words(self) -> str:
        if not self.filing:
            return "added" if self.is_new else "already in the inbox"
        person, wound, day = self.filing.patient.details, self.filing.wound.details, self.filing.day
        place = f"{person.name} (record {person.record_number}), {wound.name}"
        return f"already filed under {place}{f', {format_day(day)}' if day else ''}"


def receive_photo(
    clinic: Clinic, actor: Actor, source: PhotoSource, name: str, models: ModelSet
) -> Receipt:
    """Outlines and stores one photo, unless the clinic has it already. Errors begin with `name`."""
    actor.require(Right.CARE)
    original = PhotoFile.read(source, name).data
    with audited(clinic, actor, "find photo") as tx:
        if known := _admit(tx, checksum_of(original)):
            return known
    photo = open_photo(original, name)
    prepared = prepare_photo(clinic.files, original, analyze(photo, models=models), photo)
    with audited(clinic, actor, "add photo to inbox") as tx:
        if known := _admit(tx, prepared.original_file):
            return known
        tx.session.add(
            InboxRow(
                id=new_id(),
                name=name[-_NAME_CHARACTERS:],
                taken_at=prepared.taken_at,
                day=day_taken(tx, prepared.taken_at),
                size=photo.size,
                result=prepared.revision.result,
                added_by=actor.name,
                original_file=prepared.original_file,
                display_file=prepared.display_file,
                thumbnail_file=prepared.thumbnail_file,
                labels_file=prepared.revision.labels_file,
            )
        )
    return Receipt(is_new=True)


def list_waiting(clinic: Clinic, actor: Actor) -> tuple[WaitingPhoto, ...]:
    """Those with no date, and then the oldest first."""
    with audited(clinic, actor, "view inbox") as tx:
        clear_finished(tx)
        rows = tx.session.exec(select(InboxRow).where(~IS_FILED).options(WITHOUT_RESULT))
        return tuple(
            WaitingPhoto(row.id, row.name, row.day, time_taken(tx, row), row.added_by)
            for row in sorted(rows, key=lambda row: moment(tx, row))
        )


def read_inbox_thumbnails(clinic: Clinic, actor: Actor, ids: Collection[str]) -> dict[str, bytes]:
    """One whose file is lost is left out."""
    with audited(clinic, actor, "view inbox thumbnails") as tx:
        wanted = select(InboxRow.id, InboxRow.thumbnail_file).where(col(InboxRow.id).in_(ids))
        rows = tx.session.exec(wanted).all()
    return clinic.files.those_readable(rows)


def set_days(clinic: Clinic, actor: Actor, days: Mapping[str, date]) -> None:
    """By photo id, which also names the field of an InvalidError."""
    with audited(clinic, actor, "date inbox photos") as tx:
        for row in waiting_rows(tx, days):
            check_day(tx, row.id, days[row.id])
            row.day = days[row.id]


def discard_photos(clinic: Clinic, actor: Actor, ids: Collection[str]) -> None:
    """For good, with their files: they are in nobody's record."""
    with audited(clinic, actor, "discard inbox photos") as tx:
        for row in waiting_rows(tx, ids):
            files = row.original_file, row.display_file, row.thumbnail_file, row.labels_file
            tx.discard_files(files)
            tx.session.delete(row)


def waiting_rows(tx: Transaction, ids: Collection[str]) -> list[InboxRow]:
    """In time order. All of them or none, so that two people cannot both file one."""
    rows = tx.session.exec(select(InboxRow).where(col(InboxRow.id).in_(ids), ~IS_FILED)).all()
    if len(rows) < len(set(ids)):
        raise InputError(
            "Some of these photos have just been assigned or discarded, so nothing was changed. "
            "Go back to the inbox and choose again."
        )
    return sorted(rows, key=lambda row: moment(tx, row))


def _admit(tx: Transaction, original_file: str) -> Receipt | None:
    """None for a new photo that there is room for."""
    for _, filing in holders(tx, original_file):
        note_listed(tx, [filing.patient.id])
        return Receipt(False, filing)
    if tx.session.exec(select(InboxRow.id).where(InboxRow.original_file == original_file)).first():
        return Receipt(False)
    count = select(func.count()).select_from(InboxRow)
    if tx.session.exec(count).one() >= MAX_PHOTOS:
        clear_finished(tx)
        if tx.session.exec(count).one() >= MAX_PHOTOS:
            raise InboxFullError
    return None
