"""A patient or wound, as someone names it on the command line."""

from woundtrack.core.errors import InputError
from woundtrack.exchange.confirmed import standing_wounds
from woundtrack.records.access import Actor
from woundtrack.records.clinic import Clinic
from woundtrack.records.exports import Subject, patient_id_of
from woundtrack.records.matching import words_of
from woundtrack.records.patients import get_patient


def find_subject(clinic: Clinic, actor: Actor, record_number: str, wound: str | None) -> Subject:
    """`wound` is a name, or a number on the patient's page."""
    patient_id = patient_id_of(clinic, actor, record_number)
    if wound is None:
        return Subject("patient", patient_id)
    charts = standing_wounds(get_patient(clinic, actor, patient_id))
    wounds = {str(number): chart.wound for number, chart in enumerate(charts, start=1)}
    named = [one for one in wounds.values() if words_of(one.details.name) == words_of(wound)]
    found = [wounds[wound]] if wound in wounds else named
    if len(found) == 1:
        return Subject("wound", found[0].id)
    listed = "; ".join(f"{number}. {one.details.name}" for number, one in wounds.items())
    problem = "Several wounds have that name" if found else "This patient has no such wound"
    raise InputError(f"{problem}. Give one's number: {listed}." if wounds else f"{problem}.")
