"""The one table of columns, for the templates, the export and the import."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from enum import auto
from functools import cached_property

from woundtrack.core.healing import findings
from woundtrack.core.healing.findings import Choice, Pocket, WoundType
from woundtrack.core.healing.outcomes import Ending
from woundtrack.records.inputs import BodyPosition, PatientState, Sex, Side, WoundState
from woundtrack.records.views import Staging


class Part(Choice):
    PATIENT = auto()
    WOUND = auto()
    VISIT = auto()
    TRACING = auto()
    BEFORE = auto()
    """The tracing from before a debridement."""
    DERIVED = auto()
    """Worked out for the export, and never read back."""


class Outline(Choice):
    WHOLE = auto()
    AT_LEAST = auto()
    NO_WOUND = auto()


class ScaledBy(Choice):
    CARD = auto()
    SQUARE = auto()
    RULER = auto()
    RECTANGLE = auto()


class Code(str):
    """Text in which leading zeros count."""


@dataclass(frozen=True, eq=False)
class Column:
    part: Part
    field: str
    name: str
    holds: type = str
    unit: str = ""
    many: bool = False
    """A list, in which "None" means that someone looked and found none."""
    also: str = ""
    """Other names for it, between commas."""
    hint: str = ""

    @cached_property
    def heading(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name


def _patient() -> Iterator[Column]:
    part = Part.PATIENT
    numbers = "record, record no, mrn, medical record number, patient id, patient number"
    yield Column(part, "record_number", "Record number", Code, also=numbers, hint="Required.")
    new = "Required for a new patient."
    yield Column(part, "family_name", "Family name", also="last name, surname", hint=new)
    yield Column(part, "given_name", "Given name", also="first name, forename, given names")
    yield Column(part, "born_on", "Date of birth", date, also="dob, birth date, born", hint=new)
    yield Column(part, "sex", "Sex", Sex)
    yield Column(part, "ward", "Ward")
    yield Column(part, "phototype", "Phototype", int, hint="Fitzpatrick, 1 to 6.")
    yield Column(part, "notes", "Patient notes")
    yield Column(part, "state", "Care status", PatientState)
    yield Column(part, "ended_on", "Care ended on", date)


def _wound() -> Iterator[Column]:
    part = Part.WOUND
    label = "Any label of your own. Needed only to tell apart two wounds at one site."
    yield Column(part, "id", "Wound ID", Code, also="wound, wound number, wound no", hint=label)
    new = "Required for a new wound."
    yield Column(part, "site", "Site", also="wound site, location, wound location", hint=new)
    yield Column(part, "side", "Side", Side, also="laterality")
    types = "type, aetiology, etiology"
    yield Column(part, "wound_type", "Wound type", WoundType, also=types, hint=new)
    yield Column(part, "onset", "Onset", date, also="onset date, date of onset")
    stage = "Such as 3, or “Stage 2 on 2026-01-05; Stage 3 on 2026-02-02”."
    yield Column(part, "stagings", "Stage", Staging, many=True, hint=stage)
    yield Column(part, "present_on_admission", "Present on admission", bool)
    yield Column(part, "palliative", "Palliative", bool)
    yield Column(part, "review_days", "Review interval", int, "days")
    yield Column(part, "notes", "Wound notes")
    yield Column(part, "state", "Wound status", WoundState, also="outcome")
    ends = "outcome date, date of outcome, date healed, healed on"
    yield Column(part, "ended_on", "Wound ended on", date, also=ends)
    yield Column(part, "opened_on", "Followed since", date)
    closures = "Such as “Healed on 2026-01-05, reopened on 2026-02-02”, between semicolons."
    yield Column(part, "closures", "Closed and reopened", Ending, many=True, hint=closures)
    yield Column(part, "merged_into", "Merged into", Code, hint="A Wound ID.")
    yield Column(part, "split_from", "Split from", Code, hint="A Wound ID.")
    yield Column(part, "position", "Body map", BodyPosition, hint="Such as “front 0.4 0.9”.")


def _visit() -> Iterator[Column]:
    part = Part.VISIT
    days = "date, date of visit, assessment date"
    yield Column(part, "day", "Visit date", date, also=days, hint="Required for a visit.")
    photo = "A file beside the sheet, or in a folder beside it."
    yield Column(part, "photo", "Photo", also="photo file, image, photo name", hint=photo)
    yield Column(part, "length_cm", "Ruler length", float, "cm", also="length", hint="Head to toe.")
    yield Column(part, "width_cm", "Ruler width", float, "cm", also="width")
    yield Column(part, "depth_cm", "Depth", float, "cm")
    pockets = "Such as “1.5 cm from 2 to 5; 2 cm at 9”, by the clock."
    yield Column(part, "undermining", "Undermining", Pocket, many=True, hint=pockets)
    yield Column(part, "tunnels", "Tunnels", Pocket, many=True, hint=pockets)
    yield Column(part, "worst_tissue", "Worst tissue", findings.WorstTissue)
    yield Column(part, "infection_signs", "Signs of infection", findings.InfectionSign, many=True)
    yield Column(part, "exudate", "Exudate", findings.Exudate)
    yield Column(part, "exudate_type", "Exudate type", findings.ExudateType)
    yield Column(part, "odour", "Odour", findings.Odour, also="odor")
    yield Column(part, "edge", "Edge", findings.Edge, many=True)
    yield Column(part, "surrounding_skin", "Surrounding skin", findings.Skin, many=True)
    yield Column(part, "exposed_bone", "Exposed bone", bool)
    yield Column(part, "exposed_tendon", "Exposed tendon", bool)
    yield Column(part, "pain", "Pain", int, also="pain score, pain 0 10", hint="0 to 10.")
    yield Column(part, "debrided", "Debrided", bool)
    yield Column(part, "dressing", "Dressing")
    yield Column(part, "notes", "Visit notes", also="notes, note, comments")
    yield Column(part, "new_baseline", "New baseline", bool)
    yield Column(part, "confirmed_by", "Confirmed by", also="nurse, assessed by")
    yield Column(part, "id", "Visit ID", Code)


def _tracing() -> Iterator[Column]:
    part = Part.TRACING
    traced = "Of an outline. Never length × width."
    yield Column(part, "area_cm2", "Traced area", float, "cm²", hint=traced)
    partial = "In its place, when part of the wound was out of sight."
    yield Column(part, "partial_cm2", "Traced area at least", float, "cm²", hint=partial)
    for tissue in ("granulation", "slough", "eschar"):
        hint = "The three add up to 100."
        yield Column(part, f"{tissue}_pct", tissue.capitalize(), float, "%", hint=hint)
    yield Column(part, "other_pct", "Other wound bed", float, "%", hint="Of the whole wound bed.")
    yield Column(part, "length_cm", "Traced length", float, "cm", hint="Head to toe.")
    yield Column(part, "width_cm", "Traced width", float, "cm")
    yield Column(part, "longest_axis_cm", "Longest axis", float, "cm")
    yield Column(part, "longest_axis_width_cm", "Width across longest axis", float, "cm")
    yield Column(part, "perimeter_cm", "Perimeter", float, "cm")
    yield Column(part, "outline", "Outline", Outline)
    yield Column(part, "head_confirmed", "Head direction confirmed", bool)
    yield Column(part, "scale_method", "Scale method", ScaledBy)
    yield Column(part, "model_version", "Model version")


def _before() -> Iterator[Column]:
    for column in _tracing():
        yield replace(column, part=Part.BEFORE, name=f"{column.name} before debridement")


def _derived() -> Iterator[Column]:
    part = Part.DERIVED
    yield Column(part, "traced", "Traced area reduction since baseline", float, "%")
    yield Column(part, "ruler_cm2", "Ruler length × width", float, "cm²")
    yield Column(part, "ruler", "Ruler reduction since baseline", float, "%")
    yield Column(part, "push", "PUSH", int)


COLUMNS = (*_patient(), *_wound(), *_visit(), *_tracing(), *_derived(), *_before())
BY_FIELD = {(column.part, column.field): column for column in COLUMNS}

RECORD_NUMBER = BY_FIELD[Part.PATIENT, "record_number"]
VISIT_DATE = BY_FIELD[Part.VISIT, "day"]
PHOTO = BY_FIELD[Part.VISIT, "photo"]

VISIT_PARTS = (Part.VISIT, Part.TRACING, Part.BEFORE)
