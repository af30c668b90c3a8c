"""A filed photo and its revisions, as reads return them."""

from dataclasses import dataclass, replace
from datetime import date, datetime

from woundtrack.core.assessment import Advice, Confidence
from woundtrack.core.geometry import Box, Size
from woundtrack.core.healing.course import TracedFigures
from woundtrack.core.measurement import Figures, Measurement
from woundtrack.core.proportions import ByTissue
from woundtrack.core.scale import Scale
from woundtrack.records.inputs import PhotoRole


def are_rivals(one: PhotoRole, other: PhotoRole) -> bool:
    """A visit has one measured photo, or one before and one after debridement."""
    pair = {PhotoRole.BEFORE_DEBRIDEMENT, PhotoRole.AFTER_DEBRIDEMENT}
    return PhotoRole.EXTRA not in (one, other) and {one, other} != pair


@dataclass(frozen=True)
class Result:
    """What a revision says about its photo, besides the labels themselves."""

    box: Box
    """Where the stored labels lie in the photo."""
    measurement: Measurement
    scale: Scale | None
    head_degrees: float | None
    wraps_around: bool
    model_version: str | None
    """Of the model result that it started from."""
    warnings: tuple[Advice, ...]
    """The model's, so only on revision 0."""
    confidence: Confidence | None = None
    """Likewise."""

    @property
    def as_drawn(self) -> "Result":
        """Without what the model said of it."""
        return replace(self, warnings=(), confidence=None)

    @property
    def tracing(self) -> TracedFigures:
        return TracedFigures(
            self.measurement.total,
            self.scale.method if self.scale else None,
            self.model_version,
            self.wraps_around,
            self.head_degrees is not None,
        )


@dataclass(frozen=True)
class Revision:
    photo_id: str
    number: int
    """0 is the model's whole result. Each later one is a person's."""
    result: Result
    confirmed: bool
    saved_by: str
    saved_at: datetime

    @property
    def regions(self) -> tuple[Figures, ...]:
        return self.result.measurement.wounds

    @property
    def shapes(self) -> list[tuple[Box, ByTissue]]:
        """Each region as it was drawn, whatever the scale and the direction of the head."""
        return [(region.box, region.pixels) for region in self.regions]

    def only_picks_from(self, source: "Revision") -> bool:
        """Whether it drops whole regions of `source`, and draws nothing."""
        return self.shapes != source.shapes and all(one in source.shapes for one in self.shapes)


@dataclass(frozen=True)
class FiledPhoto:
    id: str
    visit_id: str
    role: PhotoRole
    displaced_from: PhotoRole | None
    """The role that another photo has taken from it since the visit was last confirmed."""
    size: Size
    """Of the upright original, whose pixels labels and scales refer to."""
    taken_on: date | None
    added_by: str
    added_at: datetime
    void_reason: str | None
    revisions: tuple[Revision, ...]
    """Never empty, and indexed by their numbers."""

    @property
    def latest(self) -> Revision:
        return self.revisions[-1]

    @property
    def confirmed(self) -> Revision | None:
        """The one that trends use."""
        return next((revision for revision in reversed(self.revisions) if revision.confirmed), None)

    @property
    def region_source(self) -> Revision:
        """The last revision that did more than pick regions, so picking undoes no correction."""
        source = self.revisions[0]
        for revision in self.revisions[1:]:
            if not revision.only_picks_from(source):
                source = revision
        return source

    @property
    def has_several_regions(self) -> bool:
        return len(self.region_source.regions) > 1

    @property
    def kept_regions(self) -> list[int]:
        """Which of `region_source`'s the latest revision holds."""
        offered = enumerate(self.region_source.shapes)
        return [index for index, shape in offered if shape in self.latest.shapes]

    @property
    def unsorted_count(self) -> int:
        """Of the separate wounds that the model found, until a person has said which belong."""
        found = self.revisions[0].shapes
        decided = any(one.confirmed or one.shapes != found for one in self.revisions)
        return 0 if decided or len(found) < 2 else len(found)
