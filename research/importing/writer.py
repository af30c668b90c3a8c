"""A new data set from photos and what was drawn on them: all of it, or nothing."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import numpy as np
from PIL import Image

from woundtrack.core.errors import InputError
from woundtrack.core.geometry import Size
from woundtrack.core.photo import open_photo
from woundtrack.core.photo_file import PhotoFile
from woundtrack.research.dataset_index import (
    GROUP,
    ID,
    INDEX,
    SPLIT,
    UNLABELLED,
    Row,
    tidy,
    write_table,
)
from woundtrack.research.datasets import IMAGES, TISSUE, WOUND, FaultsError
from woundtrack.research.importing.coco import read_coco
from woundtrack.research.importing.drawing import (
    Drawing,
    DrawnOn,
    Layer,
    PhotoFolder,
    from_shapes,
)
from woundtrack.research.importing.mask_folders import read_mask_folders
from woundtrack.research.importing.meanings import CUT_OUT, Meanings
from woundtrack.research.label_studio import read_tasks
from woundtrack.research.masks import Mask, hides_its_turn, turn_of, wound_of, write_mask
from woundtrack.research.new_folder import check_vacant, new_folder

_PATIENT_FIELDS = (GROUP, "patient_id", "patient")


@dataclass(frozen=True)
class Sources:
    photos: Path
    meanings: Meanings
    wound: Path | None = None
    tissue: Path | None = None
    label_studio: Path | None = None
    coco: Path | None = None
    rater: str | None = None
    group: str | None = None
    """The field that names the patient."""
    drawn_on: DrawnOn | None = None
    unmarked_is_empty: bool = False


def import_dataset(
    sources: Sources, out: Path, progress: Callable[[Sequence[Path]], Iterable[Path]] = iter
) -> list[Row]:
    """Returns the rows of its index. Photos that nothing was drawn on are `unlabelled`."""
    check_vacant(out)
    photos = PhotoFolder(sources.photos, [path for path in (sources.wound, sources.tissue) if path])
    faults: list[str] = []
    drawings, ids = _drawings(sources, photos, faults), _ids(photos)
    rows = [_row(ids[file], file, drawings.get(file, Drawing()), sources) for file in photos.files]
    if sources.group and not any(row[GROUP] for row in rows):
        raise InputError(f'no photo has a "{sources.group}" to name its patient')
    with new_folder(out) as made:
        (made / IMAGES).mkdir()
        for file in progress(photos.files):
            try:
                _write(made, ids[file], file, drawings.get(file, Drawing()), sources.drawn_on)
            except InputError as error:
                faults.append(str(error))
        if faults := [*sources.meanings.faults(), *faults]:
            raise FaultsError("Nothing was imported.", faults)
        write_table(made / INDEX, rows)
    return rows


def _drawings(sources: Sources, photos: PhotoFolder, faults: list[str]) -> dict[Path, Drawing]:
    meanings = sources.meanings
    if sum(map(bool, (sources.wound or sources.tissue, sources.label_studio, sources.coco))) > 1:
        raise InputError("give mask folders, --label-studio or --coco, and only one of them")
    if sources.coco:
        named = read_coco(sources.coco, meanings, sources.unmarked_is_empty)
    elif sources.label_studio:
        tasks = read_tasks(sources.label_studio)
        # A browser shows a photo upright.
        named = [
            (task.image, from_shapes(task.polygons, task.size, meanings, task.fields, "upright"))
            for task in tasks
            if sources.rater in (None, task.rater)
        ]
        raters = ", ".join(sorted({task.rater for task in tasks})) or "none"
        if not named or (len(dict(named)) < len(named) and "," in raters and not sources.rater):
            raise InputError(f"{sources.label_studio}: choose a --rater. It has: {raters}")
    else:
        return read_mask_folders(photos, sources.wound, sources.tissue, meanings, faults)
    drawings: dict[Path, Drawing] = {}
    for name, drawing in named:
        try:
            file = photos.find(PurePosixPath(name))
            if drawings.setdefault(file, drawing) is not drawing:
                raise InputError(f"{file} is labelled more than once")
        except InputError as error:
            faults.append(str(error))
    return drawings


def _ids(photos: PhotoFolder) -> Mapping[Path, str]:
    """A photo's name, with its folders in front where two have the same."""
    ids = {}
    for file in photos.files:
        parts = (*file.relative_to(photos.folder).parent.parts, file.stem)
        name = tidy("-".join(parts if len(photos.namesakes(file.stem)) > 1 else parts[-1:]))
        ids[file] = "".join(c if c.isprintable() and c not in "\\:" else "_" for c in name) or "_"
    counts = Counter(id.casefold() for id in ids.values())
    if clashes := [str(file) for file, id in ids.items() if counts[id.casefold()] > 1]:
        raise InputError(f"{' and '.join(clashes[:2])} would share an id. Rename one.")
    return ids


def _row(id: str, file: Path, drawing: Drawing, sources: Sources) -> Row:
    folders = file.relative_to(sources.photos).parent.parts
    fields = {"folder": folders[0]} if folders else {}
    fields |= {tidy(name).lower(): value for name, value in drawing.fields.items()}
    names = [sources.group.lower()] if sources.group else _PATIENT_FIELDS
    group = next((fields[name] for name in names if fields.get(name)), "")
    split = fields.get(SPLIT, "") if drawing.wound or drawing.tissue else UNLABELLED
    own = {ID: id, SPLIT: split, GROUP: group}
    return own | fields | own


def _write(folder: Path, id: str, file: Path, drawing: Drawing, drawn_on: DrawnOn | None) -> None:
    stored = PhotoFile.read(file, str(file))
    size = open_photo(stored.data, str(file)).size
    wound, tissue = (
        _upright(layer, file, size, drawn_on) if layer else None
        for layer in (drawing.wound, drawing.tissue)
    )
    if tissue is not None:
        is_wound = wound_of(tissue) if wound is None else wound > 0
        wound = (is_wound & (tissue != CUT_OUT)).astype(np.uint8)
        write_mask(folder / TISSUE / f"{id}.png", tissue * (tissue != CUT_OUT))
    if wound is not None:
        write_mask(folder / WOUND / f"{id}.png", wound * np.uint8(255))
    (folder / IMAGES / f"{id}{stored.format.suffixes[0]}").write_bytes(stored.data)


def _upright(layer: Layer, photo: Path, size: Size, drawn_on: DrawnOn | None) -> Mask:
    """Its size tells which way up it was drawn. Where it cannot, somebody must."""
    turn, drawn = turn_of(photo), layer.size or size
    if drawn not in (size, turn.size(size)):
        raise InputError(
            f"{photo}: its labels are {drawn.width} × {drawn.height} pixels, "
            f"but the upright photo is {size.width} × {size.height}"
        )
    is_upright = drawn == size
    if hides_its_turn(turn, size):
        if not (drawn_on := layer.drawn_on or drawn_on):
            raise InputError(
                f"{photo}: EXIF turns it without changing its size. Give --drawn-on upright if "
                "your tool showed it as a photo viewer does, or else --drawn-on stored."
            )
        is_upright = drawn_on == "upright"
    mask = layer.draw(drawn)
    return mask if is_upright else np.asarray(turn.upright(Image.fromarray(mask)))
