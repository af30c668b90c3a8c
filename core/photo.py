"""A photo, upright and in sRGB, decoded no larger than each look at it needs."""

from datetime import datetime

import numpy as np
from PIL import Image

from woundtrack.core.colour_profile import profile_of, to_srgb
from woundtrack.core.exif import Exif
from woundtrack.core.geometry import Box, Pixels, Size
from woundtrack.core.orientation import UPRIGHT, Turn
from woundtrack.core.photo_file import JPEG, PhotoFile, PhotoSource, refusal
from woundtrack.core.pyramid import JpegPyramid, Pyramid, power_of_two_within

# A level of 1008 pixels may serve a view of 1024: the next one up costs over twice the time.
_LEVEL_STRETCH = 1.05


class Photo:
    """Made by `open_photo` or `from_pixels`. Sizes and boxes are those of the upright photo."""

    def __init__(
        self,
        name: str,
        pyramid: Pyramid,
        turn: Turn = UPRIGHT,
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
        return cls(name, Pyramid(Image.fromarray(pixels)), focal_px=focal_px)

    def view(self, size: Size, box: Box | None = None, stretch: float = _LEVEL_STRETCH) -> Pixels:
        """`box`, or the whole photo, resampled to exactly `size`, as a new array.

        A reduced copy serves if it needs enlarging by no more than `stretch`.
        """
        whole = Box.covering(self.size)
        box = box or whole
        if not box.area or box.intersection(whole) != box:
            raise ValueError(f"{box} is not a part of a photo of {self.size}")
        factor = power_of_two_within(min(np.divide(box.size, size)) * stretch)
        left, top, right, bottom = (x / factor for x in self._turn.stored_box(box, self.size))
        image = self._pyramid.level(factor)
        if (box, size) != (whole, self.size):  # Pillow would copy the whole photo.
            image = image.resize(
                self._turn.size(size), Image.Resampling.BICUBIC, (left, top, right, bottom)
            )
        return np.array(to_srgb(self._turn.upright(image), self._profile))

    def overview(self, longest_side: int) -> Pixels:
        """The whole photo, never enlarged."""
        scale = min(1, longest_side / max(self.size))
        return self.view(self.size.scaled(scale))


def open_photo(source: PhotoSource, name: str | None = None) -> Photo:
    """Raises InputError for a file that cannot be used, so that no later view will."""
    file = PhotoFile.read(source, name)
    pyramid: Pyramid
    if file.format is JPEG:
        image = file.header()
        exif = Exif.of(image)
        pyramid, turn = JpegPyramid(file, image.size), exif.turn
    else:
        image = file.decode()
        if image.mode in ("I", "F"):
            raise refusal(file.name, "only photos with unsigned 8 or 16 bits a channel can be read")
        exif = Exif.of(image)  # after decoding: TIFF and HEIC turn themselves and clear the tag
        pyramid, turn = Pyramid(_opaque_8_bit(exif.turn.upright(image))), UPRIGHT
    focal_px = exif.focal_px(Size(*pyramid.size))
    return Photo(file.name, pyramid, turn, profile_of(image, exif), focal_px, exif.taken_at)


def _opaque_8_bit(image: Image.Image) -> Image.Image:
    """As grey, RGB or CMYK, whichever the file's colour profile describes."""
    if image.mode.startswith("I;16"):
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    mode = {"1": "L", "L": "L", "LA": "L", "CMYK": "CMYK"}.get(image.mode, "RGB")
    if image.has_transparency_data:
        layer = image if image.mode == mode + "A" else image.convert(mode + "A")
        backdrop = Image.new(mode, image.size, "white")
        backdrop.paste(layer, mask=layer)
        return backdrop
    return image if image.mode == mode else image.convert(mode)
