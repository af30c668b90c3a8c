"""How far people moved the model's results before they confirmed them."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

from woundtrack.core.measurement import Figures
from woundtrack.core.proportions import ByTissue, Shares

NOTABLE_AREA_PCT = 10


@dataclass(frozen=True)
class Corrections:
    """Counts and sums, so that those of any photos add up."""

    photos: int = 0
    edited: int = 0
    area_pct: float = 0
    """Each change is out of the larger area, so a wound that the model missed is 100."""
    enlarged: int = 0
    """By over NOTABLE_AREA_PCT, like `reduced`."""
    reduced: int = 0
    tissue_compared: int = 0
    """Edited photos that have tissue shares both before and after."""
    granulation_points: float = 0
    slough_points: float = 0
    eschar_points: float = 0

    def __add__(self, other: "Corrections") -> "Corrections":
        return Corrections(*map(sum, zip(astuple(self), astuple(other), strict=True)))


def correction_between(proposed: Sequence[Figures], confirmed: Sequence[Figures]) -> Corrections:
    """From one photo's regions. It goes by pixels, so a scale set by hand changes nothing."""
    if {(one.box, one.pixels) for one in proposed} == {(one.box, one.pixels) for one in confirmed}:
        return Corrections(photos=1)
    before, after = _pixels(proposed), _pixels(confirmed)
    growth_pct = 100 * (after.total - before.total) / max(after.total, before.total)
    pairs = zip(astuple(Shares.of(before))[:3], astuple(Shares.of(after))[:3], strict=True)
    points = [abs(new - old) for old, new in pairs if old is not None and new is not None]
    enlarged, reduced = int(growth_pct > NOTABLE_AREA_PCT), int(growth_pct < -NOTABLE_AREA_PCT)
    return Corrections(1, 1, abs(growth_pct), enlarged, reduced, int(bool(points)), *points)


def _pixels(regions: Sequence[Figures]) -> ByTissue:
    return ByTissue(*map(sum, zip(*(one.pixels.amounts for one in regions), strict=True)))
