"""The Patient, and a Condition for each wound."""

import os
import re

from woundtrack.core.errors import InputError
from woundtrack.core.wording import format_day
from woundtrack.exchange.fhir.elements import HL7, IN_ERROR, Json, concept, reference, stable_id
from woundtrack.records.inputs import PatientState, WoundState
from woundtrack.records.views import Patient, Wound

SYSTEM_SETTING = "WOUNDTRACK_FHIR_RECORD_SYSTEM"

# A wound that left with its patient was still open when last seen.
_CLINICAL_STATUS = {
    WoundState.HEALED: "resolved",
    WoundState.SURGICALLY_CLOSED: "resolved",
    WoundState.AMPUTATED: "resolved",
    WoundState.MERGED: "inactive",
    WoundState.SPLIT: "inactive",
}


def patient_id(record_id: str) -> str:
    return stable_id("patient", record_id)


def condition_id(wound_id: str) -> str:
    return stable_id("wound", wound_id)


def record_system() -> str:
    """The URI of the clinic's record numbers. Only the receiver knows it, so none is made up."""
    system = os.environ.get(SYSTEM_SETTING, "").strip()
    if system and not re.fullmatch(r"(https?://|urn:)\S+", system):
        raise InputError(f"{SYSTEM_SETTING} must be a URI, such as urn:oid:2.999.1.")
    return system


def patient_resource(patient: Patient, system: str) -> Json:
    details = patient.details
    resource = {"resourceType": "Patient", "id": patient_id(patient.id)}
    if patient.void_reason:
        return resource | {"active": False}
    kind = concept("Record number", f"{HL7}/v2-0203", "MR")
    died_on = patient.ended_on if patient.state is PatientState.DIED else None
    return resource | {
        "identifier": [{"type": kind, "system": system, "value": details.record_number}],
        "active": True,
        "name": [
            {"text": details.name, "family": details.family_name, "given": [details.given_name]}
        ],
        "gender": details.sex,
        "birthDate": details.born_on.isoformat(),
        "deceasedDateTime": died_on and died_on.isoformat(),
    }


def condition(wound: Wound) -> Json:
    details = wound.details
    status = _CLINICAL_STATUS.get(wound.state, "recurrence" if wound.reopened_on else "active")
    abated_on = None if status in ("active", "recurrence") else wound.ended_on
    stages = (f"{entry.stage.label} on {format_day(entry.day)}" for entry in wound.stagings[-1:])
    return _condition(wound, "confirmed") | {
        "clinicalStatus": concept("", f"{HL7}/condition-clinical", status),
        "category": [concept("", f"{HL7}/condition-category", "problem-list-item")],
        "code": concept(f"{details.wound_type.label} wound"),
        "bodySite": [concept(details.name)],
        "onsetDateTime": details.onset and details.onset.isoformat(),
        "abatementDateTime": abated_on and abated_on.isoformat(),
        "stage": [{"summary": concept(words)} for words in stages],
        "note": [{"text": wound.ending}, {"text": "Palliative care" if details.palliative else ""}],
    }


def withdrawn_condition(wound: Wound) -> Json:
    return _condition(wound, IN_ERROR)


def _condition(wound: Wound, verification: str) -> Json:
    return {
        "resourceType": "Condition",
        "id": condition_id(wound.id),
        "verificationStatus": concept("", f"{HL7}/condition-ver-status", verification),
        "subject": reference(patient_id(wound.patient_id)),
    }
