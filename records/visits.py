"""A visit, from draft to confirmed."""

from collections.abc import Mapping

from sqlmodel import col, update

from woundtrack.core.errors import InputError
from woundtrack.core.healing.findings import Findings
from woundtrack.records.access import Actor
from woundtrack.records.clinic import Clinic
from woundtrack.records.dates import check_within_wound
from woundtrack.records.errors import ConflictError, InvalidError
from woundtrack.records.filings import check_counted_once
from woundtrack.records.inputs import Imported, PhotoRole, VisitDetails
from woundtrack.records.revisions import confirm_latest
from woundtrack.records.tables import PhotoRow, VisitRow, WoundRow
from woundtrack.records.transaction import Transaction, audited
from woundtrack.records.views import Visit, VisitChart

MOVE = "move visit"

_NO_FINDINGS, _NOTHING_IMPORTED = Findings(), (None, Imported())


def begin_visit(clinic: Clinic, actor: Actor, visit_id: str, wound_id: str) -> Visit:
    """An empty draft, which the worklist shows as awaiting confirmation."""
    with audited(clinic, actor, "begin visit") as tx:
        return tx.visit(draft_visit(tx, visit_id, wound_id, VisitDetails()))


def get_visit(clinic: Clinic, actor: Actor, visit_id: str) -> VisitChart:
    with audited(clinic, actor, "view visit") as tx:
        chart = tx.chart(tx.get(WoundRow, tx.get(VisitRow, visit_id).wound_id))
        visit = chart.visit(visit_id)
        assert visit
        return VisitChart(chart, visit)


def save_visit(
    clinic: Clinic, actor: Actor, visit_id: str, details: VisitDetails, based_on: int
) -> Visit:
    """A draft stays a draft. A confirmed visit is corrected, and its history keeps the old."""
    with audited(clinic, actor, "edit visit") as tx:
        row = tx.editable(VisitRow, visit_id)
        if _revise(tx, row, details, based_on):
            _check(tx, row, complete=row.confirmed_at is not None)
            tx.save(row)
        return tx.visit(row)


def confirm_visit(
    clinic: Clinic,
    actor: Actor,
    visit_id: str,
    details: VisitDetails,
    based_on: int,
    revision_numbers: Mapping[str, int] | None = None,
) -> Visit:
    """Save the details, and confirm them with the latest outline of each measured photo.

    `revision_numbers` is that of the Visit on screen. Any newer outline conflicts.
    """
    with audited(clinic, actor, "confirm visit") as tx:
        row = tx.editable(VisitRow, visit_id)
        unconfirmed = [p for p in tx.visit(row).measured_photos if not p.latest.confirmed]
        for photo in unconfirmed:
            last = photo.latest
            if revision_numbers is not None and revision_numbers.get(photo.id) != last.number:
                raise ConflictError(last.saved_by, last.saved_at, row.version)
        if _revise(tx, row, details, based_on) or unconfirmed or not row.confirmed_at:
            _check(tx, row, complete=True)
            for photo in unconfirmed:
                confirm_latest(tx, photo.id)
            photos = update(PhotoRow).where(col(PhotoRow.visit_id) == row.id)
            tx.session.exec(photos.values(displaced_from=None))
            row.confirmed_by, row.confirmed_at = actor.name, tx.now
            tx.save(row)
            check_counted_once(tx, row)
        return tx.visit(row)


def set_baseline(clinic: Clinic, actor: Actor, visit_id: str, new_baseline: bool = True) -> Visit:
    """Measure reduction afresh from this visit. The first baseline stays in view."""
    with audited(clinic, actor, "set baseline") as tx:
        row = tx.editable(VisitRow, visit_id)
        if row.new_baseline != new_baseline:
            row.new_baseline = new_baseline
            tx.save(row, "New baseline." if new_baseline else "No longer a baseline.")
        return tx.visit(row)


def move_visit(clinic: Clinic, actor: Actor, visit_id: str, wound_id: str, reason: str) -> Visit:
    """To any wound of any patient, with its photos and revisions."""
    with audited(clinic, actor, MOVE) as tx:
        row, wound = tx.editable(VisitRow, visit_id), tx.editable(WoundRow, wound_id)
        if row.wound_id != wound_id:
            check_within_wound(tx, row.details.day, wound)
            tx.changed(row)  # for the patient that it leaves
            row.wound_id, row.new_baseline = wound_id, False
            tx.save(row, reason.strip())
            check_counted_once(tx, row)
        return tx.visit(row)


def draft_visit(tx: Transaction, visit_id: str, wound_id: str, details: VisitDetails) -> VisitRow:
    if row := tx.existing(VisitRow, visit_id, wound_id=wound_id):
        return row
    tx.editable(WoundRow, wound_id)
    row = VisitRow(
        id=visit_id, wound_id=wound_id, details=details, begun_by=tx.actor.name, begun_at=tx.now
    )
    tx.save(row)
    return row


def has_content(details: VisitDetails) -> bool:
    """More than a date."""
    return details.findings != _NO_FINDINGS or details.imported not in _NOTHING_IMPORTED


def check_complete(details: VisitDetails, has_photo: bool) -> None:
    if details.day is None:
        raise InvalidError({"day": "Give the date of the visit."})
    if not (has_photo or has_content(details)):
        raise InputError("Add a photo, a measurement or a finding before confirming.")
    before = details.imported and details.imported.before_debridement
    if before and details.findings.debrided is False:
        raise InvalidError({"debrided": "This visit has figures from before a debridement."})


def _revise(tx: Transaction, row: VisitRow, details: VisitDetails, based_on: int) -> bool:
    return tx.revise(row, details.model_copy(update={"imported": row.details.imported}), based_on)


def _check(tx: Transaction, row: VisitRow, complete: bool) -> None:
    check_within_wound(tx, row.details.day, tx.get(WoundRow, row.wound_id))
    if not complete:
        return
    visit, findings = tx.visit(row), row.details.findings
    check_complete(row.details, bool(visit.photos))
    if findings.debrided is False and any(
        photo.role is not PhotoRole.MEASURED for photo in visit.measured_photos
    ):
        raise InvalidError({"debrided": "A photo is filed as before or after debridement."})
