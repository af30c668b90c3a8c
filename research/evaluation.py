"""A model set's scores on labelled photos, through the same pipeline as any photo."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from woundtrack.core.assessment import Assessment
from woundtrack.core.errors import InputError
from woundtrack.core.labels import LabelMap
from woundtrack.core.overlapped import overlapped
from woundtrack.core.photo import Photo
from woundtrack.core.pipeline import analyze
from woundtrack.models.model_set import ModelSet
from woundtrack.research.datasets import Case, FaultsError, read_cases
from woundtrack.research.masks import SOME_TISSUE, Mask, wound_of, write_mask
from woundtrack.research.previews import Preview
from woundtrack.research.runs import LABELS, Run, ScoredPhoto, new_run_folder
from woundtrack.research.scores import GOOD_DICE, Confusion, confusion, summarise, wound_dice

SET = "set"
Progress = Callable[[Sequence[Case], str], Iterable[Case]]


@dataclass(frozen=True)
class Setup:
    """How the pipeline departs from its usual course."""

    outline_given: bool = False
    true_boxes: bool = False
    intersect: bool = True

    def __post_init__(self) -> None:
        if self.outline_given and (self.true_boxes or not self.intersect):
            raise InputError("a given outline already sets the boxes, and is always intersected")

    @property
    def draws_outline(self) -> bool:
        return self.intersect and not self.outline_given

    def assess(self, photo: Photo, truth: Mask, models: ModelSet) -> Assessment:
        wound = LabelMap.from_array(wound_of(truth).view(np.uint8))
        return analyze(
            photo,
            models=models,
            outline=wound if self.outline_given else None,
            look_at=wound if self.true_boxes else None,
            intersect=self.intersect,
        )


USUAL = Setup()


def assess_cases(
    cases: Iterable[Case], models: ModelSet, setup: Setup = USUAL
) -> Iterator[tuple[Assessment, Confusion]]:
    for case in cases:
        photo = case.photo()
        truth = case.truth(photo.size)
        assessment = setup.assess(photo, truth, models)
        yield assessment, confusion(truth, assessment.labels.to_array())


def score_run(
    results: Iterable[tuple[Assessment, Confusion]],
    setup: Setup = USUAL,
    groups: Sequence[str] | None = None,
) -> dict[str, Any]:
    """The scores of `assess_cases`, with no folder written."""
    flagged, counts = zip(*((_is_flagged(one), own) for one, own in results), strict=True)
    return _summary(counts, flagged, groups, setup)


def cases_to_score(
    datasets: Sequence[Path], split: str, model_labelled: bool = False
) -> list[Case]:
    cases: list[Case] = []
    for folder in datasets:
        listed = read_cases(folder, None, model_labelled)
        if not (own := [case for case in listed if case.split == split.lower()]):
            splits = ", ".join(sorted({case.split for case in listed} - {""})) or "none"
            raise InputError(f"{folder}: no photo is in the {split} split. Its splits: {splits}.")
        if any(case.dataset == own[0].dataset for case in cases):
            raise InputError(f"two data sets are called {own[0].dataset}")
        cases += own
    if len(datasets) == 1:
        return cases
    return [replace(case, columns={**case.columns, SET: case.dataset}) for case in cases]


def evaluate(
    cases: Sequence[Case],
    models: ModelSet,
    out: Path,
    setup: Setup = USUAL,
    *,
    by: Sequence[str] = (),
    about: Mapping[str, Any] | None = None,
    progress: Progress = lambda cases, _: cases,
) -> Run:
    """Writes a run of every case, or nothing: a photo left out might be the hardest."""
    by = list(dict.fromkeys(column.strip().lower() for column in by))
    columns = dict.fromkeys(column for case in cases for column in case.columns)
    if unknown := [column for column in by if column not in columns]:
        raise InputError(f'no column is headed "{unknown[0]}". There are: {", ".join(columns)}.')
    notes = _read_all(progress(cases, "Checking"), setup)
    with new_run_folder(out) as folder:
        photos = []
        scoring = overlapped(
            lambda number: _score(cases[number], models, setup, folder, number), range(len(cases))
        )
        # So that a stopped run's last photos are done before its folder goes.
        with closing(scoring):
            for _, scored in zip(progress(cases, "Scoring"), scoring, strict=True):
                photo, version = scored.result()
                photos.append(photo)
        metrics = {
            "model_version": version,
            "datasets": list(dict.fromkeys(case.dataset for case in cases)),
            "split": ", ".join(dict.fromkeys(case.split for case in cases)),
            **asdict(setup),
            **(about or {}),
            **summarise_photos(photos, setup),
            "by": {column: summarise_by(photos, column, setup) for column in by},
            "notes": notes,
        }
        Run(folder, metrics, photos).write()
    return Run(out, metrics, photos)


def setup_of(run: Run) -> Setup:
    return Setup(**{name: run.metrics[name] for name in asdict(USUAL)})


def summarise_photos(photos: Sequence[ScoredPhoto], setup: Setup) -> dict[str, Any]:
    counts, flagged = [np.array(one.counts) for one in photos], [one.flagged for one in photos]
    return _summary(counts, flagged, [one.group for one in photos], setup)


def summarise_by(photos: Sequence[ScoredPhoto], column: str, setup: Setup) -> dict[str, Any]:
    return {
        value: summarise_photos([photos[at] for at in own], setup)
        for value, own in subgroups(photos, column).items()
    }


def subgroups(photos: Sequence[ScoredPhoto], column: str) -> dict[str, list[int]]:
    """The photos' positions for each value, whatever its case."""
    spellings: dict[str, str] = {}
    positions = defaultdict(list)
    for at, photo in enumerate(photos):
        value = photo.columns.get(column) or "(blank)"
        positions[spellings.setdefault(value.casefold(), value)].append(at)
    return dict(sorted(positions.items()))


