"""FHIR's small parts: ids, references, codes and quantities."""

from typing import Any, TypeAlias
from uuid import UUID, uuid5

from woundtrack.core import wording
from woundtrack.exchange.text import without_controls

Json: TypeAlias = dict[str, Any]

LOINC, SNOMED, UCUM = "http://loinc.org", "http://snomed.info/sct", "http://unitsofmeasure.org"
HL7 = "http://terminology.hl7.org/CodeSystem"
IN_ERROR = "entered-in-error"

# Changing this would make every receiver file all that it holds a second time.
_NAMESPACE = UUID("6f1d0c52-8b0e-4a57-9d55-3a7c1e94b2d8")


def stable_id(*names: str) -> str:
    return str(uuid5(_NAMESPACE, "/".join(names)))


def url_of(resource_id: str) -> str:
    return f"urn:uuid:{resource_id}"


def reference(resource_id: str) -> Json:
    return {"reference": url_of(resource_id)}


def concept(text: str, system: str = "", code: str = "") -> Json:
    """Words alone where the guide has no code."""
    return {"coding": [{"system": system, "code": code}] if code else None, "text": text}


def quantity(value: float, unit: str, at_least: bool = False) -> Json:
    comparator = ">=" if at_least else None
    return {"value": value, "comparator": comparator, "unit": unit, "system": UCUM, "code": unit}


def computed(value: float, unit: str, at_least: bool = False) -> Json:
    """With the digits that a page shows."""
    return quantity(float(wording.amount(value, "")), unit, at_least)


def share(percent: float) -> Json:
    """As a page shows it, so that a trace is under 1% and not none."""
    shown = wording.percent(percent).removesuffix("%")
    comparator = shown[0] if shown[0] in "<>" else None
    return quantity(int(shown.lstrip("<>")), "%") | {"comparator": comparator}


def pruned(value: Any) -> Any:
    """FHIR allows no null, and no empty string, list or object."""
    if isinstance(value, dict):
        return {key: kept for key, one in value.items() if _is_something(kept := pruned(one))}
    if isinstance(value, list):
        return [kept for one in value if _is_something(kept := pruned(one))]
    return without_controls(value).strip() if isinstance(value, str) else value


def _is_something(value: object) -> bool:
    return bool(value) or value == 0
