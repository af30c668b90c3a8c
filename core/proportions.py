"""How a wound bed divides into tissues."""

from dataclasses import dataclass

from woundtrack.core.labels import Tissue


@dataclass(frozen=True)
class ByTissue:
    """One amount for each tissue: pixels, cm² or percent."""

    granulation: float = 0
    slough: float = 0
    eschar: float = 0
    other: float = 0

    def __getitem__(self, tissue: Tissue) -> float:
        return self.amounts[tissue - 1]

    @property
    def amounts(self) -> tuple[float, float, float, float]:
        return self.granulation, self.slough, self.eschar, self.other

    @property
    def total(self) -> float:
        return sum(self.amounts)


@dataclass(frozen=True)
class Shares:
    """Percentages. The three tissues sum to 100, as in the study, or are all unknown."""

    granulation_pct: float | None = None
    slough_pct: float | None = None
    eschar_pct: float | None = None
    other_pct: float | None = None
    """Tendon, bone and the like, out of the whole wound bed."""

    @classmethod
    def of(cls, pixels: ByTissue) -> "Shares":
        if not pixels.total:
            return cls()
        other_pct = 100 * pixels.other / pixels.total
        three = pixels.amounts[:3]
        if not sum(three):
            return cls(other_pct=other_pct)
        granulation, slough, eschar = (100 * amount / sum(three) for amount in three)
        return cls(granulation, slough, eschar, other_pct)
