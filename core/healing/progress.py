"""Everything that a wound's charts show."""

from dataclasses import dataclass
from datetime import date

from woundtrack.core.healing.course import Course, Rules, TracedFigures
from woundtrack.core.healing.findings import WoundType
from woundtrack.core.healing.push import Push, push_score
from woundtrack.core.healing.series import Method, Phase, Series, area_series
from woundtrack.core.proportions import ByTissue


@dataclass(frozen=True)
class TissuePoint:
    visit_id: str
    day: date
    phase: Phase
    bed_pct: ByTissue
    """Out of the whole wound bed, so the four stack to 100."""
    cm2: ByTissue | None
    at_least: bool
    tracing: TracedFigures


@dataclass(frozen=True)
class Progress:
    traced: Series
    ruler: Series
    tissue: tuple[TissuePoint, ...]
    push: tuple[Push, ...]
    """One a visit for a pressure injury, and none for other wounds."""
    debridements: tuple[date, ...]

    @property
    def leading(self) -> Series:
        """The series to show where there is room for one: the one measured last."""
        traced, ruler = self.traced.latest, self.ruler.latest
        return self.ruler if ruler and (not traced or ruler.day > traced.day) else self.traced


def progress_of(course: Course, rules: Rules) -> Progress:
    traced = area_series(course, Method.TRACED, rules)
    tissue = tuple(
        TissuePoint(
            p.visit_id, p.day, p.phase, bed_pct, p.tracing.tissue_cm2, p.at_least, p.tracing
        )
        for p in traced.points
        if p.tracing and (bed_pct := p.tracing.bed_pct)
    )
    scored = course.observations if course.wound_type is WoundType.PRESSURE else ()
    return Progress(
        traced,
        area_series(course, Method.RULER, rules),
        tissue,
        tuple(map(push_score, scored)),
        tuple(seen.day for seen in course.observations if seen.debrided),
    )
