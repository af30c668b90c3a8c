"""The recipe's mix of sources as an endless, seeded series of views."""

from dataclasses import replace
from functools import lru_cache
from itertools import chain
from pathlib import Path

import cv2
import numpy as np

from woundtrack.core.errors import InputError
from woundtrack.research.dataset_check import check_splits
from woundtrack.research.dataset_index import TRAIN
from woundtrack.research.datasets import Case, read_cases
from woundtrack.research.masks import resized
from woundtrack.research.training.backbone import PATCH
from woundtrack.research.training.head import CELLS_PER_PATCH
from woundtrack.research.training.loop import fingerprint
from woundtrack.research.training.recipe import Recipe, Refit, Source
from woundtrack.research.training.views import View, random_view
from woundtrack.synthetic import random_spec, render

SYNTHETIC = "synthetic"
PATCHES_ACROSS = 16
GRAFT_SHARE = 0.2
# Tests and benchmarks draw their scenes from seeds below these.
SCENE_SEEDS = (2**24, 2**31)
LONGEST_SIDE = 1024
# At up to 9 MB each.
PHOTOS_KEPT = 512


def _cases_of(source: Source, folder: Path) -> list[Case]:
    check_splits(folder)
    listed = read_cases(folder, TRAIN, source.model_labelled)
    cases = (_without(case, source.ignore) for case in listed if case.id not in source.exclude)
    if not (labelled := [case for case in cases if case.masks]):
        raise InputError(f"{folder}: no photo in its train split has a mask")
    return labelled


def _without(case: Case, mask: str | None) -> Case:
    wound, tissue = (None if mask == name else getattr(case, name) for name in ("wound", "tissue"))
    return replace(case, wound=wound, tissue=tissue)


class Sampler:
    """Only `train` photos are ever read."""

    def __init__(self, data: Path, recipe: Recipe, refit: Refit | None = None) -> None:
        self._seed = recipe.seed + bool(refit)
        self._sources = recipe.sources
        self._cases = {
            source: _cases_of(source, data / source.name)
            for source in recipe.sources
            if source.name != SYNTHETIC
        }
        self._donors = [
            case for source, cases in self._cases.items() if source.model_labelled for case in cases
        ]
        weights = np.array(refit.weights if refit else [source.weight for source in recipe.sources])
        self._chances = weights / weights.sum()

    def fingerprint(self) -> str:
        return fingerprint(chain(*self._cases.values()))

    def __call__(self, number: int) -> dict[str, np.ndarray]:
        """`pixels`, and `planes` at the head's resolution. One number always gives one view."""
        rng = np.random.default_rng([self._seed, number])
        source = self._sources[rng.choice(len(self._sources), p=self._chances)]
        wide = rng.random() < source.wide_share
        donor = None
        if source.name == SYNTHETIC:
            scene = render(random_spec(int(rng.integers(*SCENE_SEEDS)), size=(576, 432)))
            photo = View.of(scene.pixels, scene.labels)
        else:
            photo = _load(self._cases[source][rng.integers(len(self._cases[source]))])
            if wide and self._donors and rng.random() < GRAFT_SHARE:
                donor = _load(self._donors[rng.integers(len(self._donors))])
        return random_example(photo, wide, rng, donor)


def random_example(
    photo: View, wide: bool, rng: np.random.Generator, donor: View | None
) -> dict[str, np.ndarray]:
    view = random_view(photo, PATCHES_ACROSS * PATCH, wide, rng, donor)
    cells = (PATCHES_ACROSS * CELLS_PER_PATCH,) * 2
    planes = [cv2.resize(p, cells, interpolation=cv2.INTER_AREA) for p in cv2.split(view.planes)]
    return {"pixels": view.pixels, "planes": np.stack(planes)}


def load_view(case: Case) -> View:
    photo = case.photo()
    pixels = photo.overview(LONGEST_SIDE)
    return View.of(pixels, resized(case.truth(photo.size), pixels.shape[1::-1]))


_load = lru_cache(PHOTOS_KEPT)(load_view)
