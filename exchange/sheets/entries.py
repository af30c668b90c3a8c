"""Rows gathered into patients, their wounds and their visits, as the sheet alone tells them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date

from woundtrack.core.errors import InputError
from woundtrack.core.healing.findings import Findings
from woundtrack.exchange.sheets.cells import tidy
from woundtrack.exchange.sheets.columns import BY_FIELD, VISIT_PARTS, Column, Part
from woundtrack.exchange.sheets.report import Report, quoted
from woundtrack.exchange.sheets.sheet import Row, Sheet
from woundtrack.exchange.sheets.tracings import tracing_of
from woundtrack.exchange.sheets.values import Values, text_of
from woundtrack.records.errors import InvalidError
from woundtrack.records.inputs import Imported, Side, Stage, VisitDetails, validated
from woundtrack.records.matching import record_key, words_of

Place = frozenset[str]


@dataclass(eq=False)
class Entry:
    """What one or more rows say of one record."""

    part: Part
    first: Row
    values: Values = field(default_factory=dict)
    sources: dict[str, Row] = field(default_factory=dict)
    """The row of each value, where it is not the first."""

    @property
    def label(self) -> str:
        return record_key(self.values.get("id", ""))


@dataclass(eq=False)
class VisitEntry(Entry):
    details: VisitDetails = field(default_factory=VisitDetails)
    checksum: str = ""
    """Of its photo, once that is found."""


@dataclass(eq=False)
class WoundEntry(Entry):
    visits: list[VisitEntry] = field(default_factory=list)
    stages: list[tuple[Row, Stage, date | None]] = field(default_factory=list)

    @property
    def days(self) -> list[date]:
        return [visit.details.day for visit in self.visits if visit.details.day]


@dataclass(eq=False)
class PatientEntry(Entry):
    wounds: dict[str | Place, WoundEntry] = field(default_factory=dict)


@dataclass
class Notes:
    """Writes into a report, by row and column."""

    sheet: Sheet
    report: Report

    def error(self, entry: Entry, name: str, words: str) -> None:
        row, column = entry.sources.get(name, entry.first), BY_FIELD.get((entry.part, name))
        if any(_follows(column, unread) for unread in row.unread):
            return
        if column and column not in self.sheet.headings:
            words += " The sheet has no column with this heading."
        self.report.errors.append(self.sheet.remark(row.number, column, words))

    def notice(self, entry: Entry, name: str, words: str) -> None:
        row, column = entry.sources.get(name, entry.first), BY_FIELD.get((entry.part, name))
        self.report.notices.append(self.sheet.remark(row.number, column, words))

    @contextmanager
    def checking(self, entry: Entry, day: str = "day") -> Iterator[None]:
        """A refusal ends the block. `day` is the field that the rules call by that name."""
        try:
            yield
        except InvalidError as error:
            for name, words in error.fields.items():
                self.error(entry, day if name == "day" else name, words)
        except InputError as error:
            self.error(entry, "", str(error))


def _follows(column: Column | None, unread: Column) -> bool:
    """Whether an error may only echo that of a cell that could not be read."""
    if column is None or column is unread:
        return True
    pair = (unread.field, column.field) == ("length_cm", "width_cm")
    return pair or unread.unit == column.unit == "%"


def gather(sheet: Sheet) -> dict[str, PatientEntry]:
    """By record key. What is wrong goes into the sheet's report."""
    notes = Notes(sheet, sheet.report)
    patients: dict[str, PatientEntry] = {}
    for row in sheet.rows:
        values, patient = row.parts.get(Part.PATIENT, {}), PatientEntry(Part.PATIENT, row)
        if "record_number" not in values:
            if row.parts:
                notes.error(patient, "record_number", "This is required.")
            continue
        patient = patients.setdefault(record_key(values["record_number"]), patient)
        _take(notes, patient, row, values, "has the same record number")
        if row.parts.keys() & {Part.WOUND, *VISIT_PARTS}:
            _add_to_wound(notes, patient, row)
    for patient in patients.values():
        _check_labelled_throughout(notes, patient)
        for wound in patient.wounds.values():
            wound.visits = list(_distinct(notes, wound))
    return patients


