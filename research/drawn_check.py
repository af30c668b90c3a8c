"""Whole drawn photos, which show what a clinic's crops cannot."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from woundtrack.core.photo import Photo
from woundtrack.core.pipeline import analyze
from woundtrack.models.manifest import Calibration
from woundtrack.models.model_set import ModelSet
from woundtrack.research.scores import confusion
from woundtrack.research.tuning_report import Pair
from woundtrack.synthetic import Scene, random_spec, render

WITHOUT_WOUND_EVERY = 4
SKIN_MARGIN_CM = (1.5, 8)
EMPTY_VIEW_CM = (8, 30)


def whole_scene(seed: int, size: tuple[int, int]) -> Scene:
    """From near or far. Every fourth seed has no wound."""
    rng = np.random.default_rng(seed)
    spec = random_spec(seed, size=size, skin_margin_cm=rng.uniform(*SKIN_MARGIN_CM))
    if seed % WITHOUT_WOUND_EVERY == 0:
        spec = replace(spec, wounds=(), field_of_view_cm=rng.uniform(*EMPTY_VIEW_CM))
    return render(spec)


def check_on_drawn(seeds: Iterable[int], old: ModelSet, new: ModelSet) -> tuple[Pair, Calibration]:
    """Both sets' results, and the old calibration moved to suit the new set.

    It cannot be fitted on crops, where the wide and the close look see the same and so agree.
    """
    counts, steps = [], []
    for seed in seeds:
        scene = whole_scene(seed, (800, 600))
        both = [analyze(Photo.from_pixels(scene.pixels), models=models) for models in (old, new)]
        counts.append([confusion(scene.labels, one.labels.to_array()) for one in both])
        if (before := both[0].confidence) and (after := both[1].confidence):
            steps.append(after.agreement - before.agreement)
    # A head that is merely bolder agrees with itself more, and must not be trusted more for it.
    shift = old.calibration.slope * float(np.median(steps or [0]))
    calibration = replace(old.calibration, intercept=round(old.calibration.intercept - shift, 4))
    return Pair(*np.swapaxes(counts, 0, 1)), calibration
