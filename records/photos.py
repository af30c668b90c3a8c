"""Filing photos, and reading them back."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from io import BytesIO
from typing import Literal

from PIL import Image
from sqlmodel import col, select

from woundtrack.core.assessment import Assessment
from woundtrack.core.errors import InputError
from woundtrack.core.labels import LabelMap
from woundtrack.core.photo import Photo, open_photo
from woundtrack.records.access import Actor, Right
from woundtrack.records.clinic import Clinic
from woundtrack.records.files import FileStore, checksum_of
from woundtrack.records.filings import check_counted_once, holders
from woundtrack.records.inputs import Correction, PhotoRole, VisitDetails
from woundtrack.records.photo_roles import give_role, make_way_for, reinstate, standing_photos
from woundtrack.records.revisions import Prepared, append, prepare
from woundtrack.records.sightings import note_listed
from woundtrack.records.tables import PhotoRow, VisitRow, WoundRow
from woundtrack.records.transaction import Transaction, audited
from woundtrack.records.views import Filing, Visit
from woundtrack.records.visits import draft_visit

DISPLAY_PIXELS = 1600
THUMBNAIL_PIXELS = 320
JPEG_QUALITY = 88

# A camera whose clock was never set starts at or before this day.
UNSET_CLOCK_DAY = date(2001, 1, 1)


@dataclass(frozen=True)
class PreparedPhoto:
    """A photo that is measured and stored, and that no row names yet."""

    original_file: str
    display_file: str
    thumbnail_file: str
    taken_at: datetime | None
    revision: Prepared


def add_photo(
    clinic: Clinic,
    actor: Actor,
    photo_id: str,
    visit_id: str,
    wound_id: str,
    original: bytes,
    assessment: Assessment | None,
    role: PhotoRole = PhotoRole.MEASURED,
    opened: Photo | None = None,
) -> Visit:
    """`prepare_photo`, then `file_photo`."""
    actor.require(Right.CARE)
    prepared = prepare_photo(clinic.files, original, assessment, opened)
    with audited(clinic, actor, "add photo") as tx:
        return tx.visit(file_photo(tx, photo_id, visit_id, wound_id, prepared, role))


def prepare_photo(
    files: FileStore, original: bytes, assessment: Assessment | None, opened: Photo | None = None
) -> PreparedPhoto:
    """Slow, so call it outside any transaction.

    Without an assessment, revision 0 is empty. Passing the `opened` photo saves decoding it again.
    """
    photo = opened or open_photo(original)
    found = Correction(LabelMap.empty(photo.size), None)
    if assessment:
        found = Correction(assessment.labels, assessment.scale)
    if found.labels.photo_size != photo.size:
        raise InputError("This outline was drawn on a photo of another size.")
    revision = prepare(files, found, assessment)
    display = Image.fromarray(photo.overview(DISPLAY_PIXELS))
    thumbnail = display.copy()
    thumbnail.thumbnail((THUMBNAIL_PIXELS, THUMBNAIL_PIXELS))
    return PreparedPhoto(
        files.put(original),
        files.put(_jpeg(display)),
        files.put(_jpeg(thumbnail)),
        photo.taken_at,
        revision,
    )


def file_photo(
    tx: Transaction,
    photo_id: str,
    visit_id: str,
    wound_id: str,
    photo: PreparedPhoto,
    role: PhotoRole = PhotoRole.MEASURED,
) -> VisitRow:
    """Begins the visit if it is new. A photo that held the role before becomes an extra.

    A file that the visit already holds is not added again.
    """
    draft_visit(tx, visit_id, wound_id, VisitDetails())
    visit = tx.editable(VisitRow, visit_id)
    repeated = any(
        row.original_file == photo.original_file for row in standing_photos(tx, visit_id)
    )
    if not (tx.existing(PhotoRow, photo_id, visit_id=visit_id) or repeated):
        row = PhotoRow(
            id=photo_id,
            visit_id=visit_id,
            role=role,
            size=photo.revision.photo_size,
            taken_on=day_taken(tx, photo.taken_at),
            added_by=tx.actor.name,
            added_at=tx.now,
            original_file=photo.original_file,
            display_file=photo.display_file,
            thumbnail_file=photo.thumbnail_file,
        )
        make_way_for(tx, row)
        tx.save(row)
        append(tx, row, 0, photo.revision, confirmed=False)
    return visit


def set_role(clinic: Clinic, actor: Actor, photo_id: str, role: PhotoRole) -> Visit:
    with audited(clinic, actor, "set photo role") as tx:
        row = tx.editable(PhotoRow, photo_id)
        if row.role is not role:
            give_role(tx, row, role)
            make_way_for(tx, row)
            reinstate(tx, row.visit_id)
            check_counted_once(tx, row)
        return tx.visit(tx.get(VisitRow, row.visit_id))


def read_photo(
    clinic: Clinic,
    actor: Actor,
    photo_id: str,
    size: Literal["thumbnail", "display", "original"] = "display",
) -> bytes:
    """The original still has its EXIF, so never show it. The others are upright sRGB JPEGs."""
    with audited(clinic, actor, "view photo") as tx:
        checksum = getattr(tx.get(PhotoRow, photo_id), f"{size}_file")
    return clinic.files.get(checksum)


def read_thumbnails(clinic: Clinic, actor: Actor, photo_ids: Iterable[str]) -> dict[str, bytes]:
    """In one call, for a list or a strip. One whose file is lost is left out."""
    with audited(clinic, actor, "view thumbnails") as tx:
        rows = tx.session.exec(
            select(PhotoRow.id, PhotoRow.thumbnail_file, WoundRow.patient_id)
            .select_from(PhotoRow)
            .join(VisitRow)
            .join(WoundRow)
            .where(col(PhotoRow.id).in_(list(photo_ids)))
        ).all()
        note_listed(tx, (patient_id for *_, patient_id in rows))
    return clinic.files.those_readable((photo_id, checksum) for photo_id, checksum, _ in rows)


def filed_elsewhere(clinic: Clinic, actor: Actor, photo: bytes | str) -> tuple[Filing, ...]:
    """The visits that hold these bytes, or, given a photo's id, the others that hold it too."""
    with audited(clinic, actor, "find photo") as tx:
        if isinstance(photo, bytes):
            checksum, own_visit_id = checksum_of(photo), None
        else:
            row = tx.get(PhotoRow, photo)
            checksum, own_visit_id = row.original_file, row.visit_id
        others = tuple(one for _, one in holders(tx, checksum) if one.visit_id != own_visit_id)
        note_listed(tx, (one.patient.id for one in others))
        return others


def day_taken(tx: Transaction, taken_at: datetime | None) -> date | None:
    """A time with no zone is taken as the clinic's. A day that cannot be right is unknown."""
    if taken_at is None:
        return None
    day = (taken_at.astimezone(tx.zone) if taken_at.tzinfo else taken_at).date()
    return day if UNSET_CLOCK_DAY < day <= tx.today else None


def _jpeg(image: Image.Image) -> bytes:
    content = BytesIO()
    image.save(content, "JPEG", quality=JPEG_QUALITY)
    return content.getvalue()
