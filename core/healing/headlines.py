"""Where a wound stands, in the few figures that are read first."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from woundtrack.core.healing.progress import Progress
from woundtrack.core.healing.series import (
    TARGET_WINDOW_DAYS,
    AreaPoint,
    Baseline,
    Phase,
    Series,
)
from woundtrack.core.wording import format_advance, format_area, format_change, format_day


@dataclass(frozen=True)
class Headline:
    """Ready to show. Each names its day, since the last figure may not be the last visit's."""

    label: str
    value: str
    detail: str


def headlines(progress: Progress, today: date) -> list[list[Headline]]:
    """One group for each series that has an area, the one measured last first."""
    other = progress.ruler if progress.leading is progress.traced else progress.traced
    groups = [list(_of_series(one, today)) for one in (progress.leading, other) if one.latest]
    if scored := [score for score in progress.push if score.total is not None]:
        push = Headline("PUSH", f"{scored[-1].total} of 17", f"On {format_day(scored[-1].day)}")
        groups = groups or [[]]
        groups[0].append(push)
    return groups


def baseline_offer(progress: Progress) -> AreaPoint | None:
    """The last whole area after a debridement, unless the baseline is already there or later."""
    for point in reversed(progress.leading.points):
        if point.is_baseline:
            break
        if point.phase is Phase.AFTER_DEBRIDEMENT and point.whole_cm2:
            return point
    return None


def _of_series(series: Series, today: date) -> Iterator[Headline]:
    latest = series.latest
    assert latest
    yield Headline(series.method.noun.capitalize(), _area(latest), f"On {format_day(latest.day)}")
    for baseline in reversed(series.baselines):
        first = "" if baseline is series.baseline else "first "
        if baseline.latest and baseline.reduction_pct is not None:
            until = "" if baseline.latest == latest else f" to {_dated_area(baseline.latest)}"
            yield Headline(
                f"Since the {first}baseline",
                format_change(baseline.reduction_pct).capitalize(),
                f"From {_dated_area(baseline.point)}{until}",
            )
        yield from _target(baseline, f"{first}four-week target".capitalize(), today)
    if latest.edge_advance_cm is not None and latest.advance_since:
        advance = format_advance(latest.edge_advance_cm).capitalize()
        yield Headline("Edge advance", advance, f"Since {format_day(latest.advance_since)}")


def _target(baseline: Baseline, label: str, today: date) -> Iterator[Headline]:
    if not (check := baseline.four_weeks):
        return
    if check.met is None and today <= check.due_on + timedelta(TARGET_WINDOW_DAYS):
        aim = f"{check.target_pct:g}% smaller by {format_day(check.due_on)}"
        yield Headline(label, format_area(check.target_cm2), aim)
    else:
        verdict = {True: "Met", False: "Not met", None: "Not assessed"}[check.met]
        yield Headline(label, verdict, check.summary.capitalize())


def _area(point: AreaPoint) -> str:
    assert point.area_cm2 is not None
    return format_area(point.area_cm2, point.at_least)


def _dated_area(point: AreaPoint) -> str:
    return f"{_area(point)} on {format_day(point.day)}"