def _read_all(cases: Iterable[Case], setup: Setup) -> list[str]:
    """Before any network runs, so that a fault shows at once. Returns what is only doubtful."""
    doubts: list[str] = []
    faults, has_tissue = [], False
    for case in cases:
        try:
            size = case.photo().size
            truth = case.truth(size)
            has_tissue = has_tissue or bool(((truth > 0) & (truth < SOME_TISSUE)).any())
            doubts += filter(None, [case.doubt(size)])
        except InputError as error:
            faults.append(str(error))
    if faults:
        raise FaultsError("Nothing was scored. Mend these, or take them out of the split.", faults)
    if not (has_tissue or setup.draws_outline):
        raise InputError("these options score only tissue, and no photo has tissue labels")
    return doubts


def _score(
    case: Case, models: ModelSet, setup: Setup, folder: Path, number: int
) -> tuple[ScoredPhoto, str]:
    photo = case.photo()
    truth = case.truth(photo.size)
    assessment = setup.assess(photo, truth, models)
    labels = assessment.labels.to_array()
    write_mask(folder / LABELS / case.dataset / f"{case.id}.png", labels)
    Preview.of(photo, truth, labels).write(folder, number)
    fingerprint = hashlib.sha256(case.image.read_bytes() + truth.tobytes()).hexdigest()[:16]
    counts, flagged = confusion(truth, labels).tolist(), _is_flagged(assessment)
    scored = ScoredPhoto(
        case.id, case.dataset, case.group, case.columns, fingerprint, counts, flagged
    )
    return scored, assessment.model_version


def _is_flagged(assessment: Assessment) -> bool:
    confidence = assessment.confidence
    return bool(confidence.needs_check if confidence else not assessment.wounds)


def _summary(
    counts: Sequence[Confusion], flagged: Sequence[bool], groups: Sequence[str] | None, setup: Setup
) -> dict[str, Any]:
    """With how many poor outlines came with "check this one" or "no wound found"."""
    summary = summarise(counts, groups)
    if not setup.draws_outline:
        del summary["wound"]
    if setup == USUAL:
        poor = wound_dice(np.array(counts)) < GOOD_DICE
        caught = int((poor & np.array(flagged)).sum())
        summary["check"] = {"flagged": sum(flagged), "poor": int(poor.sum()), "caught": caught}
    return summary
