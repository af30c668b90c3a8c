"""Labelled photos on disk: SET/index.csv, with SET/images, SET/wound and SET/tissue."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from woundtrack.core.errors import InputError

SOME_TISSUE = 254
"""Wound, of a tissue that nobody has named."""
UNKNOWN = 255
"""Not known to be wound or not. Losses and scores leave it out."""

MODEL_LABELS = Path(__file__).parent / "labels"


@dataclass(frozen=True)
class Case:
    id: str
    split: str
    image: Path
    wound: Path | None
    tissue: Path | None

    def truth(self) -> NDArray[np.uint8]:
        """0 outside, a `Tissue`, `SOME_TISSUE` or `UNKNOWN` for each pixel."""
        if self.wound is None:
            if self.tissue is None:
                raise InputError(f"{self.image}: it has no labels")
            return _read_mask(self.tissue)
        in_wound = _read_mask(self.wound) > 0
        tissue = _read_mask(self.tissue) if self.tissue else np.zeros(in_wound.shape, np.uint8)
        named = (tissue > 0) & (tissue < SOME_TISSUE)
        inside = np.where(named, tissue, SOME_TISSUE)
        return np.where(in_wound, inside, np.where(tissue == UNKNOWN, UNKNOWN, 0)).astype(np.uint8)


def read_cases(folder: Path, split: str, model_labelled: bool = False) -> list[Case]:
    """With `model_labelled`, the photos that `research/labels` covers, split as it says."""
    labels = MODEL_LABELS / folder.name if model_labelled else folder
    index = labels / "index.csv"
    if not index.is_file():
        raise InputError(f"{labels}: not a data set, since it has no index.csv")
    with index.open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row.get("id") and row.get("split") == split]
    return [
        Case(
            row["id"],
            split,
            folder / "images" / f"{row['id']}.jpg",
            _if_present(folder / "wound" / f"{row['id']}.png"),
            _if_present(labels / "tissue" / f"{row['id']}.png"),
        )
        for row in rows
    ]


def _if_present(path: Path) -> Path | None:
    return path if path.is_file() else None


def _read_mask(path: Path) -> NDArray[np.uint8]:
    with Image.open(path) as image:
        if len(image.getbands()) > 1:
            raise InputError(f"{path}: a mask must have one channel, and this is {image.mode}")
        return np.asarray(image, dtype=np.uint8)
