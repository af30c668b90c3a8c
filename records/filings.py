"""Where else a photo is filed, so that none of its regions counts under two wounds."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlmodel import select

from woundtrack.core.errors import InputError
from woundtrack.core.labels import LabelMap
from woundtrack.core.outline import Region, split_regions
from woundtrack.records.charts import view_of
from woundtrack.records.revisions import correction_of, revision_row
from woundtrack.records.tables import Filed, PatientRow, PhotoRow, VisitRow, WoundRow
from woundtrack.records.transaction import Transaction
from woundtrack.records.views import Filing, Patient, Wound

# Of the smaller region. Less is two neighbours whose outlines meet.
SAME_REGION_SHARE = 0.5


def same_region(ours: LabelMap, theirs: LabelMap) -> bool:
    both = ours.box.intersection(theirs.box)
    if both.right <= both.left or both.bottom <= both.top:
        return False
    one, other = (labels.values[both.slices(labels.box)] > 0 for labels in (ours, theirs))
    smaller = min((labels.values > 0).sum() for labels in (ours, theirs))
    return bool((one & other).sum() > SAME_REGION_SHARE * smaller)


@dataclass(frozen=True, eq=False)
class Claim:
    """A region that another wound of the same patient holds, in its own copy of the photo."""

    photo_id: str
    filing: Filing
    labels: LabelMap

    def covers(self, region: Region) -> bool:
        return same_region(region.labels, self.labels)

    def refusal(self) -> InputError:
        return InputError(
            f"Part of this outline already counts under {self.filing.wound.details.name}. "
            "Take it out of one of the two wounds first."
        )


def holders(tx: Transaction, original_file: str) -> list[tuple[PhotoRow, Filing]]:
    """Leaves out what is voided."""
    found = tx.session.exec(
        select(PhotoRow, VisitRow, WoundRow, PatientRow)
        .select_from(PhotoRow)
        .join(VisitRow)
        .join(WoundRow)
        .join(PatientRow)
        .where(PhotoRow.original_file == original_file)
    )
    return [
        (
            photo,
            Filing(view_of(Patient, patient), view_of(Wound, wound), visit.id, visit.details.day),
        )
        for photo, visit, wound, patient in found
        if not any(row.void_reason for row in (photo, visit, wound, patient))
    ]


def claims_on(tx: Transaction, photo: PhotoRow) -> Iterator[Claim]:
    """What counts elsewhere now, and what a person has chosen to count once it is confirmed."""
    wound_id, patient_id = tx.get(VisitRow, photo.visit_id).wound_id, tx.patient_of(photo).id
    for copy, filing in holders(tx, photo.original_file):
        if filing.patient.id != patient_id or filing.wound.id == wound_id:
            continue
        visit = tx.visit(tx.get(VisitRow, copy.visit_id))
        chosen = [one.latest for one in visit.measured_photos if not one.unsorted_count]
        for revision in (*chosen, *(one.confirmed for one in visit.counted_photos)):
            if revision and revision.photo_id == copy.id:
                for region in regions_of(tx, copy, revision.number):
                    yield Claim(copy.id, filing, region.labels)


def regions_of(tx: Transaction, photo: PhotoRow, number: int) -> list[Region]:
    return split_regions(correction_of(tx.files, photo, revision_row(tx, photo.id, number)).labels)


def check_counted_once(tx: Transaction, changed: Filed) -> None:
    """After a change that may bring a wound's, a visit's or a photo's outlines into the trends."""
    wound = next((row for row in tx.lineage(changed) if isinstance(row, WoundRow)), None)
    if wound is None:
        return
    only = next((row for row in tx.lineage(changed) if isinstance(row, VisitRow)), None)
    for visit in [tx.visit(only)] if only else tx.chart(wound).visits:
        for counted in visit.counted_photos:
            assert counted.confirmed
            photo = tx.get(PhotoRow, counted.id)
            claims = list(claims_on(tx, photo))
            for region in regions_of(tx, photo, counted.confirmed.number) if claims else ():
                if claim := next((one for one in claims if one.covers(region)), None):
                    raise claim.refusal()
