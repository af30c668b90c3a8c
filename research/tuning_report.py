"""A tuned model set against the one that it came from, in plain words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from woundtrack.research.comparison import ALPHA, Difference, difference_by_group
from woundtrack.research.dataset_index import EDITED, GROUP
from woundtrack.research.datasets import Case
from woundtrack.research.photo_scores import MEAN_DICE, WOUND_DICE, Measure, photo_scores
from woundtrack.research.score_tables import Table

MEASURES = {WOUND_DICE: "outline", MEAN_DICE: "tissue"}
ALL, EDITED_MASKS, UNEDITED_MASKS, DRAWN = "All", "Edited", "Unedited", "Drawn"
FEWEST_PATIENTS = 5
# Of Dice. A smaller gain is not worth a change of model in every patient's chart.
LEAST_GAIN = 0.01
# Of Dice, where the old set has an advantage or the photos are not the clinic's.
TOLERATED_LOSS = 0.05
TOLERATED_INVENTIONS = 1


class Pair(NamedTuple):
    """Photos x `Confusion`, from each set."""

    old: np.ndarray
    new: np.ndarray


class Line(NamedTuple):
    photos: int
    scores: Difference
    """Its pairs are patients."""


@dataclass(frozen=True)
class Report:
    lines: dict[tuple[str, Measure], Line]
    deciding: str
    """The masks that the verdict rests on."""
    without_wound: int
    invented: tuple[int, int]
    """In how many of those each set found one."""
    has_patients: bool

    @property
    def verdict(self) -> str:
        lines = {name: self.lines.get((self.deciding, one)) for one, name in MEASURES.items()}
        tested = {
            name: line.scores
            for name, line in lines.items()
            if line and line.scores.pairs >= FEWEST_PATIENTS
        }
        worse = [name for name, one in tested.items() if one.interval and one.interval[1] < 0]
        better = [name for name, one in tested.items() if _is_gain(one, len(tested))]
        gain = f"The new set is better at the {' and the '.join(better)} on held-out patients"
        if faults := [*(f"is worse at the {name}" for name in worse), *self._losses()]:
            start = f"{gain}, but it" if better else "The new set"
            return f"{start} {', and '.join(faults)}. Keep the old set."
        if not tested:
            masks = "edited masks" if self.deciding == EDITED_MASKS else "an outlined wound"
            return (
                f"The evidence is too thin: fewer than {FEWEST_PATIENTS} held-out patients have "
                f"{masks}. Keep the old set, and tune again when there are more."
            )
        if not better:
            return "The new set is no better than the old, as far as this shows. Keep the old set."
        return f"{gain}. Nothing else that was measured is clearly worse."

    @property
    def table(self) -> Table:
        rows = [
            [f"{masks}: {MEASURES[measure]}", str(photos), *_cells(scores, masks != DRAWN)]
            for (masks, measure), (photos, scores) in self.lines.items()
        ]
        notes = [
            "Scores are Dice, from 0 to 1, averaged within each patient and then over them.",
            f"{DRAWN} photos are synthetic and whole. They show only what tuning may have lost.",
            f"Of {self.without_wound} photos with no wound, drawn ones included, the old set found "
            f"one in {self.invented[0]} and the new in {self.invented[1]}.",
        ]
        if self.deciding == EDITED_MASKS:
            notes.append("A model drew the unedited masks, so only edited ones can show a gain.")
        if not self.has_patients:
            notes.append("No photo names its patient, so the two splits may share some.")
        return Table(["", "Photos", "Patients", "Old", "New", "Change (95% interval)"], rows, notes)

    def _losses(self) -> list[str]:
        places = {UNEDITED_MASKS: "masks that people accepted", DRAWN: "whole drawn photos"}
        losses = [
            f"has lost {-scores.difference:.2f} of {MEASURES[measure]} Dice on {places[masks]}"
            for (masks, measure), (_, scores) in self.lines.items()
            if masks in places and scores.difference < -TOLERATED_LOSS
        ]
        if self.invented[1] > self.invented[0] + TOLERATED_INVENTIONS:
            losses.append("finds more wounds where there are none")
        return losses


def report_on(cases: Sequence[Case], held_out: Pair, drawn: Pair) -> Report:
    groups = np.array([case.group for case in cases], str)
    edited = np.array([case.columns.get(EDITED, "").lower() for case in cases], str)
    parts = {ALL: np.ones(len(cases), bool)}
    if has_edits := bool(np.isin(edited, ["yes", "no"]).any()):
        parts |= {EDITED_MASKS: edited == "yes", UNEDITED_MASKS: edited == "no"}
    lines: dict[tuple[str, Measure], Line] = {}
    for masks, own in parts.items():
        lines |= _lines(masks, Pair(held_out.old[own], held_out.new[own]), groups[own])
    lines |= _lines(DRAWN, drawn, np.arange(len(drawn.old)))
    both = np.concatenate([held_out, drawn], axis=1)
    empty = both[:, ~both[0, :, 1:].any((1, 2))]
    old, new = empty[..., 1:].any((2, 3)).sum(1).tolist()
    has_patients = not cases or any(case.columns.get(GROUP) for case in cases)
    return Report(
        lines, EDITED_MASKS if has_edits else ALL, empty.shape[1], (old, new), has_patients
    )


def _lines(masks: str, counts: Pair, groups: np.ndarray) -> dict[tuple[str, Measure], Line]:
    old, new = (photo_scores(one, with_wound=True) for one in counts)
    return {
        (masks, measure): Line(int(np.isfinite(old[measure]).sum()), scores)
        for measure in MEASURES
        if measure in old and (scores := difference_by_group(old[measure], new[measure], groups))
    }


def _is_gain(scores: Difference, tests: int) -> bool:
    certain = scores.p is not None and scores.p < ALPHA / tests
    return certain and scores.difference >= LEAST_GAIN and (scores.interval or (0, 0))[0] > 0


def _cells(scores: Difference, of_patients: bool) -> list[str]:
    interval = "({:+.3f} to {:+.3f})".format(*scores.interval) if scores.interval else "(none)"
    means = [f"{scores.first:.3f}", f"{scores.second:.3f}"]
    return [str(scores.pairs) * of_patients, *means, f"{scores.difference:+.3f} {interval}"]
