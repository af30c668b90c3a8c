"""Courses of visits whose numbers can be checked by eye. A visit's id is its day's number."""

from datetime import date, timedelta

from woundtrack.core.geometry import Box
from woundtrack.core.healing.course import Course, Observation, Rules, TracedFigures
from woundtrack.core.healing.findings import Findings, WoundType
from woundtrack.core.healing.progress import progress_of
from woundtrack.core.measurement import Dimensions, Figures
from woundtrack.core.proportions import ByTissue

START = date(2026, 1, 1)


def traced(area, slough=0.0, cut=False, method="card", model="1", other=0.0, **more):
    """A square wound. `slough` and `other` are shares of it, and an area of None has no scale."""
    side = (area or 0) ** 0.5
    pixels = ByTissue(100 - 100 * slough - 100 * other, 100 * slough, 0, 100 * other)
    cm2 = area and ByTissue(*(area * amount / 100 for amount in pixels.amounts))
    sizes = area and Dimensions(cm2, 4 * side, side, side, side, side)
    figures = Figures(Box(0, 0, 9, 9), pixels, sizes, cut)
    return TracedFigures(figures, area and method, model, **more)


def seen(day, tracing=None, before=None, baseline=False, **findings):
    tracing = traced(tracing) if isinstance(tracing, int | float) else tracing
    day_on = START + timedelta(day)
    return Observation(str(day), day_on, Findings(**findings), tracing, before, baseline)


def progress(*visits, kind=WoundType.OTHER, **more):
    return progress_of(Course(kind, visits, **more), Rules())
