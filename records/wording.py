"""A patient and a wound in words, on a page and in a report alike."""

from woundtrack.core.wording import format_day
from woundtrack.records.views import Patient, WoundChart


def facts_of(patient: Patient) -> tuple[str, ...]:
    details = patient.details
    return f"Born {format_day(details.born_on)}", f"Record {details.record_number}", details.ward


def status_of(patient: Patient) -> str:
    """Nothing for someone in care."""
    if patient.void_reason:
        return "Voided"
    return f"{patient.state.label} on {format_day(patient.ended_on)}" if patient.ended_on else ""


def wound_facts(chart: WoundChart) -> list[str]:
    wound, details = chart.wound, chart.wound.details
    staged = wound.stagings[-1] if wound.stagings else None
    admission = {True: "Present on admission", False: "Not present on admission", None: ""}
    facts = [
        details.wound_type.label,
        staged and f"{staged.stage.label} on {format_day(staged.day)}",
        details.onset and f"Onset {format_day(details.onset)}",
        admission[details.present_on_admission],
        wound.reopened_on and f"Reopened {format_day(wound.reopened_on)}",
        "Palliative care" if details.palliative else "",
        chart.due_on and f"Next review {format_day(chart.due_on)}",
    ]
    return [fact for fact in facts if fact]
