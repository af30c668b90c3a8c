"""Which of the findings that people record are cause for concern now, in words."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Generic, TypeVar

from woundtrack.core.healing.course import Course, Observation
from woundtrack.core.healing.findings import Exudate, Findings, InfectionSign
from woundtrack.core.wording import format_day

Value = TypeVar("Value")


@dataclass(frozen=True)
class WarningSign(Generic[Value]):
    read: Callable[[Findings], Value | None]
    judge: Callable[[Value | None, Value, str], str | None]
    """Given an earlier value, the latest and its day, says what is wrong, if anything."""
    survives_debridement: bool = True

    def reasons(self, course: Course) -> Iterator[str]:
        """Each stands until the finding is next assessed: a blank clears nothing."""
        own, history = self._assessed(_current(course)), _history(course)
        if own and (words := self._latest(history)):
            yield words
        for draft in self._assessed(course.drafts):
            outdated = any(seen.day > draft.day for seen in own)
            if not outdated and (words := self._latest([*history, draft])):
                yield f"Unconfirmed: {words[0].lower()}{words[1:]}"
        for forebear in course.forebears:
            if not any(seen.visit_id in forebear.visits_since for seen in own):
                for words in self.reasons(forebear.course):
                    yield f"{words} ({forebear.name}, before the {forebear.event})"

    def _assessed(self, visits: Sequence[Observation]) -> list[Observation]:
        return [seen for seen in visits if self.read(seen.findings) is not None]

    def _latest(self, visits: Sequence[Observation]) -> str | None:
        """Against an earlier day first, so that a second visit on one day hides no change."""
        if not self.survives_debridement:
            visits = visits[max((i for i, seen in enumerate(visits) if seen.debrided), default=0) :]
        if not (assessed := self._assessed(visits)):
            return None
        *earlier, last = assessed
        new = self.read(last.findings)
        assert new is not None
        *_, before = None, *(self.read(seen.findings) for seen in earlier if seen.day < last.day)
        that_day = (self.read(seen.findings) for seen in earlier if seen.day == last.day)
        verdicts = (self.judge(old, new, format_day(last.day)) for old in (before, *that_day))
        return next(filter(None, verdicts), None)


def _current(course: Course) -> list[Observation]:
    since = max(course.reopenings, default=date.min)
    return [seen for seen in course.observations if seen.day >= since]


def _history(course: Course) -> list[Observation]:
    """A part carries on from the wound that it was split from."""
    wholes = (one.course for one in course.forebears if one.event == "split")
    return [*(seen for whole in wholes for seen in _history(whole)), *_current(course)]


def _new_signs(
    old: tuple[InfectionSign, ...] | None, signs: tuple[InfectionSign, ...], day: str
) -> str | None:
    new = ", ".join(sign.label.lower() for sign in signs if sign not in (old or ()))
    return f"New signs of infection on {day}: {new}" if new else None


def _bone(_: bool | None, exposed: bool, day: str) -> str | None:
    return f"Bone exposed on {day}" if exposed else None


def _pain(old: int | None, new: int, day: str) -> str | None:
    return f"Pain rose from {old} to {new} on {day}" if old is not None and new > old else None


def _depth(old: float | None, new: float, day: str) -> str | None:
    rose = old is not None and new > old
    return f"Depth rose from {old:g} to {new:g} cm on {day}" if rose else None


def _exudate(old: Exudate | None, new: Exudate, day: str) -> str | None:
    return f"Exudate rose from {old} to {new} on {day}" if old and new.rank > old.rank else None


INFECTION = WarningSign(lambda findings: findings.infection_signs, _new_signs)
EXPOSED_BONE = WarningSign(lambda findings: findings.exposed_bone, _bone)
PAIN = WarningSign(lambda findings: findings.pain, _pain)
# Debridement deepens a wound on purpose, so depths are compared from the last one on.
DEPTH = WarningSign(lambda findings: findings.depth_cm, _depth, survives_debridement=False)
EXUDATE = WarningSign(lambda findings: findings.exudate, _exudate)
