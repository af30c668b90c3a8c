"""The outlines of a photo: the model's, then each person's."""

from dataclasses import dataclass, replace
from math import isfinite

from sqlmodel import col, select

from woundtrack.core.assessment import Assessment
from woundtrack.core.errors import InputError
from woundtrack.core.geometry import Size
from woundtrack.core.measurement import measure
from woundtrack.records.access import Actor, Right
from woundtrack.records.charts import view_of
from woundtrack.records.clinic import Clinic
from woundtrack.records.errors import ConflictError, NotFoundError
from woundtrack.records.files import FileStore
from woundtrack.records.inputs import Correction
from woundtrack.records.label_files import get_labels, put_labels, storable
from woundtrack.records.photo_views import Result, Revision
from woundtrack.records.tables import PhotoRow, RevisionRow
from woundtrack.records.transaction import Transaction, audited


@dataclass(frozen=True)
class Prepared:
    """A revision that is measured and stored, before any lock is taken."""

    photo_size: Size
    result: Result
    labels_file: str


def save_revision(
    clinic: Clinic,
    actor: Actor,
    photo_id: str,
    correction: Correction,
    based_on: int,
    confirm: bool = False,
) -> Revision:
    """`based_on` is the number of the latest revision when editing began.

    Trends keep the last confirmed revision until this one is confirmed, here or with its visit.
    """
    actor.require(Right.CARE)
    prepared = prepare(clinic.files, correction)
    with audited(clinic, actor, "correct outline") as tx:
        photo = tx.editable(PhotoRow, photo_id)
        return view_of(Revision, revise(tx, photo, prepared, based_on, confirm))


def load_correction(
    clinic: Clinic, actor: Actor, photo_id: str, number: int | None = None
) -> Correction:
    """A revision's labels, scale and direction: the latest, unless a number is given."""
    with audited(clinic, actor, "view outline") as tx:
        photo, row = tx.get(PhotoRow, photo_id), revision_row(tx, photo_id, number)
    return correction_of(clinic.files, photo, row)


def correction_of(files: FileStore, photo: PhotoRow, row: RevisionRow) -> Correction:
    result = row.result
    labels = get_labels(files, row.labels_file, photo.size, result.box)
    return Correction(labels, result.scale, result.head_degrees, result.wraps_around)


def prepare(
    files: FileStore, correction: Correction, assessment: Assessment | None = None
) -> Prepared:
    labels, head = storable(correction.labels), correction.head_degrees
    if head is not None and not isfinite(head):
        raise InputError("The direction of the head is not a number.")
    result = Result(
        labels.box,
        measure(labels, correction.scale, head or 0),
        correction.scale,
        head,
        correction.wraps_around,
        assessment.model_version if assessment else None,
        assessment.warnings if assessment else (),
        assessment.confidence if assessment else None,
    )
    return Prepared(labels.photo_size, result, put_labels(files, labels))


def revise(
    tx: Transaction, photo: PhotoRow, prepared: Prepared, based_on: int | None, confirm: bool
) -> RevisionRow:
    """Add a person's revision, unless it says what the latest does."""
    last = revision_row(tx, photo.id)
    result = replace(prepared.result, model_version=last.result.model_version)
    same = prepared.labels_file == last.labels_file and result == last.result.as_drawn
    # A confirmation changes no pixel, so it is no rival to someone's edit.
    if not same and based_on is not None and not _alike(revision_row(tx, photo.id, based_on), last):
        raise ConflictError(last.saved_by, last.saved_at, last.number)
    if same and (last.confirmed or not confirm):
        return last
    return append(tx, photo, last.number + 1, replace(prepared, result=result), confirm)


def confirm_latest(tx: Transaction, photo_id: str) -> None:
    photo, last = tx.get(PhotoRow, photo_id), revision_row(tx, photo_id)
    prepared = Prepared(photo.size, last.result.as_drawn, last.labels_file)
    append(tx, photo, last.number + 1, prepared, confirmed=True)


def append(
    tx: Transaction, photo: PhotoRow, number: int, prepared: Prepared, confirmed: bool
) -> RevisionRow:
    if prepared.photo_size != photo.size:
        raise InputError("This outline was drawn on a photo of another size.")
    row = RevisionRow(
        photo_id=photo.id,
        number=number,
        result=prepared.result,
        labels_file=prepared.labels_file,
        confirmed=confirmed,
        saved_by=tx.actor.name,
        saved_at=tx.now,
    )
    tx.session.add(row)
    tx.changed(photo)
    return row


def revision_row(tx: Transaction, photo_id: str, number: int | None = None) -> RevisionRow:
    rows = select(RevisionRow).where(RevisionRow.photo_id == photo_id)
    if number is not None:
        rows = rows.where(RevisionRow.number == number)
    if row := tx.session.exec(rows.order_by(col(RevisionRow.number).desc()).limit(1)).first():
        return row
    raise NotFoundError("revision")


def _alike(one: RevisionRow, other: RevisionRow) -> bool:
    return one.labels_file == other.labels_file and one.result.as_drawn == other.result.as_drawn
