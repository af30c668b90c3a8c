"""A wound mask, however a person's drawing tool saved it."""

import numpy as np
from numpy.typing import NDArray

from woundtrack.core.exif import Exif
from woundtrack.core.geometry import Size
from woundtrack.core.photo_file import JPEG, PhotoFile, PhotoSource, refusal


def read_outline(source: PhotoSource, size: Size) -> NDArray[np.bool_]:
    """The mask for an upright photo of `size`. Non-zero is wound, and transparent is not."""
    file = PhotoFile.read(source)
    stored = file.decode()
    image = Exif.of(stored).turn.upright(stored)
    if image.size != size:
        raise refusal(
            file.name,
            f"the outline is {image.width} × {image.height} pixels, "
            f"but the upright photo is {size.width} × {size.height}",
        )
    if file.format is JPEG:  # compression leaves a halo of small values around the shape
        grey = np.asarray(image.convert("L"))
        return grey > int(grey.max()) // 2
    if len(image.getbands()) == 1 and image.mode != "P":
        return np.asarray(image).astype(np.bool_)

    rgba = np.asarray(image.convert("RGBA"))
    visible = rgba[..., 3] > 0
    # Where colour draws no shape, it is black paint on a clear layer, or in the palette indices.
    readings = [((rgba[..., 0] | rgba[..., 1] | rgba[..., 2]) > 0) & visible, visible]
    if image.mode == "P":
        readings.append(np.asarray(image) > 0)
    return next((mask for mask in readings if mask.any() and not mask.all()), readings[0])
