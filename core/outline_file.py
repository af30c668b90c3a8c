"""A wound mask, however a person's drawing tool saved it."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from woundtrack.core.errors import InputError
from woundtrack.core.exif import Exif
from woundtrack.core.geometry import Size
from woundtrack.core.photo_file import PhotoFile, PhotoSource, refusal


def read_outline(source: PhotoSource, size: Size) -> NDArray[np.bool_]:
    """The mask for an upright photo of `size`. Non-zero is wound, and transparent is not."""
    file = PhotoFile.read(source)
    if sorted(claimed := file.header().size) != sorted(size):  # No turn could make it fit.
        raise _wrong_size(file, claimed, size)
    stored = file.decode()
    image = Exif.of(stored).turn.upright(stored)
    if image.size != size:
        raise _wrong_size(file, image.size, size)
    if _is_lossy(file, stored):  # compression leaves a halo of small values around the shape
        grey, alpha = np.asarray(image.convert("LA")).transpose(2, 0, 1)
        return np.asarray(grey > int(grey.max()) // 2 if alpha.all() else alpha > 0)
    if len(image.getbands()) == 1 and image.mode != "P":
        return np.asarray(image).astype(np.bool_)

    rgba = np.asarray(image.convert("RGBA"))
    visible = rgba[..., 3] > 0
    # Where colour draws no shape, it is black paint on a clear layer, or in the palette indices.
    readings = [((rgba[..., 0] | rgba[..., 1] | rgba[..., 2]) > 0) & visible, visible]
    if image.mode == "P":
        readings.append(np.asarray(image) > 0)
    return next((mask for mask in readings if mask.any() and not mask.all()), readings[0])


def _wrong_size(file: PhotoFile, found: tuple[int, int], size: Size) -> InputError:
    return refusal(
        file.name,
        f"the outline is {found[0]} × {found[1]} pixels, "
        f"but the upright photo is {size.width} × {size.height}",
    )


def _is_lossy(file: PhotoFile, image: Image.Image) -> bool:
    if file.format.name == "WebP":
        return b"VP8L" not in file.data
    return file.format.name in ("JPEG", "HEIC") or image.info.get("compression") == "jpeg"
