"""Labels from a COCO file: polygons, and run lengths in both their forms."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from woundtrack.core.errors import InputError
from woundtrack.core.geometry import Box, Size
from woundtrack.research.importing.drawing import Drawing, from_shapes
from woundtrack.research.importing.meanings import SKIPPED, Meanings
from woundtrack.research.shapes import LabelledPolygon, Shape

_OWN_FIELDS = {"id", "file_name", "width", "height", "license", "coco_url", "flickr_url"}


@dataclass(frozen=True, eq=False)
class _Runs:
    label: str
    lengths: Sequence[int]
    """Outside and inside by turns, down each column from the left."""

    def cover(self, size: Size) -> tuple[Box, NDArray[np.bool_]]:
        inside = np.repeat(np.arange(len(self.lengths)) % 2 == 1, self.lengths).reshape(size).T
        rows, columns = (np.flatnonzero(inside.any(axis)) for axis in (1, 0))
        box = Box(0, 0, 0, 0)
        if rows.size:
            box = Box(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1)
        return box, inside[box.slices()].copy()


def read_coco(file: Path, meanings: Meanings, unmarked_is_empty: bool) -> list[tuple[str, Drawing]]:
    """By each photo's path. COCO cannot tell a photo with no wound from one not yet labelled."""
    try:
        return list(_drawings(json.loads(file.read_bytes()), meanings, unmarked_is_empty))
    except InputError as error:
        raise InputError(f"{file}: {error}") from error
    except (AttributeError, LookupError, TypeError, ValueError, ZeroDivisionError) as error:
        raise InputError(f"{file}: not a whole COCO file ({error!r})") from error


def _drawings(
    coco: dict[str, Any], meanings: Meanings, unmarked_is_empty: bool
) -> Iterator[tuple[str, Drawing]]:
    labels = {category["id"]: str(category["name"]) for category in coco["categories"]}
    marks = defaultdict(list)
    for annotation in coco["annotations"]:
        marks[annotation["image_id"]].append(annotation)
    for image in coco["images"]:
        name = str(image["file_name"]).replace("\\", "/")
        size, own = Size(int(image["width"]), int(image["height"])), marks.pop(image["id"], [])
        fields = {k: str(v) for k, v in image.items() if k not in _OWN_FIELDS and np.isscalar(v)}
        shapes = [
            shape
            for mark in own
            if meanings.of(label := labels[mark["category_id"]]) != SKIPPED
            for shape in _shapes(name, label, mark.get("segmentation"), size)
        ]
        if own or unmarked_is_empty:
            yield name, from_shapes(shapes, size, meanings, fields)
        else:
            yield name, Drawing(fields=fields)
    if marks:
        raise InputError(f"it has annotations of image {next(iter(marks))}, which it does not list")


def _shapes(name: str, label: str, segmentation: Any, size: Size) -> Sequence[Shape]:
    if not segmentation:
        raise InputError(f'{name} has a box of "{label}" with no outline. Draw it, or skip it.')
    if isinstance(segmentation, list):
        rings = (np.array(ring, float).reshape(-1, 2) for ring in segmentation if ring)
        return [LabelledPolygon(label, ring / size) for ring in rings]
    counts = segmentation["counts"]
    lengths = _unpacked(counts) if isinstance(counts, str) else list(map(int, counts))
    fits = segmentation["size"] == [size.height, size.width]
    if not fits or min(lengths) < 0 or sum(lengths) != size.width * size.height:
        raise InputError(f'{name}: the run lengths of "{label}" do not fill the photo')
    return [_Runs(label, lengths)]


def _unpacked(text: str) -> list[int]:
    """Five bits a character, low ones first. A sixth says that more follow.

    Numbers are signed, and from the fourth on they are steps from the one two before.
    """
    lengths: list[int] = []
    number = bits = 0
    for code in (ord(character) - ord("0") for character in text):
        number |= (code & 0b11111) << bits
        bits += 5
        if not code & 0b100000:
            number -= bool(code & 0b10000) << bits
            lengths.append(number + (lengths[-2] if len(lengths) > 2 else 0))
            number = bits = 0
    return lengths
