"""Who rated what, wherever their labels are kept. They are read a photo at a time."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from woundtrack.core.labels import LabelMap
from woundtrack.research.agreement.votes import Votes

NOT_BY_ALL = "not rated by every rater"


class Drawn(Protocol):
    def labels(self) -> LabelMap: ...


@dataclass(frozen=True)
class RatedPhoto:
    name: str
    ratings: tuple[Drawn, ...]
    """In the order of the panel's raters."""
    refined: Drawn | None = None

    def votes(self) -> Votes:
        refined = self.refined.labels() if self.refined else None
        return Votes.of([one.labels() for one in self.ratings], refined)


@dataclass(frozen=True)
class Panel:
    rated: Mapping[str, int]
    """How many photos each rater did."""
    photos: Sequence[RatedPhoto]
    """Those that all of them did."""
    left_out: Mapping[str, Sequence[str]]
    """The other photos, by why."""

    @property
    def raters(self) -> list[str]:
        return list(self.rated)


def rated_by_all(names: Collection[str], by_rater: Collection[Collection[str]]) -> list[str]:
    return [name for name in names if by_rater and all(name in own for own in by_rater)]
