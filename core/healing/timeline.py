"""Where things lie on a chart's time axis, on a page and on paper alike."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from enum import StrEnum
from itertools import groupby, pairwise
from statistics import median
from typing import Protocol, TypeAlias

from woundtrack.core.healing.course import Course
from woundtrack.core.healing.progress import Progress
from woundtrack.core.healing.series import AreaPoint, Phase, Series
from woundtrack.core.wording import format_day

Span: TypeAlias = tuple[date, date]

# Any less, and the axis would mark hours.
LEAST_MARGIN_DAYS = 3


class Dated(Protocol):
    @property
    def visit_id(self) -> str: ...

    @property
    def day(self) -> date: ...


class Event(StrEnum):
    """What an area chart marks apart from its areas."""

    DEBRIDEMENT = "Debridement"
    CHANGE = "Model or scale method changed"
    NO_SCALE = "No scale, so no area"
    NO_WOUND = "No wound outlined"


def span_of(progress: Progress, with_targets: bool = True) -> Span:
    """The same days for all of a wound's charts, so that they line up."""
    both = (progress.traced, progress.ruler)
    checks = [one.four_weeks for series in both for one in series.baselines if with_targets]
    days = [
        *(point.day for series in both for point in series.points),
        *(check.due_on for check in checks if check),
        *(score.day for score in progress.push if score.total is not None),
        *progress.debridements,
    ]
    first, last = min(days), max(days)
    margin = timedelta(max(LEAST_MARGIN_DAYS, (last - first).days // 30))
    return first - margin, last + margin


def when(day: date, phase: Phase = Phase.ROUTINE) -> str:
    return format_day(day) + phase_suffix(phase)


def phase_suffix(phase: Phase) -> str:
    return "" if phase is Phase.ROUTINE else f", {phase.label.lower()}"


def lines_of(series: Series) -> list[list[AreaPoint]]:
    """No line joins a wound to what it was before it reopened or merged."""
    return [list(line) for _, line in groupby(series.points, lambda point: point.restarts)]


def events_of(course: Course, traced: Series) -> dict[Event, Sequence[Dated]]:
    """Only the kinds that happened."""
    gaps = [point for point in traced.points if point.area_cm2 is None]
    kinds: dict[Event, Sequence[Dated]] = {
        Event.DEBRIDEMENT: [seen for seen in course.observations if seen.debrided],
        Event.CHANGE: [point for point in traced.points if point.changes],
        Event.NO_SCALE: [point for point in gaps if _is_outlined(point)],
        Event.NO_WOUND: [point for point in gaps if not _is_outlined(point)],
    }
    return {event: points for event, points in kinds.items() if points}


def _is_outlined(point: AreaPoint) -> bool:
    return bool(point.tracing and point.tracing.outlined)


def bar_slots(points: Sequence[Dated], span: Span) -> Iterator[tuple[datetime, timedelta]]:
    """Each bar's middle and width. Bars never overlap, and those of one day stand side by side."""
    counts = {day: len(list(same)) for day, same in groupby(point.day for point in points)}
    gaps = [(later - earlier).days for earlier, later in pairwise(counts)]
    widest = min((span[1] - span[0]).days / 14, 0.7 * median(gaps or [7]))
    for index, (day, count) in enumerate(counts.items()):
        nearest = min(gaps[max(0, index - 1) : index + 1], default=7)
        width = timedelta(min(widest * count, 0.9 * nearest)) / count
        for place in range(count):
            yield datetime.combine(day, time()) + width * (place - (count - 1) / 2), 0.94 * width
