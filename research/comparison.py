"""Whether two runs differ, on the photos that both scored."""

from dataclasses import dataclass, replace

import numpy as np

from woundtrack.core.errors import InputError
from woundtrack.research.photo_scores import Measure
from woundtrack.research.runs import Run
from woundtrack.research.scores import RESAMPLES

ALPHA = 0.05
FEWEST_PAIRS = 3
"""What Shapiro-Wilk needs."""
T_TEST, WILCOXON, IDENTICAL, TOO_FEW = "paired t", "Wilcoxon", "identical", "too few"


@dataclass(frozen=True)
class Difference:
    pairs: int
    first: float
    second: float
    difference: float
    """The mean of second minus first."""
    test: str
    interval: tuple[float, float] | None = None
    shapiro_p: float | None = None
    p: float | None = None
    p_holm: float | None = None
    """Adjusted for the number of scores tested."""


@dataclass(frozen=True)
class Comparison:
    photos: int
    unpaired: tuple[int, int]
    """How many of each run's photos the other lacks."""
    unit: str
    differences: dict[Measure, Difference]


def compare_runs(first: Run, second: Run, each_photo: bool = False) -> Comparison:
    """A patient's photos are not independent, so they make one pair unless `each_photo`."""
    if not (pairs := first.pairs_with(second)):
        raise InputError("the two runs share no photo with the same labels")
    here, there = list(pairs), list(pairs.values())
    groups = np.array(here if each_photo else [first.photos[at].group for at in here])
    differences = {
        measure: difference
        for measure, own in first.scores.items()
        if measure in second.scores
        and (difference := difference_by_group(own[here], second.scores[measure][there], groups))
    }
    return Comparison(
        len(pairs),
        (len(first.photos) - len(pairs), len(second.photos) - len(pairs)),
        "photo" if len(set(groups)) == len(groups) else "group",
        _with_holm(differences),
    )


def difference_by_group(
    first: np.ndarray, second: np.ndarray, groups: np.ndarray
) -> Difference | None:
    """Over the photos that have both scores. Each group's mean makes one pair."""
    if not (known := np.isfinite(first + second)).any():
        return None
    _, unit = np.unique(groups[known], return_inverse=True)
    means = (np.bincount(unit, own[known]) / np.bincount(unit) for own in (first, second))
    return paired_difference(*means)


def paired_difference(first: np.ndarray, second: np.ndarray) -> Difference:
    from scipy import stats  # takes a second, which `evaluate` and the gallery need not wait for

    # Rounding error would otherwise break ties, and make zeros count as differences.
    steps = np.round(second - first, 12)
    means = float(first.mean()), float(second.mean()), float(steps.mean())
    untested = Difference(len(steps), *means, TOO_FEW if steps.any() else IDENTICAL)
    if len(steps) < FEWEST_PAIRS or not steps.any():
        return untested
    shapiro_p = float(stats.shapiro(steps).pvalue) if np.ptp(steps) else None
    if shapiro_p is not None and shapiro_p >= ALPHA:
        test, result = T_TEST, stats.ttest_1samp(steps, 0)
        low, high = result.confidence_interval(1 - ALPHA)
    else:
        test, result = WILCOXON, stats.wilcoxon(steps)
        resampled = np.random.default_rng(0).choice(steps, (RESAMPLES, len(steps))).mean(1)
        low, high = np.quantile(resampled, [ALPHA / 2, 1 - ALPHA / 2])
    interval, p = (float(low), float(high)), float(result.pvalue)
    return replace(untested, test=test, interval=interval, shapiro_p=shapiro_p, p=p)


def _with_holm(differences: dict[Measure, Difference]) -> dict[Measure, Difference]:
    tested = {measure: one.p for measure, one in differences.items() if one.p is not None}
    adjusted, so_far = {}, 0.0
    for rank, measure in enumerate(sorted(tested, key=tested.__getitem__)):
        adjusted[measure] = so_far = min(1, max(so_far, (len(tested) - rank) * tested[measure]))
    return {name: replace(one, p_holm=adjusted.get(name)) for name, one in differences.items()}
