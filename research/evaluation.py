"""A model set's scores on one split of a data set, through the same pipeline as any photo."""

from collections.abc import Iterable, Iterator

from woundtrack.core.assessment import Assessment
from woundtrack.core.errors import InputError
from woundtrack.core.photo import open_photo
from woundtrack.core.pipeline import analyze
from woundtrack.models.model_set import ModelSet
from woundtrack.research.datasets import UNKNOWN, Case
from woundtrack.research.scores import Confusion, confusion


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
