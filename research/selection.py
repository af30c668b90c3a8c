"""Which photos of a run to look at, and what they add up to."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from woundtrack.core.labels import Tissue
from woundtrack.research.evaluation import subgroups
from woundtrack.research.photo_scores import Measure
from woundtrack.research.runs import Run
from woundtrack.research.scores import UNNAMED, ratio, shares, with_tissue_labels

_LIMIT_DEVIATIONS = 1.96


@dataclass(frozen=True)
class Filters:
    tissue: Tissue | None = None
    """In the truth."""
    worse_than: float | None = None
    column: str | None = None
    value: str | None = None


def worst_first(run: Run, measure: Measure, filters: Filters) -> list[int]:
    """Photos' positions. What was invented has no Dice, and counts here as 0."""
    scores = np.where(invented(run, measure), 0, run.scores[measure])
    sign = 1 if measure.is_error else -1
    kept = np.ones(len(scores), bool)
    if filters.tissue:
        kept &= run.counts[:, filters.tissue].any(1)
    if filters.worse_than is not None:
        kept &= sign * scores > sign * filters.worse_than
    if filters.column and filters.value:
        own = subgroups(run.photos, filters.column).get(filters.value, [])
        kept &= np.isin(np.arange(len(scores)), own)
    return [at for at in np.argsort(-sign * scores, kind="stable").tolist() if kept[at]]


def invented(run: Run, measure: Measure) -> np.ndarray:
    """For each photo, whether what `measure` scores was predicted where the truth has none."""
    # In wound of no named tissue, any tissue may be right.
    counts = run.counts if len(measure.of) > 1 else with_tissue_labels(run.counts)[:, :UNNAMED]
    return np.asarray(np.isnan(run.scores[measure]) & counts[:, :, list(measure.of)].any((1, 2)))


def pooled_confusion(run: Run, chosen: Sequence[int]) -> np.ndarray:
    """True by predicted, each true label's pixels summing to 1. NaN for one that no photo has."""
    counts = run.counts[chosen].sum(0)
    return ratio(counts, counts.sum(1, keepdims=True))


@dataclass(frozen=True)
class BlandAltman:
    """Of one tissue's share, in points, over the photos where both shares exist."""

    positions: list[int]
    means: np.ndarray
    differences: np.ndarray
    """Predicted minus true."""
    unpredicted: int
    """Photos with a true share, where none of the three tissues was found."""

    @classmethod
    def of(cls, run: Run, chosen: Sequence[int], tissue: Tissue) -> "BlandAltman":
        true, found = (100 * own[:, tissue - 1] for own in shares(run.counts[chosen]))
        both = np.isfinite(true + found)
        positions, left_out = np.array(chosen)[both].tolist(), int(np.isfinite(true[~both]).sum())
        return cls(positions, (true + found)[both] / 2, (found - true)[both], left_out)

    @property
    def limits(self) -> tuple[float, float, float] | None:
        """The lower limit of agreement, the bias, and the upper limit."""
        if len(self.differences) < 2:
            return None
        bias, reach = self.differences.mean(), _LIMIT_DEVIATIONS * self.differences.std(ddof=1)
        return bias - reach, bias, bias + reach
