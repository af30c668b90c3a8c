"""A visit as a tree of Observations: what each says, without whose it is or when."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from woundtrack.core.healing.findings import Findings
from woundtrack.core.healing.readings import ACROSS, HEAD_TO_TOE, lengths_cm, traced_area
from woundtrack.core.healing.series import Method, Phase
from woundtrack.core.labels import Tissue
from woundtrack.core.wording import TISSUE_NAMES, share_of, tissue_sentence
from woundtrack.exchange.confirmed import Traced
from woundtrack.exchange.fhir.elements import (
    HL7,
    LOINC,
    SNOMED,
    Json,
    computed,
    concept,
    quantity,
    share,
)
from woundtrack.records.findings_text import LABELS, recorded
from woundtrack.records.inputs import VisitDetails

ASSESSMENT, SIZE_PANEL, BED_PANEL = "39135-9", "72287-6", "89254-7"
LENGTH, WIDTH, DEPTH, AREA = "39126-8", "39125-0", "39127-6", "89260-4"
APPEARANCE, SHARE = "72371-8", "72370-0"
_RULER_CODES = {"length_cm": LENGTH, "width_cm": WIDTH, "depth_cm": DEPTH}
_LENGTH_CODES = {HEAD_TO_TOE: LENGTH, ACROSS: WIDTH}
_FINDING_CODES = {"exudate": "39116-9", "odour": "72288-4", "edge": "72304-9"}
_TISSUE_CODES = {
    Tissue.GRANULATION: "225541009",
    Tissue.SLOUGH: "449746002",
    Tissue.ESCHAR: "421306004",
}


@dataclass(frozen=True)
class Node:
    slot: str
    """Unique within the visit and part of the id, so never to be renamed."""
    code: Json
    says: Json
    members: Sequence["Node"] = field(default=())
    photo_id: str | None = None

    def walk(self) -> Iterator["Node"]:
        yield self
        for member in self.members:
            yield from member.walk()


def assessment(details: VisitDetails, tracings: Sequence[Traced], push: int | None = None) -> Node:
    words = recorded(details)
    members = [
        *(panel for traced in tracings for panel in (*_traced_size(traced), *_bed(traced))),
        *_ruler_size(details.findings),
        *(
            Node(name, concept(LABELS[name], LOINC, code), {"valueCodeableConcept": concept(found)})
            for name, code in _FINDING_CODES.items()
            if (found := words.get(LABELS[name]))
        ),
    ]
    uncoded: list[Json] = [
        {"code": concept(label), "valueString": words[label]}
        for name, label in LABELS.items()
        if label in words and name not in _RULER_CODES | _FINDING_CODES
    ]
    if push is not None:
        uncoded.append({"code": concept("PUSH 3.0 total, of 17"), "valueInteger": push})
    code = concept("Wound assessment", LOINC, ASSESSMENT)
    return Node("assessment", code, {"component": uncoded}, members)


def _ruler_size(findings: Findings) -> Iterator[Node]:
    method = {"method": concept("Ruler")}
    sizes = [
        Node(name, concept(LABELS[name], LOINC, code), method | _value(quantity(cm, "cm")))
        for name, code in _RULER_CODES.items()
        if (cm := getattr(findings, name)) is not None
    ]
    # Length × width overstates area, so it never goes under the code for one.
    product = []
    if findings.ruler_cm2 is not None:
        product = [_part(Method.RULER.noun.capitalize(), computed(findings.ruler_cm2, "cm2"))]
    if sizes:
        code = concept("Wound size, by ruler", LOINC, SIZE_PANEL)
        yield Node("ruler", code, method | {"component": product}, sizes)


def _traced_size(traced: Traced) -> Iterator[Node]:
    tracing, at_least = traced.tracing, traced.tracing.at_least
    if tracing.area_cm2 is None:
        area = {
            "dataAbsentReason": concept(
                traced_area(tracing), f"{HL7}/data-absent-reason", "unknown"
            )
        }
    else:
        area = _value(computed(tracing.area_cm2, "cm2", at_least))
    sizes, others = [_traced(traced, AREA, Method.TRACED.noun.capitalize(), area)], []
    for name, cm in lengths_cm(tracing.sizes).items() if tracing.sizes else ():
        if code := _LENGTH_CODES.get(name):
            sizes.append(_traced(traced, code, name, _value(computed(cm, "cm", at_least))))
        else:
            others.append(_part(name, computed(cm, "cm", at_least)))
    yield _traced(traced, SIZE_PANEL, "Wound size, traced", {"component": others}, sizes)


def _bed(traced: Traced) -> Iterator[Node]:
    """LOINC's share is of the whole bed. The page's, where it is "of the rest", goes beside it."""
    tracing = traced.tracing
    if not (bed_pct := tracing.bed_pct):
        return
    tissues = []
    for tissue in Tissue:
        if not bed_pct[tissue]:  # Naming it would say that it is present.
            continue
        parts = [_part("Share of the whole wound bed", share(bed_pct[tissue]), SHARE)]
        rest_pct = share_of(tracing.shares, tissue)
        if bed_pct.other and tissue is not Tissue.OTHER and rest_pct is not None:
            parts.append(_part("Share of the rest, without other wound bed", share(rest_pct)))
        if cm2 := tracing.tissue_cm2:
            parts.append(_part("Tissue area", computed(cm2[tissue], "cm2", tracing.at_least)))
        kind = concept(TISSUE_NAMES[tissue], SNOMED, _TISSUE_CODES.get(tissue, ""))
        says = {"valueCodeableConcept": kind, "component": parts}
        tissues.append(_traced(traced, APPEARANCE, "Wound base", says, slot=tissue.name))
    in_words = {"code": concept("In words"), "valueString": tissue_sentence(tracing.shares)}
    yield _traced(traced, BED_PANEL, "Wound bed", {"component": [in_words]}, tissues)


def _traced(
    traced: Traced, code: str, name: str, says: Json, members: Sequence[Node] = (), slot: str = ""
) -> Node:
    photo_id = traced.photo.id if traced.photo else None
    about: Json = {"method": concept(f"Traced outline. Scale: {traced.scale.lower()}")}
    if code not in (BED_PANEL, APPEARANCE):
        about["note"] = [{"text": caveat} for caveat in traced.caveats]
    named = concept(name + traced.suffix, LOINC, code)
    source = photo_id or ("before" if traced.phase is Phase.BEFORE_DEBRIDEMENT else "imported")
    return Node(f"{source}/{slot or code}", named, about | says, members, photo_id)


def _value(amount: Json) -> Json:
    return {"valueQuantity": amount}


def _part(name: str, amount: Json, code: str = "") -> Json:
    return {"code": concept(name, LOINC, code)} | _value(amount)
