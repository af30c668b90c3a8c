"""A photo, upright and in sRGB, decoded no larger than each look at it needs."""

from datetime import datetime
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from woundtrack.core.colour_profile import profile_of, to_srgb
from woundtrack.core.exif import Exif
from woundtrack.core.geometry import Box, Pixels, Size
from woundtrack.core.photo_file import JPEG, PhotoFile, PhotoSource, looks_like_photo, refusal

__all__ = ["Photo", "PhotoSource", "looks_like_photo", "open_photo", "read_outline"]

_FIRST_DECODE_SIDE = 1500


class _Turn(NamedTuple):
    """What puts stored pixels upright, and the way back: mirror first, then swap the axes."""

    method: Image.Transpose | None
    mirror_x: bool = False
    mirror_y: bool = False
    swap: bool = False

    def upright(self, image: Image.Image) -> Image.Image:
        return image if self.method is None else image.transpose(self.method)

    def size(self, size: tuple[int, int]) -> Size:
        return Size(*size[::-1]) if self.swap else Size(*size)

    def stored_box(self, box: Box, upright: Size) -> Box:
        left, top, right, bottom = box
        if self.mirror_x:
            left, right = upright.width - right, upright.width - left
        if self.mirror_y:
            top, bottom = upright.height - bottom, upright.height - top
        return Box(top, left, bottom, right) if self.swap else Box(left, top, right, bottom)


_TURNS = {
    1: _Turn(None),
    2: _Turn(Image.Transpose.FLIP_LEFT_RIGHT, mirror_x=True),
    3: _Turn(Image.Transpose.ROTATE_180, mirror_x=True, mirror_y=True),
    4: _Turn(Image.Transpose.FLIP_TOP_BOTTOM, mirror_y=True),
    5: _Turn(Image.Transpose.TRANSPOSE, swap=True),
    6: _Turn(Image.Transpose.ROTATE_270, mirror_x=True, swap=True),
    7: _Turn(Image.Transpose.TRANSVERSE, mirror_x=True, mirror_y=True, swap=True),
    8: _Turn(Image.Transpose.ROTATE_90, mirror_y=True, swap=True),
}


