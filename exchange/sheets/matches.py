"""Which of a sheet's wounds and visits the clinic already holds, and how they differ."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from hashlib import sha256

from woundtrack.core.healing.course import TracedFigures
from woundtrack.exchange.sheets.columns import Part
from woundtrack.exchange.sheets.entries import Entry, VisitEntry, WoundEntry, alike, place_of
from woundtrack.exchange.sheets.values import Values, text_of, tracing_values, visit_values
from woundtrack.records.additions import Held
from woundtrack.records.errors import InvalidError
from woundtrack.records.inputs import Imported, Side
from woundtrack.records.tables import WoundRow
from woundtrack.records.views import Visit

_OUR_ID = re.compile(r"[0-9a-f]{32}")
_SIDES = {Side.LEFT, Side.RIGHT}
_NOT_COMPARED = {"id", "photo", "confirmed_by", "merged_into", "split_from", "opened_on"}

Difference = tuple[Part, str, object, object]
"""A field, with the sheet's value and the record's."""


def id_for(owner_id: str, label: str) -> str:
    """The same at every import, so that a record is known again once edited, voided or moved."""
    if _OUR_ID.fullmatch(label):
        return label
    return sha256(f"{owner_id}/{label}".encode()).hexdigest()[:32]


def wound_id(patient_id: str, wound: WoundEntry) -> str:
    return id_for(patient_id, wound.label or f"{sorted(place_of(wound.values))} {_start(wound)}")


def visit_id(wound: WoundRow, visit: VisitEntry) -> str:
    """Without a label, a corrected row is another visit than the voided one that it replaces."""
    content = f"{visit.details.model_dump_json(exclude_defaults=True)} {visit.checksum}"
    return id_for(wound.id, visit.label or content)


def differences(entry: Entry, recorded: Values) -> Iterator[Difference]:
    """A blank in the sheet differs from nothing."""
    for name, value in entry.values.items():
        if name not in _NOT_COMPARED and not alike(value, recorded.get(name)):
            yield entry.part, name, value, recorded.get(name)


class Matcher:
    def __init__(self, held: Held) -> None:
        self._held = held
        self._by_day: dict[tuple[str, date | None], list[Visit]] = defaultdict(list)
        self._by_id = {visit.id: visit for visit in held.visits}
        for visit in held.visits:
            if not visit.void_reason:
                self._by_day[visit.wound_id, visit.details.day].append(visit)

    def wounds_by_id(self, entries: Collection[WoundEntry]) -> dict[WoundEntry, WoundRow]:
        rows = {row.id: row for row in self._held.wounds}
        owner = self._held.patient.id
        found = ((one, rows.get(one.label) or rows.get(wound_id(owner, one))) for one in entries)
        return {entry: row for entry, row in found if row}

    def wound_like(self, entry: WoundEntry, claimed: Collection[str]) -> WoundRow | None:
        """None for a new one. Raises InvalidError where it could be either."""
        free = (row for row in self._held.wounds if not row.void_reason and row.id not in claimed)
        near = [row for row in free if may_share_site(entry, row) and self._overlaps(entry, row)]
        proven = [row for row in near if any(self._twins(row, one) for one in entry.visits)]
        fitting = [row for row in near if _fits(entry, row)]
        if len(proven) == 1:
            return proven[0]
        if not near or (entry.label and not fitting):
            return None
        if not entry.label and len(fitting) == 1 and _same_site(entry, fitting[0]):
            return fitting[0]
        listed = "; ".join(f"{row.id} ({_described(row)})" for row in near)
        words = (
            f"This may be a wound that is already here. If so, give its Wound ID: {listed}. "
            "If not, give it a Wound ID of its own, and another onset or site."
        )
        raise InvalidError({"id": words})

    def visits(self, wound: WoundRow, entries: Sequence[VisitEntry]) -> dict[VisitEntry, Visit]:
        """By id, then by having the same values, then by the day alone."""
        found = {
            one: self._by_id[i] for one in entries if (i := visit_id(wound, one)) in self._by_id
        }
        claimed = {visit.id for visit in found.values()}
        for candidates in (self._twins, self._same_day):
            for entry in (one for one in entries if one not in found):
                if free := [one for one in candidates(wound, entry) if one.id not in claimed]:
                    found[entry] = free[0]
                    claimed.add(free[0].id)
        return found

    def visit_differences(self, entry: VisitEntry, visit: Visit) -> Iterator[Difference]:
        recorded, imported = visit_values(visit), entry.details.imported or Imported()
        yield from differences(entry, recorded[Part.VISIT])
        tracings = {Part.TRACING: imported.tracing, Part.BEFORE: imported.before_debridement}
        for part, tracing in tracings.items():
            read = tracing_values(TracedFigures.of_imported(tracing) if tracing else None)
            named = {*entry.first.parts.get(part, ()), "partial_cm2"}
            given = {name: one for name, one in read.items() if name in named and one is not None}
            yield from differences(Entry(part, entry.first, given), recorded[part])
        held = {self._held.originals[one.id] for one in (*visit.photos, *visit.voided_photos)}
        if entry.checksum and entry.checksum not in held:
            yield Part.VISIT, "photo", entry.values["photo"], "another photo" if held else None

    def _same_day(self, wound: WoundRow, entry: VisitEntry) -> list[Visit]:
        return self._by_day[wound.id, entry.details.day]

    def _twins(self, wound: WoundRow, entry: VisitEntry) -> list[Visit]:
        same_day = self._same_day(wound, entry)
        return [one for one in same_day if not any(self.visit_differences(entry, one))]

    def _overlaps(self, entry: WoundEntry, row: WoundRow) -> bool:
        """A wound that began after another at its site had ended is another wound."""
        seen = (one.details.day for one in self._held.visits if one.wound_id == row.id)
        start = row.details.onset or min(filter(None, seen), default=date.min)
        ended_before = row.ended_on and row.ended_on < (_start(entry) or date.min)
        return not (ended_before or entry.values.get("ended_on", date.max) < start)


def _start(entry: WoundEntry) -> date | None:
    return entry.values.get("onset") or min(entry.days, default=None)


def _same_site(entry: WoundEntry, row: WoundRow) -> bool:
    return place_of(entry.values) == place_of(vars(row.details))


def may_share_site(entry: WoundEntry, row: WoundRow) -> bool:
    """A plain heel may be the left heel."""
    one, other = place_of(entry.values), place_of(vars(row.details))
    return one - _SIDES == other - _SIDES and (one <= other or other <= one)


def _fits(entry: WoundEntry, row: WoundRow) -> bool:
    pairs = ((entry.values.get(n), getattr(row.details, n)) for n in ("onset", "wound_type"))
    return all(given == held for given, held in pairs if given and held)


def _described(row: WoundRow) -> str:
    details = row.details
    facts = (details.name, details.wound_type.label, details.onset and f"onset {details.onset}")
    return ", ".join(text_of(fact) for fact in facts if fact)
