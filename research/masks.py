"""Masks as files. A data set's masks are those of the upright photo."""

from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PIL.ExifTags import Base

from woundtrack.core.errors import InputError
from woundtrack.core.exif import Exif
from woundtrack.core.geometry import Size
from woundtrack.core.labels import Tissue
from woundtrack.core.orientation import UPRIGHT, Turn
from woundtrack.core.photo_file import JPEG, PhotoFile

Mask = NDArray[np.uint8]

SOME_TISSUE = 254
"""Wound, of a tissue that nobody has named."""
UNKNOWN = 255
"""Not known to be wound or not. Losses and scores leave it out."""

_MOST_NAMED = 8


def wound_of(labels: Mask) -> NDArray[np.bool_]:
    return np.asarray((labels > 0) & (labels != UNKNOWN))


def open_mask(path: Path) -> Image.Image:
    """Upright, with every value as it was drawn."""
    file = PhotoFile.read(path, str(path))
    if file.format is JPEG:
        raise InputError(f"{path}: JPEG blurs a mask's labels. Export it again as PNG.")
    stored = file.decode()
    image = Exif.of(stored).turn.upright(stored)
    return image.convert("RGBA") if _holds_packed_greys(image) else image


def visible_colours(image: Image.Image) -> list[Mask]:
    """Red, green and blue. What is transparent is black."""
    *colours, alpha = map(np.asarray, image.convert("RGBA").split())
    return [colour * (alpha > 0) for colour in colours]


def read_tissue(path: Path, size: Size) -> Mask:
    image = open_mask(path)
    if image.size != size:
        raise InputError(
            f"{path}: the mask is {image.width} × {image.height} pixels, "
            f"but the upright photo is {size.width} × {size.height}"
        )
    if len(image.getbands()) == 1:
        values = np.asarray(image)
    else:
        red, green, blue = visible_colours(image)
        if (red != green).any() or (red != blue).any():
            raise InputError(f"{path}: the mask is in colour. Convert it with `dataset import`.")
        values = red
    stray = (values > max(Tissue)) & (values != SOME_TISSUE) & (values != UNKNOWN)
    if unknown := np.unique(values[stray]).tolist():
        raise InputError(f"{path}: unknown label {some_of([str(value) for value in unknown])}")
    return values.astype(np.uint8)


def write_mask(path: Path, mask: Mask) -> None:
    """It states that it is upright, which settles what `may_be_turned` doubts."""
    exif = Image.Exif()
    exif[Base.Orientation] = 1
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(mask).save(path, "PNG", exif=exif, compress_level=3)


def resized(mask: Mask, size: tuple[int, int]) -> Mask:
    return np.asarray(cv2.resize(mask, size, interpolation=cv2.INTER_NEAREST_EXACT), np.uint8)


def turn_of(photo: Path) -> Turn:
    return _exif(photo).turn


def hides_its_turn(turn: Turn, size: Size) -> bool:
    """Whether a mask drawn by a tool that ignores EXIF has the right size all the same."""
    return turn != UPRIGHT and turn.size(size) == size


def states_its_turn(mask: Path) -> bool:
    return bool(_exif(mask).tags.get(Base.Orientation))


def may_be_turned(mask: Path, photo: Path, size: Size) -> bool:
    return hides_its_turn(turn_of(photo), size) and not states_its_turn(mask)


def some_of(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def _holds_packed_greys(image: Image.Image) -> bool:
    """Optimisers store a few greys as bits or as a palette, whose indices are not the labels."""
    if image.mode != "P":
        return image.mode == "1"
    palette = np.reshape(image.getpalette() or [], (-1, 3))
    used = np.flatnonzero(image.histogram())
    are_distinct = used.max() < len(palette) and len(set(palette[used, 0])) == len(used)
    return bool(are_distinct and (palette == palette[:, :1]).all())


def _exif(path: Path) -> Exif:
    return Exif.of(PhotoFile.read(path, str(path)).header())
