"""Dealing photos into parts that share no patient and have the same mix of tissues."""

from collections import Counter
from collections.abc import Hashable, Sequence
from pathlib import Path

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from woundtrack.core.errors import InputError
from woundtrack.core.labels import Tissue
from woundtrack.research.dataset_index import (
    INDEX,
    SPLIT,
    TEST,
    TRAIN,
    UNLABELLED,
    VAL,
    write_table,
)
from woundtrack.research.datasets import Case, read_cases
from woundtrack.research.masks import SOME_TISSUE
from woundtrack.research.twins import find_twins, likeness

_PASSES = 4
_SIZE_WEIGHT = 4


class TooFewPatientsError(InputError):
    def __init__(self, parts: int, patients: int) -> None:
        super().__init__(f"{parts} parts need as many labelled patients, not {patients}")


def stratified_folds(cases: Sequence[Case], count: int, seed: int = 0) -> list[list[Case]]:
    """Folds of about equal size, for cross-validation. Each case is in exactly one."""
    return stratified_parts(cases, [1 / count] * count, seed)


def stratified_parts(
    cases: Sequence[Case], shares: Sequence[float], seed: int = 0
) -> list[list[Case]]:
    """A group stays together, and so do copies of a photo. The order of `cases` does not matter."""
    cases = sorted(cases, key=lambda case: (case.dataset, case.id))
    likenesses, traits = [], []
    for case in cases:
        photo = case.photo()
        likenesses.append(likeness(photo))
        traits.append(_traits(case.truth(photo.size)) if case.masks else [])
    together = DisjointSet(case.group for case in cases)
    for first, second in find_twins(likenesses):
        together.merge(cases[first].group, cases[second].group)
    parts = deal([together[case.group] for case in cases], traits, shares, seed)
    return [[cases[at] for at in np.flatnonzero(parts == part)] for part in range(len(shares))]


def deal(
    groups: Sequence[str], traits: Sequence[Sequence[Hashable]], shares: Sequence[float], seed: int
) -> np.ndarray:
    """A part for each item, so that each part gets its share of the items and of every trait.

    Items with no trait follow their group, and count for nothing.
    """
    names, group_of = np.unique(groups, return_inverse=True)
    kinds = {trait: at for at, trait in enumerate(dict.fromkeys(t for own in traits for t in own))}
    held = np.zeros((len(names), 1 + len(kinds)))
    for group, own in zip(group_of, traits, strict=True):
        held[group, [-1, *(kinds[trait] for trait in own)]] += bool(own)
    sizes = held[:, -1]
    if (usable := np.count_nonzero(sizes)) < len(shares):
        raise TooFewPatientsError(len(shares), int(usable))
    weights = 1 / held.sum(0)
    weights[-1] *= _SIZE_WEIGHT
    # Large groups first, while there is room to make up for them.
    order = np.argsort(-sizes * np.random.default_rng(seed).uniform(0.5, 1.5, len(names)))[:usable]
    part_of, dealt = np.zeros(len(names), int), np.zeros((len(shares), held.shape[1]))
    for again in range(_PASSES):
        for group in order:
            if again:
                dealt[part_of[group]] -= held[group]
            # What each part would add to the chi-squared distance from its share.
            costs = (2 * dealt + held[group]) @ (held[group] * weights) / shares
            if again and not dealt[:, -1].all():
                costs[dealt[:, -1] > 0] = np.inf
            part_of[group] = costs.argmin()
            dealt[part_of[group]] += held[group]
        order = order[np.argsort(sizes[order], kind="stable")]
    return np.asarray(part_of[group_of])


def split_dataset(
    folder: Path, test: float = 0.25, val: float = 0, seed: int = 0, replace: bool = False
) -> Counter[str]:
    """Writes index.csv's `split` column, and returns how many photos each split has."""
    if not (test > 0 and val >= 0 and test + val < 1):
        raise InputError("the test share must be above 0, and leave photos to train on")
    cases = read_cases(folder)
    if not replace and any(case.split not in ("", UNLABELLED) for case in cases):
        raise InputError(
            f"{folder / INDEX} already has a split. Give --replace to draw a new one, but never "
            "score a model trained on the old one against it."
        )
    shares = {TRAIN: 1 - test - val, TEST: test} | ({VAL: val} if val else {})
    parts = stratified_parts(cases, list(shares.values()), seed)
    # Training reads unlabelled photos too, so those of a held-out patient get no split at all.
    splits = {
        case: split if case.masks else UNLABELLED * (split == TRAIN)
        for split, part in zip(shares, parts, strict=True)
        for case in part
    }
    write_table(folder / INDEX, [{**case.columns, SPLIT: splits[case]} for case in cases])
    return Counter(splits.values())


def _traits(truth: np.ndarray) -> list[Hashable]:
    """Each tissue present, and their combination."""
    present = tuple(int(label) for label in (*Tissue, SOME_TISSUE) if (truth == label).any())
    return [*present, present]
