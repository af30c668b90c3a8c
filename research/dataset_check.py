"""Everything wrong with a data set, before anything is trained or scored on it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from woundtrack.core.errors import InputError
from woundtrack.core.geometry import Pixels, Size
from woundtrack.research.dataset_index import GROUP, INDEX, SPLITS, TEST, TRAIN, UNLABELLED, VAL
from woundtrack.research.datasets import (
    FOLDERS,
    Case,
    FaultsError,
    files_by_id,
    read_cases,
    read_wound,
)
from woundtrack.research.masks import read_tissue, some_of, wound_of
from woundtrack.research.twins import find_twins, likeness

# Tissue drawn a little over the outline is usual. More suggests the masks of two photos.
_STRAY_SHARE = 0.25


@dataclass
class Report:
    splits: Counter[str]
    faults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What may be as it was meant."""


def check_dataset(
    folder: Path, progress: Callable[[Sequence[Case]], Iterable[Case]] = iter
) -> Report:
    cases = read_cases(folder)
    report = Report(Counter(case.split for case in cases))
    if not cases:
        report.faults.append(f"{folder / INDEX} lists no photo")
    seen = [(case, cells) for case in progress(cases) if (cells := _read(case, report)) is not None]
    for pair in find_twins([cells for _, cells in seen]):
        first, second = (seen[at][0] for at in pair)
        words = f"{_named(first)} and {_named(second)} are the same photo"
        (report.faults if _spans_splits([first, second]) else report.notes).append(words)
    report.faults += _index_faults(cases)
    report.notes += _unlisted(folder, cases)
    if cases and not any(case.columns[GROUP] for case in cases):
        report.notes.append(f"no photo has a {GROUP}, so a patient in two splits cannot be noticed")
    return report


def check_splits(folder: Path) -> None:
    """Before training, which must open no test photo and so can judge only the index."""
    if faults := list(_index_faults(read_cases(folder))):
        raise FaultsError(f"Nothing was trained. Mend {folder / INDEX}.", faults)


def _read(case: Case, report: Report) -> Pixels | None:
    if not case.masks and case.split in (TRAIN, VAL, TEST):
        report.faults.append(f"{_named(case)} has no mask in wound/ or tissue/")
    try:
        photo = case.photo()
    except InputError as error:
        report.faults.append(str(error))
        return None
    _read_masks(case, photo.size, report)
    return likeness(photo)


def _read_masks(case: Case, size: Size, report: Report) -> None:
    masks = []
    for read, path in ((read_wound, case.wound), (read_tissue, case.tissue)):
        try:
            masks += [read(path, size)] if path else []
        except InputError as error:
            report.faults.append(str(error))
    if len(masks) == len(case.masks) and (doubt := case.doubt(size)):
        report.notes.append(doubt)
    if len(masks) == 2:
        wound, tissue = masks
        named = wound_of(tissue)
        if (stray := np.count_nonzero(named & ~wound) / max(named.sum(), 1)) > _STRAY_SHARE:
            report.notes.append(
                f"{case.tissue}: {stray:.0%} of it lies outside the wound mask, and is ignored"
            )


def _index_faults(cases: Sequence[Case]) -> Iterator[str]:
    groups = defaultdict(list)
    for case in cases:
        groups[case.group].append(case)
        if case.split not in ("", *SPLITS):
            yield f'{case.id}: its split "{case.split}" is not one of {", ".join(SPLITS)}'
    for group in filter(_spans_splits, groups.values()):
        one_each = {case.split: _named(case) for case in reversed(group)}.values()
        yield f"patient {group[0].columns[GROUP]} is in more than one split: {', '.join(one_each)}"


def _spans_splits(cases: Iterable[Case]) -> bool:
    """Training reads unlabelled photos too."""
    return len({TRAIN if case.split == UNLABELLED else case.split for case in cases} - {""}) > 1


def _unlisted(folder: Path, cases: Sequence[Case]) -> Iterator[str]:
    listed = {case.id for case in cases}
    for name in FOLDERS:
        if ids := sorted(files_by_id(folder / name).keys() - listed):
            yield f"{folder / name} has files with no row in {INDEX}: {some_of(ids)}"


def _named(case: Case) -> str:
    return f"{case.id} ({case.split or 'no split'})"
