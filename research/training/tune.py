"""From a model set and a clinic's data set to a model set of the clinic's own."""

import logging
import re
import shutil
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from rich.progress import track
from safetensors import SafetensorError
from safetensors.torch import save_file

from woundtrack.core.errors import InputError
from woundtrack.core.labels import Tissue
from woundtrack.core.pipeline import open_models
from woundtrack.models.manifest import Manifest
from woundtrack.models.model_set import ModelSet
from woundtrack.research.dataset_check import check_dataset
from woundtrack.research.dataset_index import TEST, TRAIN, VAL
from woundtrack.research.datasets import Case, FaultsError, read_cases
from woundtrack.research.drawn_check import check_on_drawn
from woundtrack.research.evaluation import assess_cases
from woundtrack.research.new_folder import check_vacant, new_folder
from woundtrack.research.score_tables import markdown_table
from woundtrack.research.scores import UNNAMED
from woundtrack.research.training.anchored import AnchoredFitting
from woundtrack.research.training.cache import cache_views
from woundtrack.research.training.head import Head, export_head, load_head
from woundtrack.research.training.loop import fingerprint, key_of
from woundtrack.research.training.recipe import Stage
from woundtrack.research.training.train import BACKBONE, HEAD, TRAINABLE_HEAD
from woundtrack.research.training.tuning_views import TuningSampler
from woundtrack.research.tuning_report import Pair, Report, report_on

VIEWS_A_PHOTO, FEWEST_VIEWS, MOST_VIEWS = 24, 480, 4800
BATCH, LEARNING_RATE = 16, 6e-4
DRAWN_PHOTOS = 40

_CARD = """\
# Model card: `{name}`

`{old}` with its head tuned on {photos} photos of {patients} patients, over {views} views, \
{epochs} epochs and seed {seed}. It proposes; a person must check. It is not a medical device, and \
has had no clinical evaluation. The card of the set that it came from gives the rest of its data, \
and where it fails.

**Terms: non-commercial use only**, as for the shipped set. It learned from patients' photos, so \
share it only as you would those.

## Against the old set, on `{split}`

**{verdict}**

{table}

`confidence` keeps the old set's curve, moved so that both give the same on a typical drawn photo.
"""


@dataclass(frozen=True)
class Options:
    name: str
    split: str
    """The held-out one to report on."""
    seed: int
    epochs: int
    views: int | None


def tune(dataset: Path, base: Path, out: Path, work: Path, options: Options) -> Report:
    """`work` lets the same call resume a stopped one. What it put there goes at the end."""
    if not re.fullmatch(r"\w[\w.-]{0,39}", options.name):
        raise InputError("a set's name takes up to 40 letters, digits, dots and hyphens")
    check_vacant(out)
    old, head = open_models(base), _tunable_head(base)
    train, held_out = _cases(dataset, options.split)
    views = options.views or int(np.clip(VIEWS_A_PHOTO * len(train), FEWEST_VIEWS, MOST_VIEWS))
    stage = Stage(views=views, epochs=options.epochs, batch=BATCH, learning_rate=LEARNING_RATE)
    work /= f"tune-{key_of(old.version, fingerprint(train), stage, options.seed)}"

    # Opened first, so that a place that cannot be written to shows before the training.
    with new_folder(out) as folder:
        work.mkdir(mode=0o700, parents=True, exist_ok=True)
        sample = TuningSampler(train, views, options.seed)
        cached = cache_views(sample, views, base / BACKBONE, work / "views.npy")
        _fit_and_export(AnchoredFitting(head, stage, cached, options.seed), work, folder)
        del cached
        shutil.copyfile(base / BACKBONE, folder / BACKBONE)
        manifest = replace(Manifest.read(base), name=options.name)
        manifest.write(folder)

        new = ModelSet(folder)
        seeds = track(range(DRAWN_PHOTOS), "Trying whole drawn photos")
        drawn, calibration = check_on_drawn(seeds, old, new)
        replace(manifest, calibration=calibration).write(folder)
        counts = Pair(_counts(held_out, old, "old"), _counts(held_out, new, "new"))
        report = report_on(held_out, counts, drawn)
        card = _CARD.format_map(
            vars(options)
            | {"old": old.version, "views": views, "verdict": report.verdict}
            | {"photos": len(train), "patients": len({case.group for case in train})}
            | {"table": _markdown(report)}
        )
        (folder / "README.md").write_text(card, encoding="utf-8")
    shutil.rmtree(work)
    with suppress(OSError):
        work.parent.rmdir()
    return report


def _tunable_head(base: Path) -> Head:
    manifest = Manifest.read(base)
    if {manifest.locate, manifest.outline, manifest.tissue} == {(BACKBONE, HEAD)}:
        with suppress(OSError, SafetensorError, KeyError, RuntimeError):
            return load_head(base / TRAINABLE_HEAD)
    raise InputError(f"{base}: only a set with a usable {TRAINABLE_HEAD} can be tuned")


def _cases(dataset: Path, split: str) -> tuple[list[Case], list[Case]]:
    if split not in (VAL, TEST):
        raise InputError(f"the held-out split is {TEST} or {VAL}")
    if faults := check_dataset(dataset, lambda cases: track(cases, "Checking")).faults:
        raise FaultsError("Nothing was tuned. Mend these first.", faults)
    if not (train := read_cases(dataset, TRAIN)):
        raise InputError(f"{dataset}: no photo is in the {TRAIN} split. Run `dataset split`.")
    if not (held_out := read_cases(dataset, split)) and split == VAL:
        raise InputError(
            f"{dataset}: no photo is in the {VAL} split. Run `dataset split --val 0.15 --replace`."
        )
    return train, held_out


def _fit_and_export(fitting: AnchoredFitting, work: Path, folder: Path) -> None:
    """Quietly: the frameworks' advice is for those who write models, and would bury the report."""
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            fitting.run(work)
            export_head(fitting.head, folder / HEAD)
    finally:
        logging.disable(logging.NOTSET)
    save_file(fitting.head.state_dict(), folder / TRAINABLE_HEAD)


def _counts(cases: Sequence[Case], models: ModelSet, which: str) -> np.ndarray:
    results = assess_cases(track(cases, f"Scoring the {which} set"), models)
    return np.array([own for _, own in results], int).reshape(-1, UNNAMED + 1, 1 + len(Tissue))


def _markdown(report: Report) -> str:
    headings, rows, notes = report.table
    return "\n".join([markdown_table(headings, rows), "", *notes])
