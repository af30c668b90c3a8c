"""A wound's course, with the wounds that it came from."""

from collections.abc import Iterator, Sequence
from datetime import date
from zoneinfo import ZoneInfo

from woundtrack.core.healing.course import Course, Forebear, Observation
from woundtrack.records.closures import Closures
from woundtrack.records.views import Visit, Wound


def course_of(
    wound: Wound,
    wounds: Sequence[Wound],
    closures: Closures,
    visits: Sequence[Visit],
    zone: ZoneInfo,
) -> Course:
    """`wounds` are the patient's, and `visits` include those of all its `ancestry`."""
    own = [visit for visit in visits if visit.wound_id == wound.id]
    # Leaving it out ends the circle of a part that has merged back into its reopened whole.
    others = [other for other in wounds if other.id != wound.id]
    merges = [other.ended_on for other in _parents(wound, others) if other.merged_into == wound.id]
    return Course(
        wound.details.wound_type,
        tuple(seen for visit in own if (seen := visit.observation)),
        wound.details.palliative,
        tuple(end.reopened_on for end in closures.get(wound.id, ()) if end.reopened_on),
        tuple(day for day in merges if day),
        tuple(
            Observation(visit.id, _day(visit, zone), visit.details.findings)
            for visit in own
            if not (visit.confirmed_at or visit.void_reason)
        ),
        tuple(_forebears(wound, others, closures, visits, zone)),
    )


def ancestry(wound: Wound, wounds: Sequence[Wound]) -> set[str]:
    """Its own id, and those of all that it was split from or has taken in."""
    others = [other for other in wounds if other.id != wound.id]
    return {wound.id}.union(*(ancestry(parent, others) for parent in _parents(wound, others)))


def _parents(wound: Wound, others: Sequence[Wound]) -> list[Wound]:
    tied = (one for one in others if one.merged_into == wound.id or one.id == wound.split_from)
    return [one for one in tied if not one.void_reason]


def _forebears(
    wound: Wound,
    others: Sequence[Wound],
    closures: Closures,
    visits: Sequence[Visit],
    zone: ZoneInfo,
) -> Iterator[Forebear]:
    """Not those from before it last healed."""
    own = [visit for visit in visits if visit.wound_id == wound.id]
    for parent in _parents(wound, others):
        name, day, at = parent.details.name, parent.ended_on, parent.ended_at
        if parent.merged_into == wound.id and day and at:
            if day >= (wound.reopened_on or date.min):
                # An earlier visit on the day of the merge saw only this wound's own side of it.
                since = (v.id for v in own if (_day(v, zone), v.begun_at) > (day, at))
                course = course_of(parent, others, closures, visits, zone)
                yield Forebear(name, "merge", course, frozenset(since))
        elif not wound.reopened_on:
            # A whole that was reopened has gone its own way since.
            before = [v for v in visits if not v.counts or _day(v, zone) <= wound.opened_on]
            course = course_of(parent, others, closures, before, zone)
            yield Forebear(name, "split", course, frozenset(visit.id for visit in own))


def _day(visit: Visit, zone: ZoneInfo) -> date:
    return visit.suggested_day or visit.begun_at.astimezone(zone).date()
