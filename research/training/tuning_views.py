"""A clinic's photos, mixed with drawn ones that rehearse what its own cannot teach."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from woundtrack.research.datasets import Case
from woundtrack.research.drawn_check import whole_scene
from woundtrack.research.training.loop import Example
from woundtrack.research.training.sampling import SCENE_SEEDS, load_view, random_example
from woundtrack.research.training.views import View

DRAWN_EVERY, VIEWS_A_SCENE = 3, 3
WIDE_SHARE, DRAWN_WIDE_SHARE, GRAFT_SHARE = 0.3, 0.65, 0.4


class TuningSampler:
    """Views go through the photos in turn, so that one at a time is in memory."""

    def __init__(self, cases: Sequence[Case], views: int, seed: int) -> None:
        self._cases = [cases[at] for at in np.random.default_rng(seed).permutation(len(cases))]
        self._views, self._seed = views, seed
        self._photo, self._scene = (lru_cache(1)(load) for load in (load_view, self._draw))

    def __call__(self, number: int) -> Example:
        """After the usual `planes` comes one more, which is full in a drawn view."""
        rng = np.random.default_rng([self._seed, number])
        photo = self._photo(self._cases[number * len(self._cases) // self._views])
        if drawn := number % DRAWN_EVERY == DRAWN_EVERY - 1:
            scene = self._scene(number // (DRAWN_EVERY * VIEWS_A_SCENE))
            wide = rng.random() < DRAWN_WIDE_SHARE
            donor = photo if wide and rng.random() < GRAFT_SHARE else None
            example = random_example(scene, wide, rng, donor)
        else:
            example = random_example(photo, rng.random() < WIDE_SHARE, rng, None)
        planes = example["planes"]
        return example | {"planes": np.concatenate([planes, np.full_like(planes[:1], 255 * drawn)])}

    def _draw(self, number: int) -> View:
        seed = np.random.default_rng([self._seed, number, 1]).integers(*SCENE_SEEDS)
        scene = whole_scene(int(seed), (576, 432))
        return View.of(scene.pixels, scene.labels)
