"""Confirmed visits as a data set that says nothing of who or when."""

import os
import secrets
import shutil
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
from PIL import Image

from woundtrack.core.errors import InputError
from woundtrack.core.photo import open_photo
from woundtrack.exchange.wound_crops import Crop, wound_crops
from woundtrack.records.access import Actor, Right
from woundtrack.records.clinic import Clinic
from woundtrack.records.disk import full_disk_in_words
from woundtrack.records.errors import MissingFileError, StorageError
from woundtrack.records.folder import FILES
from woundtrack.records.labelled_photos import LabelledPhoto, export_labelled_photos
from woundtrack.research.dataset_index import (
    EDITED,
    GROUP,
    ID,
    INDEX,
    SPLIT,
    TRAIN,
    Row,
    write_table,
)
from woundtrack.research.datasets import FOLDERS, IMAGES, TISSUE, WOUND
from woundtrack.research.masks import wound_of
from woundtrack.research.new_folder import check_vacant, new_folder
from woundtrack.research.splits import TooFewPatientsError, split_dataset

ACTION = "export dataset"
FILE_TIME = datetime(2000, 1, 1, tzinfo=UTC).timestamp()
JPEG_QUALITY = 95


@dataclass
class Exported:
    patients: int = 0
    edited: int = 0
    splits: Counter[str] = field(default_factory=Counter)
    """Crops in each."""
    without_wound: int = 0
    """Photos with no outline to crop to."""
    missing: int = 0
    """Photos whose file is lost."""


def export_dataset(clinic: Clinic, actor: Actor, out: Path) -> Exported:
    actor.require(Right.CASELOAD)
    if out.resolve().is_relative_to(clinic.data_dir.resolve() / FILES):
        raise InputError(f"{out} is part of the clinic's own records. Choose another place.")
    check_vacant(out)
    exported = Exported()
    with full_disk_in_words(), new_folder(out) as folder:
        draft = folder / "draft"
        for name in FOLDERS:
            (draft / name).mkdir(parents=True)
        rows: list[Row] = []
        for photos in export_labelled_photos(clinic, actor, ACTION):
            own = _write_patient(photos, draft, exported)
            exported.patients += bool(own)
            rows += own
        if not rows:
            raise InputError("No confirmed visit has an outlined photo, so nothing was written.")
        write_table(draft / INDEX, sorted(rows, key=lambda row: row[ID]))
        try:
            exported.splits = split_dataset(draft, replace=True)
        except TooFewPatientsError:
            exported.splits = Counter({TRAIN: len(rows)})
        _move_without_history(draft, folder)
    return exported


def _write_patient(photos: Iterable[LabelledPhoto], folder: Path, exported: Exported) -> list[Row]:
    group, rows = _random_label("p"), []
    for photo in photos:
        try:
            confirmed, original = photo.confirmed(), photo.original()
            proposed, set_aside = photo.proposed(), list(photo.set_aside())
        except MissingFileError as error:
            if isinstance(error, StorageError):  # The store is down, and the file is not lost.
                raise
            exported.missing += 1
            continue
        exported.without_wound += not confirmed.labels.box.area
        for crop in wound_crops(open_photo(original), confirmed, proposed, set_aside):
            _write_crop(crop, folder, id := _random_label("w"))
            exported.edited += crop.edited
            edited = "yes" if crop.edited else "no"
            rows.append({ID: id, SPLIT: TRAIN, GROUP: group, EDITED: edited})
    return rows


def _random_label(letter: str) -> str:
    """The letter keeps a spreadsheet from reading it as a number."""
    return letter + secrets.token_hex(6)


def _write_crop(crop: Crop, folder: Path, id: str) -> None:
    photo = Image.fromarray(crop.pixels)
    photo.save(folder / IMAGES / f"{id}.jpg", quality=JPEG_QUALITY, subsampling=0)
    Image.fromarray(wound_of(crop.labels) * np.uint8(255)).save(folder / WOUND / f"{id}.png")
    Image.fromarray(crop.labels).save(folder / TISSUE / f"{id}.png")


def _move_without_history(draft: Path, folder: Path) -> None:
    """A disk remembers the order in which files were made, which was that of records and visits."""
    made = [folder]
    for path in sorted(draft.rglob("*")):
        made.append(copy := folder / path.relative_to(draft))
        if path.is_dir():
            copy.mkdir()
        else:
            shutil.copyfile(path, copy)
    shutil.rmtree(draft)
    for path in made:
        path.chmod(0o700 if path.is_dir() else 0o600)
        os.utime(path, (FILE_TIME, FILE_TIME))
