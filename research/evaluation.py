"""A model set's scores on one split of a data set, through the same pipeline as any photo."""

from collections.abc import Iterable, Iterator
from typing import Any

from woundtrack.core.assessment import Assessment
from woundtrack.core.errors import InputError
from woundtrack.core.photo import open_photo
from woundtrack.core.pipeline import analyze
from woundtrack.models.model_set import ModelSet
from woundtrack.research.datasets import UNKNOWN, Case
from woundtrack.research.scores import GOOD_DICE, Confusion, confusion, summarise, wound_dice


def assess_cases(
    cases: Iterable[Case], models: ModelSet, *, outline_given: bool = False
) -> Iterator[tuple[Assessment, Confusion]]:
    for case in cases:
        photo, truth = open_photo(case.image), case.truth()
        if truth.shape[::-1] != photo.size:
            raise InputError(f"{case.image}: its masks are not the size of the photo")
        outline = (truth > 0) & (truth != UNKNOWN) if outline_given else None
        assessment = analyze(photo, outline=outline, models=models)
        yield assessment, confusion(truth, assessment.labels.to_array())


def score_run(results: Iterable[tuple[Assessment, Confusion]]) -> dict[str, Any]:
    """The scores, and how many poor outlines came with "check this one" or "no wound found"."""
    photos, flagged, poor, caught = [], 0, 0, 0
    for assessment, counts in results:
        photos.append(counts)
        confidence = assessment.confidence
        is_flagged = confidence.needs_check if confidence else not assessment.wounds
        is_poor = bool(wound_dice(counts) < GOOD_DICE)
        flagged += is_flagged
        poor += is_poor
        caught += is_flagged and is_poor
    return {**summarise(photos), "check": {"flagged": flagged, "poor": poor, "caught": caught}}
