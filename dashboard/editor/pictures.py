"""The photo as the browser gets it: an overview, and sharper parts as the person zooms in.

Pictures travel inside the page's own connection, so no address serves a patient's photo.
"""

from woundtrack.core.errors import InputError
from woundtrack.core.geometry import Box
from woundtrack.core.photo import Photo
from woundtrack.dashboard.markup import picture_uri

LONGEST_SIDE = 1600


def picture(photo: Photo, box: Box) -> dict[str, object]:
    box = box.intersection(Box.covering(photo.size))
    if not box.area:
        raise InputError("That part lies outside the photo.")
    reduction = min(1, LONGEST_SIDE / max(box.size))
    size = box.size.scaled(reduction)
    return {"box": box, "jpeg": picture_uri(photo.view(size, box))}
