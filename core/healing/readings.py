"""One outline's figures in words, on a page and in a report alike."""

from woundtrack.core.healing.course import TracedFigures
from woundtrack.core.healing.imported import ImportedTracing
from woundtrack.core.healing.series import AreaPoint
from woundtrack.core.measurement import SKIN_BRIDGE_CM, Dimensions
from woundtrack.core.wording import format_area, format_change

HEAD_TO_TOE, ACROSS = "Length, head to toe", "Width, across"
HEAD_ASSUMED = "Length and width take the head to be at the top of the photo."


def traced_area(tracing: TracedFigures) -> str:
    """Or why there is none."""
    if tracing.area_cm2 is not None:
        return format_area(tracing.area_cm2, tracing.at_least)
    return "No scale" if tracing.outlined else "No wound outlined"


def area_at(point: AreaPoint) -> str:
    if point.area_cm2 is not None:
        return format_area(point.area_cm2, point.at_least)
    return traced_area(point.tracing or TracedFigures(None))


def since_baseline(point: AreaPoint) -> str:
    """Nothing where it is unknown."""
    if point.is_baseline:
        return "Baseline"
    return "" if point.reduction_pct is None else format_change(point.reduction_pct)


def lengths_cm(sizes: Dimensions | ImportedTracing) -> dict[str, float]:
    """Those that are known."""
    lengths = {
        HEAD_TO_TOE: sizes.length_cm,
        ACROSS: sizes.width_cm,
        "Longest axis": sizes.longest_axis_cm,
        "Width across that axis": sizes.longest_axis_width_cm,
        "Perimeter": sizes.perimeter_cm,
    }
    return {name: cm for name, cm in lengths.items() if cm is not None}


def regions_caveat(count: int) -> str:
    return (
        f"Area and perimeter are of the {count} regions together. Lengths and widths are of "
        f"the largest, with any part within {SKIN_BRIDGE_CM:g} cm of it."
    )
