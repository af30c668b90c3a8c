"""Confirmed outlines with their photos, for a data set."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlmodel import col, select

from woundtrack.core.labels import LabelMap
from woundtrack.core.outline import split_regions
from woundtrack.records.access import Actor, Right
from woundtrack.records.caseload import export_caseload
from woundtrack.records.clinic import Clinic
from woundtrack.records.files import FileStore
from woundtrack.records.filings import holders, same_region
from woundtrack.records.inputs import Correction
from woundtrack.records.revisions import correction_of, revision_row
from woundtrack.records.tables import PhotoRow, RevisionRow
from woundtrack.records.transaction import Transaction, audited


@dataclass(frozen=True)
class LabelledPhoto:
    """Its files are read only when asked for, and may be missing."""

    _files: FileStore
    _photo: PhotoRow
    _proposed: RevisionRow
    _confirmed: RevisionRow
    _others: tuple[RevisionRow, ...]
    """Every different outline of the same file, under any wound."""

    def original(self) -> bytes:
        """With its metadata."""
        return self._files.get(self._photo.original_file)

    def proposed(self) -> LabelMap:
        return self._read(self._proposed).labels

    def confirmed(self) -> Correction:
        return self._read(self._confirmed)

    def set_aside(self) -> Iterator[LabelMap]:
        """Regions that were left unchosen, or filed under another wound. Any may be a wound."""
        kept = split_regions(self.confirmed().labels)
        for row in self._others:
            for region in split_regions(self._read(row).labels):
                if not any(same_region(region.labels, one.labels) for one in kept):
                    yield region.labels

    def _read(self, row: RevisionRow) -> Correction:
        return correction_of(self._files, self._photo, row)


def export_labelled_photos(
    clinic: Clinic, actor: Actor, action: str
) -> Iterator[list[LabelledPhoto]]:
    """Those that trends use, a patient at a time."""
    for chart in export_caseload(clinic, actor, action):
        counted = {
            photo.id: photo.confirmed.number
            for wound in chart.wounds
            if not wound.wound.void_reason
            for visit in wound.visits
            for photo in visit.counted_photos
            if photo.confirmed
        }
        if counted:
            with audited(clinic, actor, "export photos", Right.CASELOAD) as tx:
                photos = [_labelled(tx, photo_id, number) for photo_id, number in counted.items()]
            yield photos


def _labelled(tx: Transaction, photo_id: str, number: int) -> LabelledPhoto:
    photo = tx.get(PhotoRow, photo_id)
    copies = [copy.id for copy, _ in holders(tx, photo.original_file)]
    rows = tx.session.exec(select(RevisionRow).where(col(RevisionRow.photo_id).in_(copies)))
    different = {(row.labels_file, row.result.box): row for row in rows}
    proposed, confirmed = (revision_row(tx, photo_id, one) for one in (0, number))
    return LabelledPhoto(tx.files, photo, proposed, confirmed, tuple(different.values()))
