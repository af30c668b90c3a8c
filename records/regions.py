"""A photo that shows several wounds."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from uuid import NAMESPACE_OID, uuid5

import numpy as np

from woundtrack.core.errors import InputError
from woundtrack.core.labels import LabelMap
from woundtrack.core.outline import Region, split_regions
from woundtrack.records.access import Actor
from woundtrack.records.clinic import Clinic
from woundtrack.records.dates import check_within_wound
from woundtrack.records.filings import claims_on, regions_of
from woundtrack.records.inputs import Correction, PhotoRole, VisitDetails
from woundtrack.records.revisions import (
    Prepared,
    append,
    correction_of,
    load_correction,
    prepare,
    revise,
    revision_row,
)
from woundtrack.records.tables import PhotoRow, VisitRow, WoundRow
from woundtrack.records.transaction import Transaction, audited
from woundtrack.records.views import Filing, Visit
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
    others, source = others or {}, based_on if source is None else source
    whole = load_correction(clinic, actor, photo_id, based_on)
    if source != based_on:  # A scale or a direction that was set since stays.
        whole = replace(whole, labels=load_correction(clinic, actor, photo_id, source).labels)
    regions = split_regions(whole.labels)
    if set(keep) & set(others) or not {*keep, *others} <= set(range(len(regions))):
        raise InputError("Each region of the photo goes to one wound at most.")

    def only(indices: Collection[int]) -> Correction:
        return replace(whole, labels=_only(whole.labels, [regions[index] for index in indices]))

    kept = prepare(clinic.files, only(keep))
    with audited(clinic, actor, "choose regions") as tx:
        photo = tx.editable(PhotoRow, photo_id)
        home = tx.get(VisitRow, photo.visit_id)
        filed = next(one for one in tx.visit(home).photos if one.id == photo_id)
        held = () if filed.unsorted_count else filed.latest.shapes
        offered = filed.revisions[source].shapes
        # What it holds already may stay, or nobody could take out one of two such regions.
        taken = [index for index in keep if offered[index] not in held]
        going = dict.fromkeys(taken, photo_id) | {i: _ids(photo, w)[1] for i, w in others.items()}
        for claim in claims_on(tx, photo):
            if any(to != claim.photo_id and claim.covers(regions[i]) for i, to in going.items()):
                raise claim.refusal()
        revise(tx, photo, kept, based_on, confirm=False)
        visits = [
            _file_under(tx, photo, wound_id, only([i for i in others if others[i] == wound_id]))
            for wound_id in dict.fromkeys(others.values())
        ]
        return tuple(tx.visit(row) for row in (home, *visits))


def filed_regions(clinic: Clinic, actor: Actor, photo_id: str, source: int) -> dict[int, Filing]:
    """Those of revision `source` that another wound holds."""
    with audited(clinic, actor, "find regions") as tx:
        photo = tx.get(PhotoRow, photo_id)
        claims = list(claims_on(tx, photo))
        return {
            index: claim.filing
            for index, region in enumerate(regions_of(tx, photo, source) if claims else ())
            for claim in claims
            if claim.covers(region)
        }


def _ids(photo: PhotoRow, wound_id: str) -> list[str]:
    """Of the visit and the copy under another wound. Being derived, a repeat finds them."""
    return [uuid5(NAMESPACE_OID, f"{kind}/{photo.id}/{wound_id}").hex for kind in "vp"]


def _only(labels: LabelMap, regions: Sequence[Region]) -> LabelMap:
    values = np.zeros_like(labels.values)
    for region in regions:
        values[region.labels.box.slices(labels.box)] |= region.labels.values
    return LabelMap(labels.photo_size, labels.box, values)


def _file_under(tx: Transaction, photo: PhotoRow, wound_id: str, part: Correction) -> VisitRow:
    home, wound = tx.get(VisitRow, photo.visit_id), tx.editable(WoundRow, wound_id)
    if wound.id == home.wound_id or wound.patient_id != tx.patient_of(home).id:
        raise InputError("File the other regions under other wounds of the same patient.")
    check_within_wound(tx, home.details.day, wound)
    visit_id, copy_id = _ids(photo, wound_id)
    visit = draft_visit(tx, visit_id, wound_id, VisitDetails(day=home.details.day))
    if copy := tx.existing(PhotoRow, copy_id):  # What was filed there before stays.
        there = correction_of(tx.files, copy, revision_row(tx, copy_id))
        old, new = there.labels.to_array(), part.labels.to_array()
        part = replace(there, labels=LabelMap.from_array(np.where(old, old, new)))
    else:
        own = {
            "id": copy_id,
            "visit_id": visit_id,
            "role": PhotoRole.MEASURED,
            "displaced_from": None,
        }
        copy = PhotoRow.model_validate(photo, update=own)
        tx.save(copy)
        model = revision_row(tx, photo.id, 0)
        append(tx, copy, 0, Prepared(photo.size, model.result, model.labels_file), confirmed=False)
    revise(
        tx, tx.editable(PhotoRow, copy_id), prepare(tx.files, part), based_on=None, confirm=False
    )
    return visit
