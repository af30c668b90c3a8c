"""One wound's confirmed visits, and the clinic's rules for judging them."""

from dataclasses import dataclass, field
from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from woundtrack.core.healing.findings import Findings, Form, WoundType
from woundtrack.core.healing.imported import ImportedTracing
from woundtrack.core.measurement import Dimensions, Figures
from woundtrack.core.proportions import ByTissue, Shares
from woundtrack.core.scale import ScaleMethod

Percent = Annotated[float, Field(ge=0, le=100)]


class Rules(Form):
    growth_pct: Percent = 15
    growth_cm2: float = Field(default=0.2, ge=0)
    tissue_rise_points: Percent = 15
    diabetic_foot_target_pct: Percent = 50
    venous_target_pct: Percent = 40

    def target_pct(self, wound_type: WoundType, palliative: bool) -> float | None:
        targets = {
            WoundType.DIABETIC_FOOT: self.diabetic_foot_target_pct,
            WoundType.VENOUS: self.venous_target_pct,
        }
        return None if palliative else targets.get(wound_type)


@dataclass(frozen=True)
class TracedFigures:
    """What a confirmed outline measures, and how it was obtained."""

    figures: Figures | None
    """Of a photo here. None when it shows no wound, or the figures are `imported`."""
    scale_method: ScaleMethod | None = None
    model_version: str | None = None
    wraps_around: bool = False
    head_confirmed: bool = False
    imported: ImportedTracing | None = None

    @classmethod
    def of_imported(cls, given: ImportedTracing) -> "TracedFigures":
        method, version = given.scale_method, given.model_version
        return cls(None, method, version, head_confirmed=given.head_confirmed, imported=given)

    @property
    def outlined(self) -> bool:
        """Whether it shows a wound at all."""
        return self.imported.outlined if self.imported else self.figures is not None

    @property
    def sizes(self) -> Dimensions | ImportedTracing | None:
        """Of imported ones, any may be unknown."""
        return self.figures.dimensions if self.figures else self.imported

    @property
    def area_cm2(self) -> float | None:
        return self.sizes.area_cm2 if self.sizes else None

    @property
    def at_least(self) -> bool:
        if self.imported:
            return self.imported.at_least
        return self.figures is not None and (self.wraps_around or self.figures.at_least)

    @property
    def shares(self) -> Shares:
        """What people read."""
        source = self.figures or self.imported
        return source.shares if source else Shares()

    @property
    def bed_pct(self) -> ByTissue | None:
        """Each tissue out of the whole wound bed, so the four stack to 100. Never printed."""
        return self._bed_out_of(100)

    @property
    def tissue_cm2(self) -> ByTissue | None:
        if self.figures and self.figures.dimensions:
            return self.figures.dimensions.tissue_cm2
        return None if self.area_cm2 is None else self._bed_out_of(self.area_cm2)

    def _bed_out_of(self, whole: float) -> ByTissue | None:
        bed = self.figures.pixels if self.figures else self.imported.bed if self.imported else None
        return ByTissue(*(whole * amount / bed.total for amount in bed.amounts)) if bed else None

    def changes_since(self, earlier: "TracedFigures") -> tuple[str, ...]:
        """What makes the two less comparable."""
        pairs = {
            "model changed": (earlier.model_version, self.model_version),
            "scale method changed": (earlier.scale_method, self.scale_method),
        }
        changes = tuple(words for words, (old, new) in pairs.items() if old and new and old != new)
        one_imported = bool(earlier.imported) != bool(self.imported)
        if one_imported and not (earlier.model_version and self.model_version):
            return (*changes, "measuring system changed")
        return changes


@dataclass(frozen=True)
class Observation:
    """A confirmed visit. With a debridement, `tracing` and the ruler show the wound after it."""

    visit_id: str
    day: date
    findings: Findings = field(default_factory=Findings)
    tracing: TracedFigures | None = None
    before_debridement: TracedFigures | None = None
    new_baseline: bool = False

    @property
    def debrided(self) -> bool:
        return bool(self.findings.debrided or self.before_debridement)

    @property
    def last_tracing(self) -> TracedFigures | None:
        return self.tracing or self.before_debridement


@dataclass(frozen=True)
class Forebear:
    """A wound that another was split from, or has taken in."""

    name: str
    event: Literal["split", "merge"]
    course: "Course"
    visits_since: frozenset[str]
    """Of the wound that it became, by id."""


@dataclass(frozen=True)
class Course:
    wound_type: WoundType
    observations: tuple[Observation, ...]
    """The oldest first."""
    palliative: bool = False
    reopenings: tuple[date, ...] = ()
    """Each day on which it broke down after healing. Visits before the last raise no concern."""
    merges: tuple[date, ...] = ()
    """Each day on which it took in another wound."""
    drafts: tuple[Observation, ...] = ()
    """Unconfirmed visits. Their findings can raise a concern, but clear none."""
    forebears: tuple[Forebear, ...] = ()

    @property
    def sizes_since(self) -> date:
        """Sizes before this day are of another wound, in effect."""
        return max((*self.reopenings, *self.merges), default=date.min)

    def target_pct(self, rules: Rules) -> float | None:
        return rules.target_pct(self.wound_type, self.palliative)
