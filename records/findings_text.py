"""What was recorded at a visit, in words."""

from woundtrack.core.healing.findings import Choice, Pocket
from woundtrack.core.wording import format_day
from woundtrack.records.inputs import VisitDetails

LABELS = {
    "length_cm": "Ruler length (cm)",
    "width_cm": "Ruler width (cm)",
    "depth_cm": "Depth (cm)",
    "undermining": "Undermining",
    "tunnels": "Tunnels",
    "worst_tissue": "Worst tissue present",
    "exposed_bone": "Exposed bone",
    "exposed_tendon": "Exposed tendon",
    "infection_signs": "Signs of infection",
    "pain": "Pain, 0 to 10",
    "exudate": "Exudate",
    "exudate_type": "Exudate type",
    "odour": "Odour",
    "edge": "Edge",
    "surrounding_skin": "Surrounding skin",
    "debrided": "Debrided at this visit",
    "dressing": "Dressing",
    "notes": "Notes",
}


def recorded(details: VisitDetails) -> dict[str, str]:
    """By label. What was not assessed is left out."""
    values = {label: getattr(details.findings, name) for name, label in LABELS.items()}
    found = {label: _words(value) for label, value in values.items() if value not in (None, "")}
    return ({"Date": format_day(details.day)} if details.day else {}) | found


def differences(old: VisitDetails, new: VisitDetails) -> list[str]:
    before, after = recorded(old), recorded(new)
    return [
        f"{label}: {before.get(label, 'blank')} → {after.get(label, 'blank')}"
        for label in before | after
        if before.get(label) != after.get(label)
    ]


def _words(value: object) -> str:
    match value:
        case bool():
            return "Yes" if value else "No"
        case Choice():
            return value.label
        case float():
            return f"{value:g}"
        case tuple():
            return ", ".join(map(_words, value)) or "None"
        case Pocket(depth_cm=depth, from_clock=start, to_clock=end):
            clock = f"from {start} to {end}" if end else f"at {start}"
            return f"{depth:g} cm {clock} o’clock"
    return str(value)
