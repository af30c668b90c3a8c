"""One wound's confirmed visits, and the clinic's rules for judging them."""

from dataclasses import dataclass, field
from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from woundtrack.core.healing.findings import Findings, Form, WoundType
from woundtrack.core.measurement import Figures
from woundtrack.core.proportions import ByTissue, Shares
from woundtrack.core.scale import ScaleMethod

Percent = Annotated[float, Field(ge=0, le=100)]


class Rules(Form):
    growth_pct: Percent = 15
    growth_cm2: float = Field(default=0.2, ge=0)
    tissue_rise_points: Percent = 15
    diabetic_foot_target_pct: Percent = 50
    venous_target_pct: Percent = 40


@dataclass(frozen=True)
class TracedFigures:
    """What a confirmed outline on a photo measures, and how it was obtained."""

    figures: Figures | None
    """Unknown when the photo shows no wound."""
    scale_method: ScaleMethod | None = None
    model_version: str | None = None
    wraps_around: bool = False
    head_confirmed: bool = False

    @property
    def area_cm2(self) -> float | None:
        return self.figures.area_cm2 if self.figures else None

    @property
    def at_least(self) -> bool:
        return self.figures is not None and (self.wraps_around or self.figures.at_least)

    @property
    def shares(self) -> Shares:
        """What people read."""
        return self.figures.shares if self.figures else Shares()

    @property
    def bed_pct(self) -> ByTissue | None:
        """Each tissue out of the whole wound bed, so the four stack to 100. Never printed."""
        if not self.figures:
            return None
        pixels = self.figures.pixels
        return ByTissue(*(100 * amount / pixels.total for amount in pixels.amounts))

    @property
    def tissue_cm2(self) -> ByTissue | None:
        return (
            self.figures.dimensions.tissue_cm2 if self.figures and self.figures.dimensions else None
        )

    def changes_since(self, earlier: "TracedFigures") -> tuple[str, ...]:
        """What makes the two less comparable."""
        pairs = {
            "model changed": (earlier.model_version, self.model_version),
            "scale method changed": (earlier.scale_method, self.scale_method),
        }
        return tuple(words for words, (old, new) in pairs.items() if old and new and old != new)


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
    reopened_on: date | None = None
    """When it last broke down after healing. Earlier visits raise no concern."""
    merged_on: date | None = None
    """When it last took in another wound."""
    drafts: tuple[Observation, ...] = ()
    """Unconfirmed visits. Their findings can raise a concern, but clear none."""
    forebears: tuple[Forebear, ...] = ()

    @property
    def sizes_since(self) -> date:
        """Sizes before this day are of another wound, in effect."""
        return max(self.reopened_on or date.min, self.merged_on or date.min)

    def target_pct(self, rules: Rules) -> float | None:
        targets = {
            WoundType.DIABETIC_FOOT: rules.diabetic_foot_target_pct,
            WoundType.VENOUS: rules.venous_target_pct,
        }
        return None if self.palliative else targets.get(self.wound_type)
