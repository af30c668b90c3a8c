"""The eight ways that EXIF says a picture is turned or mirrored."""

from typing import NamedTuple

from PIL import Image

from woundtrack.core.geometry import Box, Size


class Turn(NamedTuple):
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


UPRIGHT = Turn(None)
TURNS: dict[float, Turn] = {
    2: Turn(Image.Transpose.FLIP_LEFT_RIGHT, mirror_x=True),
    3: Turn(Image.Transpose.ROTATE_180, mirror_x=True, mirror_y=True),
    4: Turn(Image.Transpose.FLIP_TOP_BOTTOM, mirror_y=True),
    5: Turn(Image.Transpose.TRANSPOSE, swap=True),
    6: Turn(Image.Transpose.ROTATE_270, mirror_x=True, swap=True),
    7: Turn(Image.Transpose.TRANSVERSE, mirror_x=True, mirror_y=True, swap=True),
    8: Turn(Image.Transpose.ROTATE_90, mirror_y=True, swap=True),
}