def place_of(values: Values) -> Place:
    """The same for "Left heel" as for the site "heel" on the left side."""
    side = values.get("side") if values.get("side") in (Side.LEFT, Side.RIGHT) else ""
    return frozenset(words_of(f"{side} {values.get('site', '')}"))


def alike(one: object, other: object) -> bool:
    if isinstance(one, tuple) and isinstance(other, tuple):
        return set(map(text_of, one)) == set(map(text_of, other))
    return one == other or _folded(one) == _folded(other)


def _folded(value: object) -> list[str]:
    return tidy(text_of(value)).casefold().split()


def _take(notes: Notes, entry: Entry, row: Row, values: Values, why: str) -> None:
    """A later row may leave a value blank, but not change it."""
    for name, value in values.items():
        if name not in entry.values:
            entry.values[name], entry.sources[name] = value, row
        elif name not in ("record_number", "id") and not alike(value, entry.values[name]):
            earlier = f"{quoted(text_of(entry.values[name]))} in row {entry.sources[name].number}"
            notes.error(Entry(entry.part, row), name, f"This differs from {earlier}, which {why}.")


def _add_to_wound(notes: Notes, patient: PatientEntry, row: Row) -> None:
    values, wound = dict(row.parts.get(Part.WOUND, {})), WoundEntry(Part.WOUND, row)
    visit = _visit(notes, row) if row.parts.keys() & VISIT_PARTS else None
    if not values.keys() & {"id", "site"}:
        notes.error(wound, "site", "Say which wound this is, by its site or its Wound ID.")
        return
    key: str | Place = place_of(values)
    why = "is at the same site. If they are two wounds, give each a Wound ID"
    if "id" in values:
        key, why = record_key(values["id"]), "has the same Wound ID"
    wound = patient.wounds.setdefault(key, wound)
    wound.stages += [(row, stage, day) for stage, day in values.pop("stagings", ())]
    if "site" in wound.values and place_of(values) == place_of(wound.values):
        values = {name: one for name, one in values.items() if name not in ("site", "side")}
    _take(notes, wound, row, values, why)
    if visit:
        wound.visits.append(visit)


def _visit(notes: Notes, row: Row) -> VisitEntry | None:
    values, tracings = row.parts.get(Part.VISIT, {}), {}
    visit = VisitEntry(Part.VISIT, row, values)
    for part in (Part.TRACING, Part.BEFORE):
        with notes.checking(Entry(part, row)):
            tracings[part] = tracing_of(row.parts.get(part))
    with notes.checking(visit):
        findings = {name: one for name, one in values.items() if name in Findings.model_fields}
        details = validated(VisitDetails, day=values.get("day"), findings=findings)
        if details.day is None:
            raise InvalidError({"day": "Give the date of the visit."})
        imported = validated(
            Imported,
            confirmed_by=values.get("confirmed_by", ""),
            tracing=tracings.get(Part.TRACING),
            before_debridement=tracings.get(Part.BEFORE),
        )
        visit.details = details.model_copy(update={"imported": imported})
    return visit if visit.details.day and len(tracings) == 2 else None


def _check_labelled_throughout(notes: Notes, patient: PatientEntry) -> None:
    labelled = {place_of(one.values): one for one in patient.wounds.values() if one.label}
    for key, wound in patient.wounds.items():
        if not isinstance(key, str) and (other := labelled.get(key)):
            words = (
                f"Row {other.first.number} gives a Wound ID at this site, so this needs one too."
            )
            notes.error(wound, "id", words)


def _distinct(notes: Notes, wound: WoundEntry) -> Iterator[VisitEntry]:
    """Two rows of one day may be two wounds or two visits, so they must say which."""
    seen: dict[object, VisitEntry] = {}
    for visit in wound.visits:
        earlier = seen.setdefault(visit.label or visit.details.day, visit)
        row = f"Row {earlier.first.number}"
        if earlier is visit:
            yield visit
        elif (earlier.details, earlier.values) == (visit.details, visit.values):
            notes.notice(visit, "", f"{row} is the same visit, so it is imported once.")
        elif visit.label:
            notes.error(visit, "id", f"{row} has the same Visit ID. Clear it for a new visit.")
        else:
            advice = "Give each its own Wound ID if they are two wounds, or else its own Visit ID."
            notes.error(visit, "day", f"{row} is of the same wound on the same day. {advice}")
