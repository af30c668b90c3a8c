"""Turning the networks' agreement into a probability, on validation photos."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from woundtrack.models.manifest import Calibration
from woundtrack.models.model_set import ModelSet
from woundtrack.research.datasets import Case
from woundtrack.research.evaluation import assess_cases
from woundtrack.research.scores import GOOD_DICE, wound_dice

# More than this and people stop heeding the flag.
FLAGGED_SHARE = 0.2


def calibrate(cases: Sequence[Case], models: ModelSet) -> Calibration:
    """Without both good and poor outlines to learn from, the agreement stands as it is."""
    results = [
        (assessment.confidence.agreement, wound_dice(counts) >= GOOD_DICE)
        for assessment, counts in assess_cases(cases, models)
        if assessment.confidence and counts[1:].any()
    ]
    if len({good for _, good in results}) < 2:
        return Calibration()
    agreement, good = np.array(results).T
    fit = LogisticRegression(C=10).fit(agreement[:, None], good)
    probabilities = fit.predict_proba(agreement[:, None])[:, 1]
    numbers = fit.intercept_[0], fit.coef_[0, 0], np.quantile(probabilities, FLAGGED_SHARE)
    return Calibration(*(round(float(number), 4) for number in numbers))
