"""Why a wound needs attention, in words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from enum import auto
from typing import Any

from woundtrack.core.healing import warning_signs
from woundtrack.core.healing.course import Course, Rules
from woundtrack.core.healing.findings import Choice
from woundtrack.core.healing.progress import Progress, TissuePoint
from woundtrack.core.healing.series import AreaPoint, Phase, Series, area_reduction_pct
from woundtrack.core.labels import Tissue
from woundtrack.core.proportions import Shares
from woundtrack.core.wording import (
    TISSUE_NAMES,
    format_area,
    format_caveats,
    format_day,
    format_days,
    tissue_percents,
    tissue_sentence,
)


class ConcernKind(Choice):
    """The most worrying first."""

    INFECTION = auto()
    EXPOSED_BONE = auto()
    PAIN = auto()
    DEPTH = auto()
    EXUDATE = auto()
    GROWTH = auto()
    TISSUE = auto()
    BEHIND_TARGET = auto()
    OVERDUE = auto()
    AWAITING_CONFIRMATION = auto()


@dataclass(frozen=True)
class Concern:
    kind: ConcernKind
    reason: str


_SIGNS: dict[ConcernKind, warning_signs.WarningSign[Any]] = {
    ConcernKind.INFECTION: warning_signs.INFECTION,
    ConcernKind.EXPOSED_BONE: warning_signs.EXPOSED_BONE,
    ConcernKind.PAIN: warning_signs.PAIN,
    ConcernKind.DEPTH: warning_signs.DEPTH,
    ConcernKind.EXUDATE: warning_signs.EXUDATE,
}


def clinical_concerns(course: Course, progress: Progress, rules: Rules) -> tuple[Concern, ...]:
    """Those that change only when the record does, the most worrying first."""
    both = (progress.traced, progress.ruler)
    in_use = [one for one, other in (both, both[::-1]) if not _superseded(one, other)]
    since = course.sizes_since
    return (
        *(Concern(kind, words) for kind, sign in _SIGNS.items() for words in sign.reasons(course)),
        *(concern for series in in_use for concern in _growth(series, since, rules)),
        *_worse_tissue([point for point in progress.tissue if point.day >= since], rules),
        *(concern for series in both for concern in _behind_target(series)),
    )


def schedule_concerns(due_on: date, today: date, awaiting: bool) -> tuple[Concern, ...]:
    """Those that follow the clinical ones."""
    concerns = []
    if due_on < today:
        late = format_days((today - due_on).days)
        concerns.append(Concern(ConcernKind.OVERDUE, f"Review overdue by {late}"))
    if awaiting:
        concerns.append(Concern(ConcernKind.AWAITING_CONFIRMATION, "A visit awaits confirmation"))
    return tuple(concerns)


def _superseded(series: Series, other: Series) -> bool:
    """Whether the other method has since measured twice, and so can speak for growth alone."""
    last = series.latest.day if series.latest else date.min
    return len({p.day for p in other.points if p.day > last and p.whole_cm2 is not None}) >= 2


def _growth(series: Series, since: date, rules: Rules) -> Iterator[Concern]:
    points = [point for point in series.points if point.area_cm2 is not None and point.day >= since]
    while points:
        point = points.pop()
        for earlier, name in _references(points, point):
            if words := _grown(earlier, point, name, rules):
                yield Concern(ConcernKind.GROWTH, f"{series.method.noun.capitalize()} {words}")
                return
        # Neither an "at least" area nor a debridement on the same day clears earlier growth.
        debrided = points and points[-1].day == point.day and points[-1].stretch != point.stretch
        if not (point.at_least or debrided):
            return


def _references(earlier: list[AreaPoint], point: AreaPoint) -> list[tuple[AreaPoint, str]]:
    whole = [p for p in earlier if p.stretch == point.stretch and p.whole_cm2 is not None]
    whole = whole[max((index for index, p in enumerate(whole) if p.is_baseline), default=0) :]
    whole = [p for p in whole if p.day < point.day]
    if not whole:
        return []
    smallest = min(whole, key=lambda p: p.area_cm2 or 0)
    return [(whole[-1], "since"), (smallest, "from its smallest on")]


def _grown(earlier: AreaPoint, later: AreaPoint, name: str, rules: Rules) -> str | None:
    old, new = earlier.area_cm2, later.area_cm2
    assert old is not None
    assert new is not None
    growth_pct = -area_reduction_pct(old, new) if old else None
    if round(new - old, 9) <= rules.growth_cm2:
        return None
    if growth_pct is not None and growth_pct <= rules.growth_pct:
        return None
    amount = f"{'at least ' if later.at_least else ''}{growth_pct:.0f}% " if growth_pct else ""
    changes = (
        later.tracing.changes_since(earlier.tracing) if later.tracing and earlier.tracing else ()
    )
    return (
        f"grew {amount}{name} {format_day(earlier.day)}: "
        f"{format_area(old)} to {format_area(new, later.at_least)} "
        f"on {format_day(later.day)}{format_caveats(changes)}"
    )


def _worse_tissue(points: Sequence[TissuePoint], rules: Rules) -> Iterator[Concern]:
    """What was just debrided away is no longer a concern, so a visit counts as it ended."""
    debrided = {point.visit_id for point in points if point.phase is Phase.AFTER_DEBRIDEMENT}
    ends = [
        point
        for point in points
        if point.phase is not Phase.BEFORE_DEBRIDEMENT or point.visit_id not in debrided
    ]
    earlier = [point for point in ends if point.day < ends[-1].day]
    if not earlier:
        return
    old, new = earlier[-1], ends[-1]
    changes = new.tracing.changes_since(old.tracing)
    for tissue in (Tissue.ESCHAR, Tissue.SLOUGH):
        # Of the whole bed, so that slough that spreads over tendon counts.
        before, now = old.bed_pct[tissue], new.bed_pct[tissue]
        # A share also rises when the rest of the wound closes around the same patch.
        no_larger = old.cm2 and new.cm2 and not new.at_least and new.cm2[tissue] <= old.cm2[tissue]
        if round(now - before, 9) > rules.tissue_rise_points and not no_larger:
            words = _tissue_rise(tissue, old.tracing.shares, new.tracing.shares)
            yield Concern(
                ConcernKind.TISSUE, f"{words} on {format_day(new.day)}{format_caveats(changes)}"
            )


def _tissue_rise(tissue: Tissue, old: Shares, new: Shares) -> str:
    name = TISSUE_NAMES[tissue]
    if old.other_pct or new.other_pct:  # Its share of the rest need not have risen.
        before, now = (tissue_sentence(shares, [tissue]) for shares in (old, new))
        return f"More {name.lower()}: from ({before}) to ({now})"
    return f"{name} rose from {tissue_percents(old)[tissue]} to {tissue_percents(new)[tissue]}"


def _behind_target(series: Series) -> Iterator[Concern]:
    """A miss stands, even under a newer baseline, until a later whole area reaches the target."""
    for baseline in series.baselines:
        check, latest = baseline.four_weeks, baseline.latest
        if not check or check.met is not False:
            continue
        if (
            latest
            and (latest.day - baseline.point.day).days >= (check.day_number or 0)
            and (baseline.reduction_pct or 0) >= check.target_pct
        ):
            continue
        yield Concern(
            ConcernKind.BEHIND_TARGET,
            f"Behind the four-week target from {format_day(baseline.point.day)}: "
            f"{series.method.noun} {check.summary}",
        )
        return
