"""How well labels match the truth."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from woundtrack.core.labels import Tissue
from woundtrack.research.masks import SOME_TISSUE, UNKNOWN

Confusion = NDArray[np.int64]
"""Pixels by true label (outside, the tissues, then wound of unnamed tissue) and by predicted."""

UNNAMED = len(Tissue) + 1
THREE = (Tissue.GRANULATION, Tissue.SLOUGH, Tissue.ESCHAR)
RESAMPLES = 1000
GOOD_DICE = 0.7
MEAN = "tissue_mean"


def confusion(truth: NDArray[np.uint8], labels: NDArray[np.uint8]) -> Confusion:
    known = truth != UNKNOWN
    rows = np.where(truth == SOME_TISSUE, np.uint8(UNNAMED), truth)[known]
    counts = np.bincount(
        rows * np.uint8(UNNAMED) + labels[known], minlength=(UNNAMED + 1) * UNNAMED
    )
    return counts.reshape(UNNAMED + 1, UNNAMED)


def wound_dice(counts: np.ndarray) -> np.ndarray:
    """Over the last two axes. Undefined where the truth is empty."""
    true, found = counts[..., 1:, :].sum((-2, -1)), counts[..., 1:].sum((-2, -1))
    return _dice(counts[..., 1:, 1:].sum((-2, -1)), true, found)


def tissue_dice(counts: np.ndarray, tissue: Tissue) -> np.ndarray:
    true, found = counts[..., tissue, :].sum(-1), counts[..., :UNNAMED, tissue].sum(-1)
    return _dice(counts[..., tissue, tissue], true, found)


def iou(dice: np.ndarray) -> np.ndarray:
    return np.asarray(dice / (2 - dice))


def ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """Undefined where there is no whole."""
    return np.asarray(part / np.where(whole > 0, whole, np.nan))


def mean_of_known(scores: np.ndarray) -> np.ndarray:
    """Over the first axis."""
    return ratio(np.nansum(scores, 0), np.isfinite(scores).sum(0))


def with_tissue_labels(counts: np.ndarray) -> np.ndarray:
    """Emptied for photos that are only outlined: there, tissue could be wrong but never right."""
    only_outlined = counts[:, UNNAMED].any(1) & ~counts[:, 1:UNNAMED].any((1, 2))
    return np.asarray(counts * ~np.reshape(only_outlined, (-1, 1, 1)))


def shares(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """True and predicted, photos x three tissues, from 0 to 1. Undefined without any of them."""
    true, found = counts[:, THREE, :].sum(2), counts[:, :UNNAMED, THREE].sum(1)
    return ratio(true, true.sum(1)[:, None]), ratio(found, found.sum(1)[:, None])


def share_errors(counts: np.ndarray) -> np.ndarray:
    """Photos x three tissues, from 0 to 1. A missed wound has no share of anything."""
    true, found = shares(counts)
    return np.asarray(np.abs(true - np.nan_to_num(found)))


def summarise(photos: Sequence[Confusion], groups: Sequence[str] | None = None) -> dict[str, Any]:
    """Each score comes with `NAME_interval`: 95%, from resampling the groups, or the photos."""
    counts = np.array(photos)
    resamples = _Resamples(range(len(counts)) if groups is None else groups)
    wound = resamples.overlaps(counts, wound_dice)
    summary: dict[str, Any] = {
        "photos": len(counts),
        "resampled": {
            "unit": "photo" if resamples.unit_count == len(counts) else "group",
            "count": resamples.unit_count,
        },
        "wound": _estimates(wound) | _tally(wound_dice(counts), counts[:, :, 1:].sum((1, 2))),
    }
    counts = with_tissue_labels(counts)
    if not counts[:, 1:UNNAMED].any():
        return summary
    errors, three = share_errors(counts), []
    for tissue in Tissue if counts[:, Tissue.OTHER].any() else THREE:
        scores = resamples.overlaps(counts, partial(tissue_dice, tissue=tissue))
        if tissue in THREE:
            scores["share_error"] = resamples.mean(errors[:, tissue - 1])
            three.append(scores)
        tally = _tally(tissue_dice(counts, tissue), counts[:, :UNNAMED, tissue].sum(1))
        summary[tissue.name.lower()] = _estimates(scores) | tally
    means = {name: _mean_over_tissues([scores[name] for scores in three]) for name in three[0]}
    present = [tissue.name.lower() for tissue in THREE if counts[:, tissue].any()]
    return summary | {MEAN: _estimates(means) | {"tissues": present}}


class _Resamples:
    """Each series holds a score of the photos as they are, and then of each resample."""

    def __init__(self, groups: Sequence[object]) -> None:
        names, self._unit_of = np.unique(np.array(groups), return_inverse=True)
        self.unit_count = count = len(names)
        drawn = np.random.default_rng(0).multinomial(count, [1 / count] * count, RESAMPLES + 1)
        drawn[0] = 1
        self._weights = drawn[:, self._unit_of].astype(float)

    def overlaps(
        self, counts: np.ndarray, dice: Callable[[np.ndarray], np.ndarray]
    ) -> dict[str, np.ndarray]:
        each = dice(counts)
        pooled = self._if_varied(dice(np.tensordot(self._weights, counts, 1)), each)
        return {
            "dice_pooled": pooled,
            "dice_per_photo": self.mean(each),
            "iou_pooled": iou(pooled),
            "iou_per_photo": self.mean(iou(each)),
        }

    def mean(self, each: np.ndarray) -> np.ndarray:
        means = ratio(self._weights @ np.nan_to_num(each), self._weights @ np.isfinite(each))
        return self._if_varied(means, each)

    def _if_varied(self, series: np.ndarray, each: np.ndarray) -> np.ndarray:
        """One patient resampled is the same patient, and would look like certainty."""
        if len(set(self._unit_of[np.isfinite(each)])) < 2:
            series[1:] = np.nan
        return series


def _mean_over_tissues(series: Sequence[np.ndarray]) -> np.ndarray:
    """Of those that the truth has. A resample that lacks one of them is left out."""
    return np.asarray(np.mean([one for one in series if np.isfinite(one[0])] or series, axis=0))


def _tally(dice: np.ndarray, found: np.ndarray) -> dict[str, int]:
    return {
        "photos": int(np.isfinite(dice).sum()),
        "missed": int((dice == 0).sum()),
        "invented": int((np.isnan(dice) & (found > 0)).sum()),
    }


def _dice(overlap: np.ndarray, true: np.ndarray, found: np.ndarray) -> np.ndarray:
    return ratio(2 * overlap, np.where(true > 0, true + found, 0))


def _estimates(scores: dict[str, np.ndarray]) -> dict[str, Any]:
    estimates: dict[str, Any] = {}
    for name, series in scores.items():
        resampled = series[1:][np.isfinite(series[1:])]
        estimates[name] = round(float(series[0]), 4) if np.isfinite(series[0]) else None
        estimates[f"{name}_interval"] = (
            np.percentile(resampled, [2.5, 97.5]).round(4).tolist() if resampled.size else None
        )
    return estimates
