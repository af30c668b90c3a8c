"""The demo's data set of drawn wounds, and two real runs on it."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from woundtrack.core.pipeline import open_models
from woundtrack.research.dataset_index import GROUP, ID, INDEX, SPLIT, TEST, write_table
from woundtrack.research.datasets import IMAGES, TISSUE, WOUND
from woundtrack.research.evaluation import USUAL, Progress, Setup, cases_to_score, evaluate
from woundtrack.research.jobs import start_run
from woundtrack.research.masks import write_mask
from woundtrack.research.new_folder import new_folder
from woundtrack.research.workspace import Workspace
from woundtrack.synthetic import random_spec, render

DATASET = "drawn-wounds"
PHOTO_COUNT = 16
RUNS = {DATASET: USUAL, f"{DATASET}-true-boxes": Setup(true_boxes=True)}

# Some poor photos, so that there are failures to look at.
_CONDITIONS: dict[str, dict[str, Any]] = {
    "good": {},
    "dark": {"exposure": 0.15},
    "glare": {"glare": 0.9},
    "blurred": {"blur_px": 3.0},
}


def start_demo_runs(workspace: Workspace) -> None:
    """In the background, those that it lacks."""
    for name, setup in RUNS.items():
        if name not in workspace.runs:
            start_run(workspace, name, partial(_score, workspace, setup))


def draw_dataset(folder: Path, count: int, size: tuple[int, int] = (640, 480)) -> None:
    rows = []
    with new_folder(folder) as made:
        (made / IMAGES).mkdir()
        for seed in range(count):
            id, condition = f"scene-{seed + 1:02}", list(_CONDITIONS)[seed % len(_CONDITIONS)]
            scene = render(random_spec(seed, size=size, **_CONDITIONS[condition]))
            scene.save(made / IMAGES / f"{id}.jpg")
            write_mask(made / WOUND / f"{id}.png", (scene.labels > 0) * np.uint8(255))
            write_mask(made / TISSUE / f"{id}.png", scene.labels)
            about = {"photo": condition, "phototype": scene.spec.phototype}
            rows.append({ID: id, SPLIT: TEST, GROUP: id, **about})
        write_table(made / INDEX, rows)


def demo_dataset(workspace: Workspace) -> Path:
    """Drawn on first use. Call it from a job, since those take turns."""
    folder = workspace.datasets_dir / DATASET
    if not folder.exists():
        draw_dataset(folder, PHOTO_COUNT)
    return folder


def _score(workspace: Workspace, setup: Setup, out: Path, progress: Progress) -> None:
    cases = cases_to_score([demo_dataset(workspace)], TEST)
    evaluate(cases, open_models(), out, setup, progress=progress)
