"""A filed photo at the size that a page shows, bare or under a revision's outline."""

from io import BytesIO

import numpy as np
from PIL import Image

from woundtrack.core.overlay import draw_overlay
from woundtrack.dashboard.session import actor, clinic, once_a_view, palette
from woundtrack.records.photo_views import FiledPhoto
from woundtrack.records.photos import read_photo
from woundtrack.records.revisions import load_correction

_SHOWN_SIDE = 1000


def picture_of(photo: FiledPhoto, revision: int | None = None) -> bytes:
    return once_a_view(f"picture/{photo.id}/{revision}", lambda: _draw(photo, revision))


def _draw(photo: FiledPhoto, revision: int | None) -> bytes:
    image: Image.Image = Image.open(BytesIO(read_photo(clinic(), actor(), photo.id)))
    image.thumbnail((_SHOWN_SIDE, _SHOWN_SIDE), Image.Resampling.BILINEAR)
    if revision is not None:
        shown = load_correction(clinic(), actor(), photo.id, revision)
        pixels = draw_overlay(np.asarray(image), shown.labels, palette(), scale=shown.scale)
        image = Image.fromarray(pixels)
    content = BytesIO()
    image.save(content, "JPEG", quality=85)
    return content.getvalue()
