"""A clinic's totals, from episodes that name nobody."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from enum import auto

from woundtrack.core.healing.corrections import Corrections
from woundtrack.core.healing.course import Rules
from woundtrack.core.healing.findings import Choice, WoundType
from woundtrack.core.healing.series import (
    TARGET_DAY,
    TARGET_WINDOW_DAYS,
    AreaPoint,
    Reading,
    deciding_reading,
    four_week_readings,
)

TWELVE_WEEKS = timedelta(weeks=12)
_LAST_TARGET_DAY = timedelta(TARGET_DAY + TARGET_WINDOW_DAYS)


class Fate(Choice):
    HEALED = auto()
    HEALED_BUT_REOPENED = auto()
    STILL_OPEN = auto()
    SURGICALLY_CLOSED = auto()
    AMPUTATED = auto()
    DIED = auto()
    TRANSFERRED = auto()
    DISCHARGED = auto()
    LOST_TO_FOLLOW_UP = auto()
    TOO_RECENT = auto()


class Verdict(Choice):
    MET = auto()
    NOT_MET = auto()
    NOT_JUDGED = auto()
    TOO_RECENT = auto()


@dataclass(frozen=True)
class Ending:
    fate: Fate
    day: date
    reopened_on: date | None = None


@dataclass(frozen=True)
class Episode:
    """One wound, from its first confirmed visit to its end. It depends on no setting."""

    wound_type: WoundType
    started_on: date
    ending: Ending | None = None
    palliative: bool = False
    is_recurrence: bool = False
    is_seen: bool = True
    """Without a confirmed visit, `started_on` is only when it was added."""
    baseline_on: date | None = None
    readings: tuple[Reading, ...] = ()

    @property
    def healed_on(self) -> date | None:
        return self.ending.day if self.ending and self.ending.fate is Fate.HEALED else None

    def sized_by(self, *series: Sequence[AreaPoint]) -> "Episode":
        """The series that was measured first decides, and of two begun together, the first given.

        Healing counts as an area of nothing, which lasts to the due day unless it reopens.
        """
        firsts = [
            (points[index], points[index + 1 :])
            for points in series
            if (index := next((i for i, p in enumerate(points) if p.whole_cm2), None)) is not None
        ]
        if not firsts:
            return self
        day = min(start.day for start, _ in firsts)
        readings: list[Reading] = []
        for start, later in (one for one in firsts if one[0].day == day):
            if self.ending and self.healed_on:
                closed_on = max(self.healed_on, day + timedelta(TARGET_DAY))
                if closed_on < (self.ending.reopened_on or date.max):
                    later = [*later, replace(start, day=closed_on, area_cm2=0)]
            readings += four_week_readings(start, later)
        return replace(self, baseline_on=day, readings=tuple(readings))

    def at_twelve_weeks(self, today: date) -> Fate:
        """An early ending waits for its cohort, or recent months would hold only quick healers."""
        last_day, ending = self.started_on + TWELVE_WEEKS, self.ending
        if today < last_day:
            return Fate.TOO_RECENT
        if not ending or ending.day > last_day:
            return Fate.STILL_OPEN
        if self.healed_on and (ending.reopened_on or date.max) <= last_day:
            return Fate.HEALED_BUT_REOPENED
        return ending.fate

    def at_four_weeks(self, rules: Rules, today: date) -> Verdict | None:
        """None for a wound that has no target."""
        if (target_pct := rules.target_pct(self.wound_type, self.palliative)) is None:
            return None
        if today < (self.baseline_on or self.started_on) + _LAST_TARGET_DAY:
            return Verdict.TOO_RECENT
        if not (reading := deciding_reading(self.readings, target_pct)):
            return Verdict.NOT_JUDGED
        return Verdict.MET if reading.meets(target_pct) else Verdict.NOT_MET


def ending_of_parts(endings: Sequence[Ending | None]) -> Ending | None:
    """A wound that split heals when its last part does. Any other end of a part is its end."""
    ended = [one for one in endings if one]
    if unhealed := [one for one in ended if one.fate is not Fate.HEALED]:
        return min(unhealed, key=lambda one: one.day)
    if len(ended) < len(endings):
        return None
    reopenings = [one.reopened_on for one in ended if one.reopened_on]
    return Ending(Fate.HEALED, max(one.day for one in ended), min(reopenings, default=None))


def month_of(day: date) -> date:
    return day.replace(day=1)


def months_after(month: date, count: int) -> date:
    year, index = divmod(12 * month.year + month.month - 1 + count, 12)
    return date(year, index + 1, 1)


@dataclass(frozen=True)
class Period:
    """Whole months, each named by its first day. Both ends are included."""

    first: date = date.min
    last: date = date.max

    def holds(self, day: date) -> bool:
        return self.first <= month_of(day) <= self.last


@dataclass(frozen=True)
class Month:
    month: date
    opened: int
    healed: int
    ended_otherwise: int


@dataclass(frozen=True)
class Outcomes:
    months: tuple[Month, ...]
    twelve_weeks: Mapping[WoundType, Counter[Fate]]
    """Of those first seen in the period, like all below. Palliative wounds are apart."""
    palliative: Counter[Fate]
    four_weeks: Mapping[WoundType, Counter[Verdict]]
    recurrences: int
    unseen: int
    """With no confirmed visit, and so in no other count."""
    corrections: Mapping[str, Corrections]
    """By model version, of the visits in the period."""
    rules: Rules


def outcomes_of(
    episodes: Iterable[Episode],
    corrections: Mapping[str, Corrections],
    period: Period,
    rules: Rules,
    today: date,
) -> Outcomes:
    episodes = list(episodes)
    begun = [one for one in episodes if period.holds(one.started_on)]
    cohort = [one for one in begun if one.is_seen]
    fates: dict[WoundType, Counter[Fate]] = defaultdict(Counter)
    verdicts: dict[WoundType, Counter[Verdict]] = defaultdict(Counter)
    palliative: Counter[Fate] = Counter()
    for one in cohort:
        (palliative if one.palliative else fates[one.wound_type])[one.at_twelve_weeks(today)] += 1
        if verdict := one.at_four_weeks(rules, today):
            verdicts[one.wound_type][verdict] += 1
    return Outcomes(
        _months([one for one in episodes if one.is_seen], period, today),
        {kind: fates[kind] for kind in WoundType if kind in fates},
        palliative,
        {kind: verdicts[kind] for kind in WoundType if kind in verdicts},
        sum(one.is_recurrence for one in cohort),
        len(begun) - len(cohort),
        corrections,
        rules,
    )


def _months(episodes: Sequence[Episode], period: Period, today: date) -> tuple[Month, ...]:
    """Every month since the first wound was seen, so that a quiet one shows as quiet."""
    opened = Counter(month_of(one.started_on) for one in episodes)
    healed = Counter(month_of(one.healed_on) for one in episodes if one.healed_on)
    ended = Counter(month_of(one.ending.day) for one in episodes if one.ending)
    months, month = [], max(period.first, min(opened, default=date.max))
    while month <= min(period.last, today):
        months.append(Month(month, opened[month], healed[month], ended[month] - healed[month]))
        month = months_after(month, 1)
    return tuple(months)
