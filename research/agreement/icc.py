"""ICC(3,1) of Shrout and Fleiss (1979): the consistency of single, fixed raters."""

from dataclasses import dataclass

import numpy as np
from scipy.special import fdtri

from woundtrack.core.geometry import Floats

MIN_RATERS = 2
MIN_PHOTOS = 3
TOO_FEW_RATERS = "it takes at least two raters"

_UPPER_QUANTILE = 0.975
_ROUNDING = 1e-20


@dataclass(frozen=True)
class Icc:
    photos: int
    value: float | None = None
    interval: tuple[float, float] | None = None
    """95%."""
    reason: str | None = None
    """Why there is no value."""


def icc(scores: Floats) -> Icc:
    """From photos × raters. A photo with any undefined score is left out."""
    scores = scores[np.isfinite(scores).all(axis=1)]
    photos, raters = scores.shape
    if raters < MIN_RATERS:
        return Icc(photos, reason=TOO_FEW_RATERS)
    if photos < MIN_PHOTOS:
        return Icc(photos, reason=f"it takes at least {MIN_PHOTOS} photos")
    centred = scores - scores.mean(axis=0)
    means = centred.mean(axis=1)
    freedom = photos - 1, (photos - 1) * (raters - 1)
    between = raters * np.square(means).sum() / freedom[0]
    error = np.square(centred - means[:, None]).sum() / freedom[1]
    if between + error < _ROUNDING:
        return Icc(photos, reason="the photos do not differ in it")

    def at(factor: float) -> float:
        """With the F ratio multiplied by `factor`."""
        return float((between * factor - error) / (between * factor + (raters - 1) * error))

    low = at(1 / fdtri(*freedom, _UPPER_QUANTILE))
    return Icc(photos, at(1), (low, at(fdtri(*freedom[::-1], _UPPER_QUANTILE))))
