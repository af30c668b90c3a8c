"""A photo that shows several wounds."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from uuid import NAMESPACE_OID, uuid5

import numpy as np

from woundtrack.core.errors import InputError
from woundtrack.core.labels import LabelMap
from woundtrack.core.outline import Region, split_regions
from woundtrack.records.clinic import Clinic
from woundtrack.records.dates import check_within_wound
from woundtrack.records.inputs import Actor, PhotoRole, VisitDetails
from woundtrack.records.revisions import (
    Prepared,
    append,
    load_correction,
    prepare,
    revise,
    revision_row,
)
from woundtrack.records.tables import PhotoRow, VisitRow, WoundRow
from woundtrack.records.transaction import Transaction, audited
from woundtrack.records.views import Visit
from woundtrack.records.visits import draft_visit


def choose_regions(
    clinic: Clinic,
    actor: Actor,
    photo_id: str,
    keep: Collection[int],
    based_on: int,
    others: Mapping[int, str] | None = None,
    source: int | None = None,
) -> tuple[Visit, ...]:
    """Keep some regions for this visit, and file `others` as drafts under the wounds they map to.

    Regions are numbered as in `measurement.wounds` of revision `source`, or else of `based_on`.
    Pass 0 to choose again among all that the model found. Returns this visit, then the others.
    """
    others = others or {}
    whole = load_correction(clinic, actor, photo_id, based_on if source is None else source)
    regions = split_regions(whole.labels)
    if set(keep) & set(others) or not {*keep, *others} <= set(range(len(regions))):
        raise InputError("Each region of the photo goes to one wound at most.")

    def prepared(indices: Collection[int]) -> Prepared:
        labels = _only(whole.labels, [regions[index] for index in indices])
        return prepare(clinic.files, replace(whole, labels=labels))

    kept = prepared(keep)
    shared = {
        wound_id: prepared([index for index in others if others[index] == wound_id])
        for wound_id in others.values()
    }
    with audited(clinic, actor, "choose regions") as tx:
        photo = tx.editable(PhotoRow, photo_id)
        revise(tx, photo, kept, based_on, confirm=False)
        visits = [_file_under(tx, photo, wound_id, part) for wound_id, part in shared.items()]
        return tuple(tx.visit(row) for row in (tx.get(VisitRow, photo.visit_id), *visits))


def _only(labels: LabelMap, regions: Sequence[Region]) -> LabelMap:
    values = np.zeros_like(labels.values)
    for region in regions:
        values[region.labels.box.slices(labels.box)] |= region.labels.values
    return LabelMap(labels.photo_size, labels.box, values)


def _file_under(tx: Transaction, photo: PhotoRow, wound_id: str, part: Prepared) -> VisitRow:
    home, wound = tx.get(VisitRow, photo.visit_id), tx.editable(WoundRow, wound_id)
    if wound.id == home.wound_id or wound.patient_id != tx.patient_of(home).id:
        raise InputError("File the other regions under other wounds of the same patient.")
    check_within_wound(tx, home.details.day, wound)
    # Derived ids make a repeat find what the first try made.
    visit_id, copy_id = (uuid5(NAMESPACE_OID, f"{n}/{photo.id}/{wound_id}").hex for n in "vp")
    visit = draft_visit(tx, visit_id, wound_id, VisitDetails(day=home.details.day))
    if not tx.existing(PhotoRow, copy_id):
        own = {"id": copy_id, "visit_id": visit_id, "role": PhotoRole.MEASURED}
        copy = PhotoRow.model_validate(photo, update=own)
        tx.save(copy)
        model = revision_row(tx, photo.id, 0)
        append(tx, copy, 0, Prepared(photo.size, model.result, model.labels_file), confirmed=False)
    revise(tx, tx.editable(PhotoRow, copy_id), part, based_on=None, confirm=False)
    return visit
