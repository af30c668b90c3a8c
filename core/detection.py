"""Where in the whole photo the wounds may be."""

from dataclasses import dataclass

import cv2
import numpy as np

from woundtrack.core.crop import group_neighbours
from woundtrack.core.geometry import Box, Size
from woundtrack.core.logits import LogitMap
from woundtrack.core.subject import Subject
from woundtrack.models.model_set import ModelSet

# Lenient, because the closer look that follows turns down what is not a wound.
CANDIDATE_LOGIT = -0.5
SECOND_LOOK_LOGIT = -1.5


@dataclass(frozen=True, eq=False)
class Detection:
    boxes: list[Box]
    logits: LogitMap


def detect(subject: Subject, models: ModelSet, *, second_look: bool = False) -> Detection:
    """A second look is finer, slower and takes fainter hints."""
    geometry = models.geometry
    whole = Box.covering(subject.photo.size)
    side = geometry.second_look_side if second_look else geometry.locate_side
    pixels = subject.view(whole, side, geometry.multiple)
    logits = LogitMap(whole, models.locate(pixels))
    fine = logits.resampled(whole, Size(*pixels.shape[1::-1])).without(subject.markers)
    candidates = fine.values > (SECOND_LOOK_LOGIT if second_look else CANDIDATE_LOGIT)
    _, _, stats, _ = cv2.connectedComponentsWithStats(candidates.astype(np.uint8))
    boxes = [fine.photo_box(*stat[:4]) for stat in stats[1:]]
    return Detection(group_neighbours(boxes, whole.size), logits)
