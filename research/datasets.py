"""Labelled photos on disk: SET/index.csv, with SET/images, SET/wound and SET/tissue."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from woundtrack.core.errors import InputError
from woundtrack.core.geometry import Size
from woundtrack.core.outline_file import read_outline
from woundtrack.core.photo import Photo, open_photo
from woundtrack.core.photo_file import looks_like_photo
from woundtrack.research.dataset_index import GROUP, ID, INDEX, SPLIT, read_index, tidy
from woundtrack.research.masks import SOME_TISSUE, UNKNOWN, Mask, may_be_turned, read_tissue

IMAGES, WOUND, TISSUE = FOLDERS = ("images", "wound", "tissue")
MODEL_LABELS = Path(__file__).parent / "labels"


class FaultsError(InputError):
    """Several faults at once, so that they can all be mended in one go."""

    def __init__(self, outcome: str, faults: Sequence[str]) -> None:
        super().__init__(f"{outcome} The first of {len(faults)}: {faults[0]}")
        self.outcome, self.faults = outcome, faults


@dataclass(frozen=True)
class Case:
    id: str
    split: str
    image: Path
    wound: Path | None
    tissue: Path | None
    dataset: str = ""
    columns: Mapping[str, str] = field(default_factory=dict, compare=False)
    """Its row of index.csv."""

    @property
    def group(self) -> str:
        """Its patient, apart from those of other sets. With none named, the photo stands alone."""
        group = self.columns.get(GROUP, "").casefold()
        return f"{self.dataset}/{group}" if group else f"{self.dataset}:{self.id}"

    @property
    def masks(self) -> list[Path]:
        return [path for path in (self.wound, self.tissue) if path]

    def photo(self) -> Photo:
        return open_photo(self.image, str(self.image))

    def truth(self, size: Size | None = None) -> Mask:
        """0 outside, a `Tissue`, `SOME_TISSUE` or `UNKNOWN` for each pixel of the upright photo.

        Whoever has the photo open passes its `size`.
        """
        if not self.masks:
            raise InputError(f"{self.image}: it has no labels")
        size = size or self.photo().size
        tissue = read_tissue(self.tissue, size) if self.tissue else np.zeros(size[::-1], np.uint8)
        if self.wound is None:
            return tissue
        named = (tissue > 0) & (tissue < SOME_TISSUE)
        inside = np.where(named, tissue, np.uint8(SOME_TISSUE))
        outside = tissue * (tissue == UNKNOWN)
        return np.where(read_wound(self.wound, size), inside, outside)

    def doubt(self, size: Size) -> str | None:
        """Why masks of the right size may still not lie on the photo."""
        if not any(may_be_turned(mask, self.image, size) for mask in self.masks):
            return None
        return (
            f"{self.image}: EXIF turns it without changing its size. Its masks are taken to be of "
            "the upright photo. If they are not, use `dataset import` with --drawn-on stored."
        )


def read_cases(folder: Path, split: str | None = None, model_labelled: bool = False) -> list[Case]:
    """With `model_labelled`, the photos that `research/labels` covers, split as it says."""
    name = folder.resolve().name
    labels = MODEL_LABELS / name if model_labelled else folder
    rows = read_index(labels)
    images, wounds, tissues = map(files_by_id, (folder / IMAGES, folder / WOUND, labels / TISSUE))
    padded = defaultdict(list)
    for stem in filter(str.isdecimal, images):
        padded[stem.lstrip("0")].append(stem)
    cases = {}
    for row in rows:
        id = row[ID]
        # Excel saves 0042 as 42.
        if id not in images and len(stems := padded[id.lstrip("0")]) == 1:
            id = stems[0]
        if id in cases:
            raise InputError(f'{labels / INDEX}: more than one row has the id "{id}"')
        image, wound, tissue = (_only(files.get(id, [])) for files in (images, wounds, tissues))
        image = image or folder / IMAGES / f"{id}.jpg"
        cases[id] = Case(id, row[SPLIT], image, wound, tissue, name, row | {ID: id})
    return [case for case in cases.values() if split is None or case.split == split.lower()]


def files_by_id(folder: Path) -> dict[str, list[Path]]:
    files = defaultdict(list)
    for path in sorted(folder.glob("*")):
        if looks_like_photo(path):
            files[tidy(path.stem)].append(path)
    return dict(files)


def read_wound(path: Path, size: Size) -> np.ndarray:
    try:
        return read_outline(path, size)
    except InputError as error:  # It names the file, but not its folder.
        raise InputError(str(path.parent / str(error))) from error


def _only(files: list[Path]) -> Path | None:
    if len(files) > 1:
        raise InputError(f"{files[0]} and {files[1].name} have the same id. Keep one of them.")
    return files[0] if files else None
