"""The function and the command, beside the study's pipeline on the same photos."""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks.processes import COMMAND, cost_of
from benchmarks.study import study_pipeline
from woundtrack.core import analyze
from woundtrack.synthetic import random_spec, render

FIRST_SEED = 200_000
PHOTOS_A_ROW = 8
ROUNDS = 3
STARTS_A_ROW = 3
SMALL, LARGE = (1024, 768), (4032, 3024)

_STUDY = "import sys; from benchmarks.study import study_pipeline; study_pipeline()(sys.argv[1])"


def main() -> None:
    study = study_pipeline()
    print("| photo | measure | woundtrack | study | ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for size, marker in [(SMALL, "card"), (LARGE, None), (LARGE, "card")]:
            name = f"{size[0] * size[1] / 1e6:.0f} MP, {marker or 'no marker'}"
            photos = [Path(folder) / f"{number}.jpg" for number in range(PHOTOS_A_ROW)]
            for seed, path in enumerate(photos, FIRST_SEED):
                render(random_spec(seed, size=size, marker=marker)).save(path)
            ours, theirs = _warm_seconds((analyze, study), photos)
            _row(name, "`analyze(path)`, warm", ours * 1000, theirs * 1000, "ms")
            cold = _start([COMMAND, "analyze", "--out", Path(folder) / "out"], photos)
            cold_study = _start([sys.executable, "-c", _STUDY], photos)
            _row(name, "command, start to end", cold[0] * 1000, cold_study[0] * 1000, "ms")
            _row(name, "command, peak memory", cold[1], cold_study[1], "MB")


def _warm_seconds(runs: Sequence[Callable[[Path], object]], photos: list[Path]) -> list[float]:
    """They take turns, so that a machine whose speed drifts treats them alike."""
    seconds: list[list[float]] = [[] for _ in runs]
    for _ in range(ROUNDS):
        for run, own in zip(runs, seconds, strict=True):
            run(photos[0])
            for photo in photos:
                start = time.perf_counter()
                run(photo)
                own.append(time.perf_counter() - start)
    return list(map(statistics.median, seconds))


def _start(command: list[str | Path], photos: list[Path]) -> tuple[float, float]:
    """The median seconds and megabytes of a new process on one photo."""
    seconds, peaks = zip(*(cost_of(*command, one) for one in photos[:STARTS_A_ROW]), strict=True)
    return statistics.median(seconds), statistics.median(peaks)


def _row(photo: str, measure: str, ours: float, theirs: float, unit: str) -> None:
    cells = photo, measure, f"{ours:,.0f} {unit}", f"{theirs:,.0f} {unit}", f"{theirs / ours:.1f}"
    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
