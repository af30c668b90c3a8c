"""Which of a visit's photos are measured, as one displaces another or gives way."""

import json

from sqlmodel import select

from woundtrack.records.inputs import PhotoRole
from woundtrack.records.photo_views import are_rivals
from woundtrack.records.tables import PhotoRow
from woundtrack.records.transaction import Transaction


def make_way_for(tx: Transaction, photo: PhotoRow) -> None:
    """Keep to one measured photo a visit, or one before and one after debridement."""
    if photo.role is PhotoRole.EXTRA:
        return
    before, after = PhotoRole.BEFORE_DEBRIDEMENT, PhotoRole.AFTER_DEBRIDEMENT
    partner = {before: after, after: before}.get(photo.role)
    for other in standing_photos(tx, photo.visit_id):
        if other.id == photo.id or not are_rivals(photo.role, other.role):
            continue
        if partner and other.role is PhotoRole.MEASURED:
            give_role(tx, other, partner)
        else:
            give_role(tx, other, PhotoRole.EXTRA, displaced_from=other.role)


def undo_making_way(tx: Transaction, photo: PhotoRow) -> None:
    """Give back the roles that filing this photo took, unless either has changed since."""
    for other in standing_photos(tx, photo.visit_id) if len(tx.changes(photo)) == 1 else ():
        *earlier, last = tx.changes(other)
        if earlier and last.saved_at == photo.added_at:
            give_role(tx, other, PhotoRole(json.loads(earlier[-1].snapshot)["role"]))
    reinstate(tx, photo.visit_id)


def reinstate(tx: Transaction, visit_id: str) -> None:
    """A displaced photo takes its role back once nothing is left to replace it."""
    rows = sorted(standing_photos(tx, visit_id), key=lambda row: row.added_at, reverse=True)
    for row in rows:
        if (role := row.displaced_from) and not any(are_rivals(role, one.role) for one in rows):
            give_role(tx, row, role)


def give_role(
    tx: Transaction, row: PhotoRow, role: PhotoRole, displaced_from: PhotoRole | None = None
) -> None:
    row.role, row.displaced_from = role, displaced_from
    tx.save(row, role.label)


def standing_photos(tx: Transaction, visit_id: str) -> list[PhotoRow]:
    rows = tx.session.exec(select(PhotoRow).where(PhotoRow.visit_id == visit_id))
    return [row for row in rows if not row.void_reason]
