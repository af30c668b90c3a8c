"""Area over time, with its baselines and four-week target."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from enum import auto
from functools import partial

from woundtrack.core.healing.course import Course, Observation, Rules, TracedFigures
from woundtrack.core.healing.findings import Choice
from woundtrack.core.wording import format_change

TARGET_DAY = 28
TARGET_WINDOW_DAYS = 7


class Method(Choice):
    TRACED = auto()
    RULER = auto()

    @property
    def noun(self) -> str:
        return "traced area" if self is Method.TRACED else "ruler length × width"


class Phase(Choice):
    ROUTINE = auto()
    BEFORE_DEBRIDEMENT = auto()
    AFTER_DEBRIDEMENT = auto()


@dataclass(frozen=True)
class AreaPoint:
    visit_id: str
    day: date
    phase: Phase
    area_cm2: float | None
    """Unknown, so a gap in the line, when the photo has no scale or shows no wound."""
    tracing: TracedFigures | None
    restarts: int
    """Merges and reopenings so far. After each, sizes are of another wound, in effect."""
    debridements: int
    """So far."""
    is_baseline: bool = False
    changes: tuple[str, ...] = ()
    """Of model or scale method, since the last point with an area."""
    reduction_pct: float | None = None
    """From the baseline then in force. Negative is growth."""
    edge_advance_cm: float | None = None
    """Positive is inward."""
    advance_since: date | None = None
    """The last earlier day with a whole area in this stretch."""

    @property
    def stretch(self) -> int:
        """Points share a stretch when no debridement, merge or reopening lies between them."""
        return self.restarts + self.debridements

    @property
    def at_least(self) -> bool:
        return self.tracing is not None and self.tracing.at_least

    @property
    def whole_cm2(self) -> float | None:
        return None if self.at_least else self.area_cm2


@dataclass(frozen=True)
class Reading:
    """An area that could decide the four-week target."""

    day_number: int
    reduction_pct: float
    at_least: bool

    @property
    def days_off(self) -> int:
        return abs(self.day_number - TARGET_DAY)

    def meets(self, target_pct: float) -> bool:
        return self.reduction_pct >= target_pct


@dataclass(frozen=True)
class FourWeeks:
    target_pct: float
    target_cm2: float
    due_on: date
    day_number: int | None = None
    """Of the visit that was judged. Unknown, like `met`, when there was none to judge."""
    reduction_pct: float | None = None
    """Unknown also when an "at least" area was enough to show a miss."""
    met: bool | None = None

    @property
    def summary(self) -> str:
        target = f"the target is {self.target_pct:g}% smaller"
        if self.met is None:
            first, last = TARGET_DAY - TARGET_WINDOW_DAYS, TARGET_DAY + TARGET_WINDOW_DAYS
            return f"no whole area in days {first} to {last} to judge; {target}"
        if self.reduction_pct is None:
            return f"still too large on day {self.day_number}; {target}"
        change = format_change(self.reduction_pct)
        if not self.met and round(self.reduction_pct) >= self.target_pct:
            change = f"just under {self.target_pct:g}% smaller"
        return f"{change} on day {self.day_number}; {target}"


@dataclass(frozen=True)
class Baseline:
    point: AreaPoint
    latest: AreaPoint | None
    """The last whole area after it."""
    reduction_pct: float | None
    """At `latest`."""
    four_weeks: FourWeeks | None
    """Only for wounds that have a target."""


@dataclass(frozen=True)
class Series:
    method: Method
    points: tuple[AreaPoint, ...]
    baselines: tuple[Baseline, ...]
    """Since the wound last reopened or merged: the first, then the one in force if it is newer."""

    @property
    def baseline(self) -> Baseline | None:
        return self.baselines[-1] if self.baselines else None

    @property
    def latest(self) -> AreaPoint | None:
        """The last point with an area, which may be "at least"."""
        return next((p for p in reversed(self.points) if p.area_cm2 is not None), None)


def area_reduction_pct(baseline_cm2: float, now_cm2: float) -> float:
    # Rounded so that binary fractions cannot tip a value that lies on a threshold.
    return round(100 * (baseline_cm2 - now_cm2) / baseline_cm2, 9)


def edge_advance_cm(earlier: TracedFigures | None, later: TracedFigures | None) -> float | None:
    """Gilman's: the area lost over the mean perimeter."""
    old, new = (t.sizes if t and not t.at_least else None for t in (earlier, later))
    if not (old and old.area_cm2 and old.perimeter_cm):
        return None
    if not (new and new.area_cm2 and new.perimeter_cm):
        return None
    return (old.area_cm2 - new.area_cm2) / ((old.perimeter_cm + new.perimeter_cm) / 2)


