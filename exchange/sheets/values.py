"""Records as the values of columns, and those values as cells."""

from dataclasses import dataclass
from datetime import date
from typing import Any, TypeAlias

from woundtrack.core.healing.course import TracedFigures
from woundtrack.core.healing.findings import Choice, Pocket
from woundtrack.core.healing.outcomes import Ending
from woundtrack.exchange.confirmed import confirmer_elsewhere
from woundtrack.exchange.sheets.amounts import AMBIGUOUS
from woundtrack.exchange.sheets.columns import Outline, Part, ScaledBy
from woundtrack.records.inputs import BodyPosition
from woundtrack.records.views import Patient, Staging, Visit, WoundChart

Values: TypeAlias = dict[str, Any]
"""Of one part of a row, by field."""

DECIMALS = 6
LENGTHS = ("length_cm", "width_cm", "longest_axis_cm", "longest_axis_width_cm", "perimeter_cm")


@dataclass(frozen=True)
class AtLeast:
    """Written in words, so that no sum or chart takes it for a whole size."""

    amount: float


def patient_values(patient: Patient) -> Values:
    return vars(patient) | vars(patient.details)


def wound_values(chart: WoundChart) -> Values:
    lists = {"stagings": chart.wound.stagings or None, "closures": chart.closures or None}
    return vars(chart.wound) | vars(chart.wound.details) | lists


def visit_values(visit: Visit) -> dict[Part, Values]:
    """A visit that does not count has no traced figures."""
    seen, elsewhere = visit.observation, confirmer_elsewhere(visit)
    own = vars(seen.findings if seen else visit.details.findings) | {
        "id": visit.id,
        "day": visit.details.day,
        "new_baseline": visit.new_baseline,
        "confirmed_by": visit.confirmed_by if elsewhere is None else elsewhere,
    }
    return {
        Part.VISIT: own,
        Part.TRACING: tracing_values(seen.tracing if seen else None),
        Part.BEFORE: tracing_values(seen.before_debridement if seen else None),
    }


def tracing_values(tracing: TracedFigures | None) -> Values:
    if tracing is None:
        return {}
    partial = tracing.at_least
    lengths = {name: getattr(tracing.sizes, name, None) for name in LENGTHS}
    outline = Outline.AT_LEAST if partial else Outline.WHOLE
    return {
        "partial_cm2" if partial else "area_cm2": tracing.area_cm2,
        **{name: AtLeast(cm) if partial else cm for name, cm in lengths.items() if cm is not None},
        **vars(tracing.shares),
        "outline": outline if tracing.outlined else Outline.NO_WOUND,
        "head_confirmed": tracing.head_confirmed,
        "scale_method": tracing.scale_method and ScaledBy(tracing.scale_method),
        "model_version": tracing.model_version,
    }


def cell_of(value: object) -> str | float | date | None:
    match value:
        case None | "":
            return None
        case bool():
            return "Yes" if value else "No"
        case Choice():
            return value.label
        case float():
            return round(value, DECIMALS) + 0.0  # Never −0.
        case str() | int() | date():
            return value
        case tuple():
            return "; ".join(map(text_of, value)) or "None"
        case AtLeast():
            return f"at least {text_of(value.amount)}"
        case Pocket(depth_cm=depth, from_clock=start, to_clock=end):
            return f"{text_of(depth)} cm " + (f"from {start} to {end}" if end else f"at {start}")
        case Staging():
            return f"{value.stage.label} on {value.day}"
        case Ending():
            return f"{value.fate.label} on {value.day}, reopened on {value.reopened_on}"
        case BodyPosition():
            return f"{value.view} {text_of(value.x)} {text_of(value.y)}"
    raise TypeError(f"no cell holds a {type(value).__name__}")


def text_of(value: object) -> str:
    cell = cell_of(value)
    if isinstance(cell, float):
        digits = f"{cell:.{DECIMALS}f}".rstrip("0").removesuffix(".")
        return digits + "0" * bool(AMBIGUOUS.fullmatch(digits))
    return "" if cell is None else str(cell)
