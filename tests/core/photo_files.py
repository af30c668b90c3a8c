"""Small photos as files, for the tests that read them."""

import io

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image
from PIL.ExifTags import IFD, Base

from woundtrack.core.errors import InputError
from woundtrack.core.photo import open_photo

pillow_heif.register_heif_opener()

BEST = {
    "JPEG": {"quality": 98, "subsampling": 0},
    "HEIF": {"quality": -1, "chroma": 444, "enc_params": {"preset": "ultrafast"}},
    "PNG": {"compress_level": 1},
    "WEBP": {"lossless": True, "method": 0},
    "TIFF": {},
}
LOSSLESS = ("PNG", "WEBP", "TIFF")


def picture(width=99, height=67):
    """Smooth, colourful and without symmetry."""
    knots = np.random.default_rng(0).integers(30, 226, (4, 5, 3), dtype=np.uint8)
    return cv2.resize(knots, (width, height))


def encode(image, kind="PNG", **options):
    stream = io.BytesIO()
    image = Image.fromarray(image) if isinstance(image, np.ndarray) else image
    image.save(stream, kind, **BEST.get(kind, {}) | options)
    return stream.getvalue()


def exif(orientation=1, make="", **tags):
    block = Image.Exif()
    block.update({Base.Orientation: orientation, Base.Make: make})
    block[IFD.Exif] = {Base[name]: value for name, value in tags.items()}
    return block.tobytes()


def pixels(data):
    photo = open_photo(data)
    return photo.view(photo.size)


def gap(actual, expected):
    return np.abs(actual.astype(int) - expected).max()


def flat(colour):
    return np.full((64, 64, 3), colour, np.uint8)


def refused(source, cause):
    with pytest.raises(InputError, match=rf"\Aheel\.jpg: .*{cause}.*\Z"):
        open_photo(source, "heel.jpg" if isinstance(source, bytes) else None)