def area_series(course: Course, method: Method, rules: Rules) -> Series:
    points = _with_trends(_points(course, method))
    current = [point for point in points if point.day >= course.sizes_since]
    starts = [index for index, point in enumerate(current) if point.is_baseline]
    baselines = tuple(
        _baseline(current[start], current[start + 1 :], course.target_pct(rules))
        for start in sorted({*starts[:1], *starts[-1:]})
    )
    return Series(method, tuple(points), baselines)


def _points(course: Course, method: Method) -> Iterator[AreaPoint]:
    """`is_baseline` here marks where a person asked for one."""
    debridements, asked = 0, False
    for seen in course.observations:
        restarts = sum(seen.day >= day for day in (*course.reopenings, *course.merges))
        at = partial(AreaPoint, seen.visit_id, seen.day)
        if method is Method.TRACED and (before := seen.before_debridement):
            phase = Phase.BEFORE_DEBRIDEMENT
            yield at(phase, before.area_cm2, before, restarts, debridements, asked)
            asked = False
        debridements += seen.debrided
        asked = asked or seen.new_baseline
        area, tracing = _reading(seen, method)
        if area is not None or tracing:
            phase = Phase.AFTER_DEBRIDEMENT if seen.debrided else Phase.ROUTINE
            yield at(phase, area, tracing, restarts, debridements, asked)
            asked = False


def _reading(seen: Observation, method: Method) -> tuple[float | None, TracedFigures | None]:
    if method is Method.RULER:
        return seen.findings.ruler_cm2, None
    return seen.tracing.area_cm2 if seen.tracing else None, seen.tracing


def _with_trends(points: Iterator[AreaPoint]) -> list[AreaPoint]:
    done: list[AreaPoint] = []
    baseline_cm2: float | None = None
    last_sized: AreaPoint | None = None
    for point in points:
        if point.is_baseline or (done and done[-1].restarts != point.restarts):
            baseline_cm2 = None  # The next whole area takes its place.
        whole = point.whole_cm2
        point = replace(point, is_baseline=baseline_cm2 is None and bool(whole))
        if point.is_baseline:
            baseline_cm2 = whole
        elif baseline_cm2 and whole is not None:
            point = replace(point, reduction_pct=area_reduction_pct(baseline_cm2, whole))
        if point.tracing and point.area_cm2 is not None:
            if last_sized and last_sized.tracing:
                point = replace(point, changes=point.tracing.changes_since(last_sized.tracing))
            before = next((p for p in reversed(done) if p.whole_cm2 and p.day < point.day), None)
            if before and before.stretch == point.stretch:
                advance = edge_advance_cm(before.tracing, point.tracing)
                point = replace(point, edge_advance_cm=advance, advance_since=before.day)
            last_sized = point
        done.append(point)
    return done


def _baseline(start: AreaPoint, later: Sequence[AreaPoint], target_pct: float | None) -> Baseline:
    assert start.area_cm2
    latest = next((point for point in reversed(later) if point.whole_cm2 is not None), None)
    reduction = None
    if latest and latest.area_cm2 is not None:
        reduction = area_reduction_pct(start.area_cm2, latest.area_cm2)
    four_weeks = None if target_pct is None else _four_weeks(start, later, target_pct)
    return Baseline(start, latest, reduction, four_weeks)


def four_week_readings(start: AreaPoint, later: Sequence[AreaPoint]) -> tuple[Reading, ...]:
    """The nearest to the due day first, and of two equally near, the later."""
    assert start.area_cm2
    readings = (
        Reading(
            (p.day - start.day).days, area_reduction_pct(start.area_cm2, p.area_cm2), p.at_least
        )
        for p in reversed(later)
        if p.area_cm2 is not None
    )
    near = (one for one in readings if one.days_off <= TARGET_WINDOW_DAYS)
    return tuple(sorted(near, key=lambda one: one.days_off))


def deciding_reading(readings: Sequence[Reading], target_pct: float) -> Reading | None:
    """An "at least" area can show a miss, but not that the target was met."""
    return next((one for one in readings if not (one.at_least and one.meets(target_pct))), None)


def _four_weeks(start: AreaPoint, later: Sequence[AreaPoint], target_pct: float) -> FourWeeks:
    assert start.area_cm2
    due_on = start.day + timedelta(TARGET_DAY)
    target = FourWeeks(target_pct, start.area_cm2 * (1 - target_pct / 100), due_on)
    if not (reading := deciding_reading(four_week_readings(start, later), target_pct)):
        return target
    return replace(
        target,
        day_number=reading.day_number,
        reduction_pct=None if reading.at_least else reading.reduction_pct,
        met=reading.meets(target_pct),
    )
