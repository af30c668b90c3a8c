"""The photo as the browser gets it: an overview, and sharper parts as the person zooms in.

Pictures travel inside the page's own connection, so no address serves a patient's photo.
"""

import base64
import io

from PIL import Image

from woundtrack.core.errors import InputError
from woundtrack.core.geometry import Box
from woundtrack.core.photo import Photo

LONGEST_SIDE = 1600


def picture(photo: Photo, box: Box) -> dict[str, object]:
    box = box.intersection(Box.covering(photo.size))
    if not box.area:
        raise InputError("That part lies outside the photo.")
    reduction = min(1, LONGEST_SIDE / max(box.size))
    size = box.size.scaled(reduction)
    jpeg = io.BytesIO()
    # Tissue is told by colour, so colour keeps its full resolution.
    Image.fromarray(photo.view(size, box)).save(jpeg, "JPEG", quality=88, subsampling=0)
    return {"box": box, "jpeg": base64.b64encode(jpeg.getvalue()).decode()}
