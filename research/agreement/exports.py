"""A panel from a folder of Label Studio exports, one a rater."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from math import isclose
from pathlib import Path

import numpy as np

from woundtrack.core.errors import InputError
from woundtrack.core.geometry import Size
from woundtrack.core.labels import LabelMap
from woundtrack.research.agreement.panel import NOT_BY_ALL, Panel, RatedPhoto, rated_by_all
from woundtrack.research.agreement.report import SUMMARY
from woundtrack.research.agreement.votes import Region
from woundtrack.research.importing.meanings import CUT_OUT, SKIPPED, Meanings
from woundtrack.research.label_studio import Task, as_uploaded, read_tasks
from woundtrack.research.masks import SOME_TISSUE

LONGEST_SIDE = 4096
"""Polygons on a larger photo are painted at this size."""

TWICE = "rated twice by one rater"
OTHER_SHAPE = "of unknown shape, or not the same shape for all"

_EPITHELIAL = ("epithel", "epitel")
_SHAPE_TOLERANCE = 0.02


@dataclass(frozen=True, eq=False)
class _Polygons:
    task: Task
    size: Size
    values: Mapping[str, int]

    def labels(self) -> LabelMap:
        """Tissue is cut to the rater's outline. With no outline, it makes the wound."""
        own = {label: self.values[label] for label in self.task.labels}
        outlines = {label: value for label, value in own.items() if value == SOME_TISSUE}
        rest = {label: value for label, value in own.items() if value not in (SOME_TISSUE, SKIPPED)}
        drawn = LabelMap.from_array(self.task.paint(outlines or rest, self.size))
        values = drawn.values
        if outlines:
            tissue = self.task.paint(rest, self.size)[drawn.box.slices()]
            values = np.where((tissue > 0) & (values > 0), tissue, values)
        return LabelMap(self.size, drawn.box, values * (values != CUT_OUT))


def read_exports(folder: Path, labels: Sequence[str] = ()) -> Panel:
    """`labels` holds texts such as `callus=outside`."""
    tasks = _tasks_by_rater(folder)
    values = _values({name for own in tasks.values() for one in own for name in one.labels}, labels)
    by_rater, names = _by_photo(tasks)
    common = rated_by_all(sorted(names, key=names.__getitem__), by_rater)
    left_out = defaultdict(list)
    left_out[NOT_BY_ALL] = sorted(names[key] for key in names.keys() - common)
    photos = []
    for key in common:
        drawn = [task for own in by_rater for task in own[key]]
        if len(drawn) > len(by_rater):
            left_out[TWICE].append(names[key])
        elif size := _common_size(drawn):
            ratings = tuple(_Polygons(task, size, values) for task in drawn)
            photos.append(RatedPhoto(names[key], ratings))
        else:
            left_out[OTHER_SHAPE].append(names[key])
    return Panel(dict(zip(tasks, map(len, by_rater), strict=True)), photos, left_out)


def _tasks_by_rater(folder: Path) -> dict[str, list[Task]]:
    """An export in which several people drew on one photo gives a rater for each of them."""
    by_rater: dict[str, list[Task]] = {}
    for file in sorted(folder.glob("[!.]*.[jJ][sS][oO][nN]")):
        if file.name == SUMMARY:
            continue
        if not (tasks := read_tasks(file)):
            raise InputError(f"{file}: it has no submitted annotation. Take it out of the folder.")
        is_shared = len({(one.image, one.rater) for one in tasks}) > len({t.image for t in tasks})
        for task in tasks:
            name = f"{file.stem} ({task.rater})" if is_shared else file.stem
            by_rater.setdefault(name, []).append(task)
    if not by_rater:
        raise InputError(f"{folder}: not a folder of Label Studio exports, which end in .json")
    return by_rater


def _values(names: Collection[str], given: Sequence[str]) -> dict[str, int]:
    """As for `dataset import`, but for epithelium, which a data set has no label for."""
    told = {
        name.strip().casefold(): meaning.strip().casefold()
        for name, _, meaning in (text.rpartition("=") for text in given)
    }
    meanings = Meanings(text for text in given if not text.casefold().endswith("epithelial"))

    def value(name: str) -> int:
        word = name.strip().casefold()
        is_epithelial = told.get(word, word).startswith(_EPITHELIAL)
        return Region.EPITHELIAL.value if is_epithelial else meanings.of(name)

    values = {name: value(name) for name in sorted(names)}
    for fault in meanings.faults():
        raise InputError(f"{fault.removesuffix('.')}, epithelial.")
    return values


def _by_photo(
    tasks: Mapping[str, Sequence[Task]],
) -> tuple[list[dict[str, list[Task]]], dict[str, str]]:
    """Each rater's tasks by a key for their photo, and each key's name.

    The key is the file's name, with as many of its folders as it takes to tell namesakes apart.
    """
    paths = [{task.image for task in own} for own in tasks.values()]
    depth = next(
        depth
        for depth in count(1)
        if all(len({_end(path, depth) for path in own}) == len(own) for own in paths)
    )
    by_rater, names = [], {}
    for own in tasks.values():
        by_key = defaultdict(list)
        for task in own:
            name = _end(task.image, depth)
            key = as_uploaded(name).casefold()
            by_key[key].append(task)
            names[key] = name
        by_rater.append(dict(by_key))
    return by_rater, names


def _end(path: str, depth: int) -> str:
    return "/".join(path.split("/")[-depth:])


def _common_size(tasks: Iterable[Task]) -> Size | None:
    """Polygons are in shares of the photo, so one rater may have had a smaller copy."""
    sizes = [task.size for task in tasks if task.polygons]
    known = [size for size in sizes if size and min(size) > 0]
    largest = max(known, default=Size(1, 1))
    shape = largest.width / largest.height
    if len(known) < len(sizes) or not all(
        isclose(width / height, shape, rel_tol=_SHAPE_TOLERANCE) for width, height in known
    ):
        return None
    return largest.scaled(min(1, LONGEST_SIDE / max(largest)))
