"""How far the model's outline can be trusted, and where it is in doubt."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from woundtrack.core.assessment import Confidence
from woundtrack.core.geometry import Polygon
from woundtrack.core.segmentation import Look
from woundtrack.models.manifest import Calibration

DOUBTFUL_LOGIT = 1.4
DOUBTFUL_TISSUE_LEAD = 0.5
# Every edge is a thin band of doubt. Only what is wider than this kernel is worth a look.
_THICKER_THAN_AN_EDGE = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))


def judge(looks: Sequence[Look], calibration: Calibration) -> Confidence:
    agreement = _agreement(looks)
    probability = 1 / (1 + math.exp(-calibration.intercept - calibration.slope * agreement))
    doubtful = tuple(polygon for look in looks for polygon in _doubtful(look))
    return Confidence(probability, probability < calibration.check_below, agreement, doubtful)


def _agreement(looks: Sequence[Look]) -> float:
    """From the Dice that the wide and the close look can expect with each other."""
    shared = either = 0.0
    for look in looks:
        wide, close = ((1 + np.tanh(logits / 2)) / 2 for logits in look.opinions)
        shared += float(2 * (wide * close).sum() * look.wound.cell.prod())
        either += float((wide + close).sum() * look.wound.cell.prod())
    dice = min(max(shared / either, 0.001), 0.999)
    return math.log(dice / (1 - dice))


def _doubtful(look: Look) -> list[Polygon]:
    wound, (wide, close) = look.wound.values, look.opinions
    second, first = np.sort(look.tissue, axis=0)[-2:]
    lead = cv2.resize(first - second, wound.shape[::-1])
    doubt = (np.abs(wound) < DOUBTFUL_LOGIT) | ((wide > 0) != (close > 0))
    doubt |= (wound > 0) & (lead < DOUBTFUL_TISSUE_LEAD)
    patches = cv2.morphologyEx(doubt.view(np.uint8), cv2.MORPH_OPEN, _THICKER_THAN_AN_EDGE)
    contours, _ = cv2.findContours(patches, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    outlines = (cv2.approxPolyDP(contour, 1, True).reshape(-1, 2) + 0.5 for contour in contours)
    return [
        tuple((x, y) for x, y in look.wound.photo_points(outline).round(1).tolist())
        for outline in outlines
    ]
