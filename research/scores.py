"""How well labels match the truth."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from woundtrack.core.labels import Tissue
from woundtrack.research.datasets import SOME_TISSUE, UNKNOWN

Confusion = NDArray[np.int64]
"""Pixels by true label (outside, the tissues, then wound of unnamed tissue) and by predicted."""

UNNAMED = len(Tissue) + 1
THREE = (Tissue.GRANULATION, Tissue.SLOUGH, Tissue.ESCHAR)
RESAMPLES = 1000
GOOD_DICE = 0.7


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


def share_errors(counts: np.ndarray) -> np.ndarray:
    """Photos x three tissues, from 0 to 1. A missed wound has no share of anything."""
    true, found = counts[:, THREE, :].sum(2), counts[:, :UNNAMED, THREE].sum(1)
    errors = np.abs(
        _ratio(true, true.sum(1)[:, None]) - found / np.maximum(found.sum(1), 1)[:, None]
    )
    return np.asarray(errors)


def summarise(photos: Sequence[Confusion]) -> dict[str, Any]:
    """Each score comes with `NAME_interval`: 95%, from resampling the photos."""
    counts = np.array(photos)
    # Row 0 is the photos as they are.
    weights = np.random.default_rng(0).multinomial(
        len(counts), np.full(len(counts), 1 / len(counts)), RESAMPLES + 1
    )
    weights[0] = 1
    pooled = np.tensordot(weights, counts, 1)

    def mean(scores: np.ndarray) -> np.ndarray:
        return _ratio(weights @ np.nan_to_num(scores), weights @ np.isfinite(scores))

    per_photo = wound_dice(counts)
    summary: dict[str, Any] = {
        "photos": len(counts),
        "wound": {
            **_estimate("dice_pooled", wound_dice(pooled)),
            **_estimate("dice_per_photo", mean(per_photo)),
            "missed": int((per_photo == 0).sum()),
            "invented": int((np.isnan(per_photo) & counts[:, :, 1:].any((1, 2))).sum()),
        },
    }
    if counts[:, THREE].any():
        for tissue, errors in zip(THREE, share_errors(counts).T, strict=True):
            summary[tissue.name.lower()] = {
                "photos": int(counts[:, tissue].any(1).sum()),
                **_estimate("dice_pooled", tissue_dice(pooled, tissue)),
                **_estimate("dice_per_photo", mean(tissue_dice(counts, tissue))),
                **_estimate("share_error", mean(errors)),
            }
    return summary


def _dice(overlap: np.ndarray, true: np.ndarray, found: np.ndarray) -> np.ndarray:
    return _ratio(2 * overlap, np.where(true > 0, true + found, 0))


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return np.asarray(part / np.where(whole > 0, whole, np.nan))


def _estimate(name: str, scores: np.ndarray) -> dict[str, Any]:
    if np.isnan(scores[0]):
        return {name: None, f"{name}_interval": None}
    low, high = np.nanpercentile(scores[1:], [2.5, 97.5])
    return {name: round(float(scores[0]), 4), f"{name}_interval": [round(low, 4), round(high, 4)]}
