"""A photo's stored pixels, reduced by powers of two as they are asked for."""

from PIL import Image

from woundtrack.core.photo_file import PhotoFile

# Most of a JPEG decode costs the same at any size, so the first is large enough for most crops.
_FIRST_DECODE_SIDE = 1500


class Pyramid:
    """A level is always made the same way, so a view never depends on the views before it."""

    def __init__(self, image: Image.Image) -> None:
        self.size = image.size
        self._levels = {1: image}

    def level(self, factor: int) -> Image.Image:
        if factor not in self._levels:
            self._levels[factor] = self._make(factor)
        return self._levels[factor]

    def _make(self, factor: int) -> Image.Image:
        return self.level(factor // 2).reduce(2)


class JpegPyramid(Pyramid):
    """JPEG decodes straight to a half, a quarter or an eighth of its size, and sooner."""

    def __init__(self, file: PhotoFile, size: tuple[int, int]) -> None:
        self.size = size
        self._levels = {}
        self._file = file
        self._first = power_of_two_within(min(8, max(size) / _FIRST_DECODE_SIDE, min(size)))
        self.level(self._first)  # reads every block, so damage shows now

    def _make(self, factor: int) -> Image.Image:
        return super()._make(factor) if factor > self._first else self._file.decode(factor)


def power_of_two_within(limit: float) -> int:
    return 1 << max(0, int(limit).bit_length() - 1)
