"""A run's folder: its scores, and enough of each photo to compare and browse with no second pass.

metrics.json, photos.csv    the scores, together and for each photo
photos.json                 each photo's confusion matrix, from which all of them come
labels/SET/ID.png           the predicted labels, at the photo's size
previews/                   each photo, its truth and its prediction, small
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from woundtrack.core.errors import InputError
from woundtrack.research.dataset_index import write_table
from woundtrack.research.new_folder import new_parts
from woundtrack.research.photo_scores import Measure, photo_scores
from woundtrack.research.scores import iou

METRICS, TABLE, PHOTOS, LABELS, PREVIEWS = PARTS = (
    "metrics.json",
    "photos.csv",
    "photos.json",
    "labels",
    "previews",
)


@dataclass(frozen=True)
class ScoredPhoto:
    id: str
    dataset: str
    group: str
    columns: Mapping[str, str]
    fingerprint: str
    """Of the photo and its truth, so that two runs are only paired on the very same."""
    counts: list[list[int]]
    flagged: bool
    """The pipeline said "check this one" or "no wound found"."""


@dataclass(frozen=True, eq=False)
class Run:
    folder: Path
    metrics: Mapping[str, Any]
    photos: Sequence[ScoredPhoto]

    @cached_property
    def counts(self) -> np.ndarray:
        return np.array([photo.counts for photo in self.photos])

    @cached_property
    def scores(self) -> dict[Measure, np.ndarray]:
        """One for each photo, NaN where it is undefined."""
        return photo_scores(self.counts, with_wound="wound" in self.metrics)

    def pairs_with(self, other: "Run") -> dict[int, int]:
        """For each photo that both scored, its position here and there."""
        theirs = {(one.id, one.fingerprint): at for at, one in enumerate(other.photos)}
        keys = ((one.id, one.fingerprint) for one in self.photos)
        return {at: theirs.pop(key) for at, key in enumerate(keys) if key in theirs}

    def write(self) -> None:
        photos = json.dumps([asdict(photo) for photo in self.photos])
        (self.folder / PHOTOS).write_text(photos, encoding="utf-8")
        write_table(self.folder / TABLE, [self._row(at) for at in range(len(self.photos))])
        metrics = json.dumps(self.metrics, indent=2, allow_nan=False)
        (self.folder / METRICS).write_text(metrics + "\n", encoding="utf-8")

    def _row(self, at: int) -> dict[str, object]:
        numbers = {}
        for measure, scores in self.scores.items():
            numbers[measure.key] = scores[at]
            if measure.of:
                numbers[measure.key.replace("dice", "iou")] = iou(scores[at])
        cells = {key: None if np.isnan(x) else round(float(x), 4) for key, x in numbers.items()}
        return {**self.photos[at].columns, **cells, "flagged": int(self.photos[at].flagged)}


def read_run(folder: Path) -> Run:
    try:
        return _read_run(folder, (folder / METRICS).stat().st_mtime_ns)
    except (OSError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{folder.name}: not a whole run, as `evaluate` writes one") from error


@lru_cache(maxsize=8)
def _read_run(folder: Path, _written_at: int) -> Run:
    photos = [ScoredPhoto(**one) for one in json.loads((folder / PHOTOS).read_bytes())]
    run = Run(folder, json.loads((folder / METRICS).read_bytes()), photos)
    if run.metrics["photos"] != len(photos) or not run.scores:
        raise ValueError("its files do not belong together")
    return run


@contextmanager
def new_run_folder(out: Path) -> Iterator[Path]:
    """What is written there replaces an earlier run in `out`, once it is whole."""
    is_run = (out / METRICS).is_file() and (out / PHOTOS).is_file()
    if not is_run and (others := [name for name in PARTS if (out / name).exists()]):
        raise InputError(f"{out / others[0]} is not part of a run. Give --out another folder.")
    # Without its metrics, a folder holds no run.
    with new_parts(out, PARTS) as made:
        yield made
