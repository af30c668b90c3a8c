"""What every source of labels gives: for each photo, masks as they were drawn."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath, PurePosixPath
from typing import Literal

from woundtrack.core.errors import InputError
from woundtrack.core.geometry import Size
from woundtrack.core.photo_file import looks_like_photo
from woundtrack.research.dataset_index import tidy
from woundtrack.research.importing.meanings import SKIPPED, Meanings
from woundtrack.research.label_studio import as_uploaded
from woundtrack.research.masks import SOME_TISSUE, Mask, some_of
from woundtrack.research.shapes import Shape, paint

DrawnOn = Literal["upright", "stored"]
"""The photo as a viewer shows it, or its pixels as they lie in the file, before EXIF turns them."""


@dataclass(frozen=True)
class Layer:
    """A wound mask, or a mask of `MEANINGS`. It is drawn only once its size is known to fit."""

    size: Size | None
    """None fits any photo."""
    draw: Callable[[Size], Mask]
    drawn_on: DrawnOn | None = None


@dataclass(frozen=True)
class Drawing:
    wound: Layer | None = None
    tissue: Layer | None = None
    fields: Mapping[str, str] = field(default_factory=dict)


def from_shapes(
    shapes: Sequence[Shape],
    size: Size | None,
    meanings: Meanings,
    fields: Mapping[str, str],
    drawn_on: DrawnOn | None = None,
) -> Drawing:
    """With no shape at all, the photo shows no wound."""
    values = {shape.label: meanings.of(shape.label) for shape in shapes}
    outlines = {label: 1 for label, value in values.items() if value == SOME_TISSUE}
    rest = {label: value for label, value in values.items() if value not in (SOME_TISSUE, SKIPPED)}

    def layer(painted: Mapping[str, int]) -> Layer:
        return Layer(size, lambda fitted: paint(shapes, fitted, painted), drawn_on)

    wound = layer(outlines) if outlines or not rest else None
    return Drawing(wound, layer(rest) if rest else None, fields)


class PhotoFolder:
    """The photos in a folder and its subfolders, found by the ends of their paths."""

    def __init__(self, folder: Path, without: Sequence[Path] = ()) -> None:
        self.folder = folder
        inner = [path.resolve() for path in without if folder.resolve() in path.resolve().parents]
        self.files = [
            file
            for file in sorted(folder.rglob("*"))
            if not any(part.startswith(".") for part in file.relative_to(folder).parts)
            and not any(map(file.resolve().is_relative_to, inner))
            and looks_like_photo(file)
        ]
        if not self.files:
            raise InputError(f"{folder}: not a folder that holds images")
        self._subfolders = {
            _plain(part) for file in self.files for part in file.relative_to(folder).parent.parts
        }
        self._by_ending: dict[tuple[str, ...], list[Path]] = defaultdict(list)
        self._by_upload: dict[str, list[Path]] = defaultdict(list)
        for file in self.files:
            names = _names(file)
            self._by_upload[as_uploaded(names[0])].append(file)
            for depth in range(1, len(names) + 1):
                self._by_ending[names[:depth]].append(file)

    def namesakes(self, stem: str) -> list[Path]:
        return self._by_ending.get((_plain(stem),), [])

    def find(self, path: PurePosixPath) -> Path:
        """Among photos of one name, the one whose folders match best. The ending may differ."""
        names = _names(path)
        depth = sum(names[:depth] in self._by_ending for depth in range(1, len(names) + 1))
        best = self._by_ending[names[:depth]] if depth else self._by_upload.get(names[0], [])
        if len(best) != 1:
            found = some_of(list(map(str, best))) or "none"
            raise InputError(f"{path}: it needs one photo of its name in {self.folder}: {found}")
        # The first of its folders that the photo is not in may be another patient's.
        if self._subfolders.intersection(names[max(depth, 1) :][:1]).difference(_names(best[0])):
            raise InputError(f"{path}: the photo of its name is in another folder: {best[0]}")
        return best[0]


def _names(path: PurePath) -> tuple[str, ...]:
    """The file's, then its folders' from the innermost."""
    return tuple(map(_plain, (path.stem, *reversed(path.parent.parts))))


def _plain(name: str) -> str:
    return tidy(name).casefold()