class _Pyramid:
    """The stored pixels, reduced by powers of two as they are asked for.

    A level is always made the same way, so a view never depends on the views before it.
    """

    def __init__(self, image: Image.Image) -> None:
        self.size = image.size
        self._levels = {1: image}

    def level(self, factor: int) -> Image.Image:
        if factor not in self._levels:
            self._levels[factor] = self._make(factor)
        return self._levels[factor]

    def _make(self, factor: int) -> Image.Image:
        return self.level(factor // 2).reduce(2)


class _JpegPyramid(_Pyramid):
    """JPEG decodes straight to a half, a quarter or an eighth of its size, and sooner."""

    def __init__(self, file: PhotoFile, size: tuple[int, int]) -> None:
        self.size = size
        self._levels = {}
        self._file = file
        self._first = _power_of_two_within(min(8, max(size) / _FIRST_DECODE_SIDE, min(size)))
        self.level(self._first)  # reads every block, so damage shows now

    def _make(self, factor: int) -> Image.Image:
        if factor > self._first:
            return super()._make(factor)
        with self._file.opened() as image:
            image.draft(None, (image.width // factor, image.height // factor))
            image.load()
        return image


def _power_of_two_within(limit: float) -> int:
    return 1 << max(0, int(limit).bit_length() - 1)


class Photo:
    """Made by `open_photo` or `from_pixels`. Sizes and boxes are those of the upright photo."""

    def __init__(
        self,
        name: str,
        pyramid: _Pyramid,
        turn: _Turn = _TURNS[1],
        profile: bytes | None = None,
        focal_px: float | None = None,
        taken_at: datetime | None = None,
    ) -> None:
        self.name = name
        self.size = turn.size(pyramid.size)
        self.focal_px = focal_px
        self.taken_at = taken_at
        self._pyramid = pyramid
        self._turn = turn
        self._profile = profile

    @classmethod
    def from_pixels(
        cls, pixels: Pixels, name: str = "photo", focal_px: float | None = None
    ) -> "Photo":
        return cls(name, _Pyramid(Image.fromarray(pixels)), focal_px=focal_px)

    def view(self, size: Size, box: Box | None = None) -> Pixels:
        """`box`, or the whole photo, resampled to exactly `size`, as a new array."""
        whole = Box.covering(self.size)
        box = box or whole
        if not box.area or box.intersection(whole) != box:
            raise ValueError(f"{box} is not a part of a photo of {self.size}")
        factor = _power_of_two_within(min(np.divide(box.size, size)))
        left, top, right, bottom = (x / factor for x in self._turn.stored_box(box, self.size))
        image = self._pyramid.level(factor).resize(
            self._turn.size(size), Image.Resampling.BICUBIC, (left, top, right, bottom)
        )
        return np.array(to_srgb(self._turn.upright(image), self._profile))

    def overview(self, longest_side: int) -> Pixels:
        """The whole photo, never enlarged."""
        scale = min(1, longest_side / max(self.size))
        return self.view(Size(*(max(1, round(side * scale)) for side in self.size)))


def open_photo(source: PhotoSource, name: str | None = None) -> Photo:
    """Raises InputError for a file that cannot be used, so that no later view will."""
    file = PhotoFile.read(source, name)
    with file.opened() as image:
        if image.mode in ("I", "F"):
            raise refusal(file.name, "only photos with unsigned 8 or 16 bits a channel can be read")
        exif = Exif.of(image)
        pyramid: _Pyramid
        if file.format is JPEG:
            pyramid, turn = _JpegPyramid(file, image.size), _TURNS[exif.orientation]
        else:
            pyramid, turn = _Pyramid(_opaque_8_bit(_decoded_upright(image))), _TURNS[1]
    focal_px = exif.focal_px(Size(*pyramid.size))
    return Photo(file.name, pyramid, turn, profile_of(image, exif), focal_px, exif.taken_at)


def _decoded_upright(image: Image.Image) -> Image.Image:
    image.load()
    # Read after decoding: the TIFF and HEIC decoders turn the picture and clear the tag.
    return _TURNS[Exif.of(image).orientation].upright(image)


def _opaque_8_bit(image: Image.Image) -> Image.Image:
    """As grey, RGB or CMYK, whichever the file's colour profile describes."""
    if image.mode.startswith("I;16"):
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    mode = {"1": "L", "L": "L", "LA": "L", "CMYK": "CMYK"}.get(image.mode, "RGB")
    if image.has_transparency_data:
        backdrop, layer = Image.new(mode, image.size, "white"), image.convert(mode + "A")
        backdrop.paste(layer, mask=layer)
        return backdrop
    return image if image.mode == mode else image.convert(mode)


def read_outline(source: PhotoSource, size: Size) -> NDArray[np.bool_]:
    """A wound mask for an upright photo of `size`. Non-zero is wound, and transparent is not."""
    file = PhotoFile.read(source)
    with file.opened() as stored:
        image = _decoded_upright(stored)
    if image.size != size:
        raise refusal(
            file.name,
            f"the outline is {image.width} × {image.height} pixels, "
            f"but the upright photo is {size.width} × {size.height}",
        )
    if file.format is JPEG:  # compression leaves a halo of small values around the shape
        grey = np.asarray(image.convert("L"))
        return np.greater(grey, grey.max() // 2)
    if len(image.getbands()) == 1 and image.mode != "P":
        return np.not_equal(image, 0)

    rgba = np.asarray(image.convert("RGBA"))
    visible = rgba[..., 3] > 0
    # Where colour draws no shape, it is black paint on a clear layer, or in the palette indices.
    readings = [((rgba[..., 0] | rgba[..., 1] | rgba[..., 2]) > 0) & visible, visible]
    if image.mode == "P":
        readings.append(np.not_equal(image, 0))
    return next((mask for mask in readings if mask.any() and not mask.all()), readings[0])
