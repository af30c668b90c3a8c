"""Training views with their backbone features, computed once and kept on disk."""

import hashlib
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.lib.format import open_memmap
from numpy.random import Generator
from rich.progress import track

from woundtrack.core.photo import open_photo
from woundtrack.models.network import Network
from woundtrack.research.datasets import Case, read_cases
from woundtrack.research.training.backbone import PATCH
from woundtrack.research.training.head import CELLS_PER_PATCH
from woundtrack.research.training.recipe import Recipe, Source
from woundtrack.research.training.views import View, random_view
from woundtrack.synthetic import random_spec, render

SYNTHETIC = "synthetic"
VIEW_SIDE = 16 * PATCH
GRAFT_SHARE = 0.2


def cache_views(data: Path, recipe: Recipe, backbone: Path, folder: Path) -> list[np.ndarray]:
    """One record array a source, with `pixels`, `features` and `planes`.

    The features come from the exported backbone, so the head learns what it will be given.
    """
    cases = {source: _cases(data, source) for source in recipe.sources}
    donors = [case for source, some in cases.items() if source.model_labelled for case in some]
    network = Network([backbone])
    folder.mkdir(parents=True, exist_ok=True)
    arrays = []
    for source in recipe.sources:
        inputs = repr((recipe.seed, source, cases[source], donors)).encode() + backbone.read_bytes()
        path = folder / f"{source.name}-{hashlib.sha256(inputs).hexdigest()[:12]}.npy"
        if not path.exists():
            rng = np.random.default_rng([recipe.seed, zlib.crc32(repr(source).encode())])
            _write(path, source, _sampler(source, cases[source], donors, rng), network)
        arrays.append(np.load(path, mmap_mode="r"))
    return arrays


def _cases(data: Path, source: Source) -> list[Case]:
    if source.name == SYNTHETIC:
        return []
    cases = read_cases(data / source.name, "train", model_labelled=source.model_labelled)
    return [case for case in cases if case.id not in source.exclude]


@cache
def _load(case: Case) -> View:
    photo = open_photo(case.image)
    return View.of(photo.view(photo.size), case.truth())


def _sampler(
    source: Source, cases: list[Case], donors: list[Case], rng: Generator
) -> Callable[[int], View]:
    def sample(index: int) -> View:
        wide = rng.random() < source.wide_share
        if source.name == SYNTHETIC:
            scene = render(random_spec(int(rng.integers(2**20, 2**31)), size=(512, 384)))
            return random_view(View.of(scene.pixels, scene.labels), VIEW_SIDE, wide, rng, None)
        grafted = wide and donors and rng.random() < GRAFT_SHARE
        donor = _load(donors[rng.integers(len(donors))]) if grafted else None
        return random_view(_load(cases[index % len(cases)]), VIEW_SIDE, wide, rng, donor)

    return sample


def _write(path: Path, source: Source, sample: Callable[[int], View], backbone: Network) -> None:
    unfinished = path.with_suffix(".part")
    records = None
    cells = (VIEW_SIDE // PATCH * CELLS_PER_PATCH,) * 2
    for index in track(range(source.views), f"Reading {source.name}"):
        view = sample(index)
        planes = [
            cv2.resize(plane, cells, interpolation=cv2.INTER_AREA)
            for plane in cv2.split(view.planes)
        ]
        record: dict[str, np.ndarray] = {
            "pixels": view.pixels,
            "features": backbone(view.pixels)["features"].astype(np.float16),
            "planes": np.stack(planes),
        }
        if records is None:
            fields = [(name, value.dtype, value.shape) for name, value in record.items()]
            records = open_memmap(unfinished, "w+", np.dtype(fields), (source.views,))
        records[index] = tuple(record.values())
    del records
    unfinished.replace(path)
