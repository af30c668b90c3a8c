"""Labels from folders of mask images: binary for the wound, indexed or colour-coded for tissue."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import numpy as np
from PIL import Image

from woundtrack.core.errors import InputError
from woundtrack.core.exif import Exif
from woundtrack.core.geometry import Size
from woundtrack.core.photo_file import PhotoFile
from woundtrack.research.datasets import read_wound
from woundtrack.research.importing.drawing import Drawing, Layer, PhotoFolder
from woundtrack.research.importing.meanings import Meanings
from woundtrack.research.masks import Mask, open_mask, states_its_turn, visible_colours

_ENDING = re.compile(r"[-_. ](mask|label|labels|gt|seg|wound|tissue)$", re.IGNORECASE)
_MOST_COLOURS = 256


def read_mask_folders(
    photos: PhotoFolder,
    wound: Path | None,
    tissue: Path | None,
    meanings: Meanings,
    faults: list[str],
) -> dict[Path, Drawing]:
    wounds = dict(_layers(photos, wound, None, faults)) if wound else {}
    tissues = dict(_layers(photos, tissue, meanings, faults)) if tissue else {}
    return {photo: Drawing(wounds.get(photo), tissues.get(photo)) for photo in wounds | tissues}


def _layers(
    photos: PhotoFolder, folder: Path, meanings: Meanings | None, faults: list[str]
) -> Iterator[tuple[Path, Layer]]:
    if folder.resolve() == photos.folder.resolve():
        raise InputError(f"{folder}: keep the masks in a folder apart from the photos")
    masks: dict[Path, Path] = {}
    for mask in PhotoFolder(folder).files:
        name = PurePosixPath(mask.relative_to(folder).as_posix())
        if not photos.namesakes(name.stem):
            name = name.with_stem(_ENDING.sub("", name.stem) or name.stem)
        try:
            photo = photos.find(name)
            if masks.setdefault(photo, mask) != mask:
                raise InputError(f"{masks[photo]} and {mask} are both masks of {photo}")
            yield photo, _layer(mask, meanings)
        except InputError as error:
            faults.append(str(error))


def _layer(path: Path, meanings: Meanings | None) -> Layer:
    def draw(size: Size) -> Mask:
        return _tissue(path, meanings) if meanings else _wound(path, size)

    image = PhotoFile.read(path, str(path)).decode()
    size = Exif.of(image).turn.size(image.size)
    return Layer(size, draw, "upright" if states_its_turn(path) else None)


def _wound(path: Path, size: Size) -> Mask:
    return read_wound(path, size).astype(np.uint8)


def _tissue(path: Path, meanings: Meanings) -> Mask:
    image = open_mask(path)
    is_indexed = len(image.getbands()) == 1
    codes = np.asarray(image).astype(np.uint32) if is_indexed else _colours(image)
    present = np.unique(codes)
    if len(present) > _MOST_COLOURS:
        raise InputError(
            f"{path}: it has {len(present)} colours. Export it without smoothing or the photo."
        )
    palette = bytes(image.getpalette() or ()) if image.mode == "P" else b""
    names = [
        _index_names(code, palette) if is_indexed else _colour_names(code)
        for code in present.tolist()
    ]
    values = np.array([meanings.of(*own) for own in names], np.uint8)
    return values[np.searchsorted(present, codes)]


def _colours(image: Image.Image) -> np.ndarray:
    """0xRRGGBB."""
    red, green, blue = (colour.astype(np.uint32) for colour in visible_colours(image))
    return np.asarray(red << 16 | green << 8 | blue)


def _index_names(index: int, palette: bytes) -> list[str]:
    """Tools that shrink a palette renumber it, so 0 is only the background where it is black."""
    if not (colour := palette[3 * index : 3 * index + 3]):
        return [str(index)]
    return [f"#{colour.hex()}", *([str(index)] if index or not any(colour) else [])]


def _colour_names(colour: int) -> list[str]:
    """A grey may be a number that was saved as RGB."""
    grey = colour & 0xFF
    return [f"#{colour:06x}", *([str(grey)] if colour == grey * 0x010101 else [])]
