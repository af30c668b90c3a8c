"""What the camera noted about a photo. Anything broken or implausible counts as absent."""

import math
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from numbers import Real

from PIL import Image
from PIL.ExifTags import IFD, Base

from woundtrack.core.geometry import Size
from woundtrack.core.orientation import TURNS, UPRIGHT, Turn

_FILM_DIAGONAL_MM = math.hypot(36, 24)
_PLAUSIBLE_FILM_FOCAL_MM = (10, 400)
_MM_PER_RESOLUTION_UNIT: dict[object, float] = {2: 25.4, 3: 10, 4: 1, 5: 0.001}
_SHAPE_TOLERANCE = 0.02


@dataclass(frozen=True)
class Exif:
    tags: dict[int, object]

    @classmethod
    def of(cls, image: Image.Image) -> "Exif":
        tags: dict[int, object] = {}
        # Broken EXIF fails in many ways, and none is a reason to refuse the picture.
        with suppress(Exception):
            exif = image.getexif()
            tags.update({tag: exif.get(tag) for tag in (Base.Orientation, Base.Make)})
            tags.update(exif.get_ifd(IFD.Exif))
            tags[Base.InteropIndex] = exif.get_ifd(IFD.Interop).get(Base.InteropIndex)
        return cls(tags)

    @property
    def turn(self) -> Turn:
        return TURNS.get(self._number(Base.Orientation), UPRIGHT)

    @property
    def says_adobe_rgb(self) -> bool:
        """Cameras set to Adobe RGB note it here and embed no profile."""
        return self._text(Base.InteropIndex) == "R03" and self._number(Base.ColorSpace) != 1

    @property
    def taken_at(self) -> datetime | None:
        time, offset = self._text(Base.DateTimeOriginal), self._text(Base.OffsetTimeOriginal)
        with suppress(ValueError):
            return datetime.strptime(f"{time} {offset}", "%Y:%m:%d %H:%M:%S %z")
        with suppress(ValueError):
            return datetime.strptime(time, "%Y:%m:%d %H:%M:%S")
        return None

    def focal_px(self, size: Size) -> float | None:
        """The focal length in pixels of a photo that is now `size`, however it is turned."""
        width, height = self._number(Base.ExifImageWidth), self._number(Base.ExifImageHeight)
        as_taken = (width, height) if width and height else size
        diagonal = _sensor_diagonal_px(size)
        # A crop hides both how much of the sensor is left and where its centre was.
        if not diagonal or not _same_shape(max(as_taken) / min(as_taken), max(size) / min(size)):
            return None
        # iPhones count digital zoom in the focal length. Other makers may or may not.
        if self._number(Base.DigitalZoomRatio) > 1.02 and self._text(Base.Make) != "Apple":
            return None

        px_per_film_mm = diagonal / _FILM_DIAGONAL_MM
        from_film = self._number(Base.FocalLengthIn35mmFilm) * px_per_film_mm
        from_sensor = self._number(Base.FocalLength) * self._px_per_mm() * max(size) / max(as_taken)
        low, high = (mm * px_per_film_mm for mm in _PLAUSIBLE_FILM_FOCAL_MM)
        return next((focal for focal in (from_film, from_sensor) if low <= focal <= high), None)

    def _px_per_mm(self) -> float:
        unit = self._number(Base.FocalPlaneResolutionUnit) or 2
        unit_mm = _MM_PER_RESOLUTION_UNIT.get(unit, math.inf)
        return self._number(Base.FocalPlaneXResolution) / unit_mm

    def _number(self, tag: int) -> float:
        """Positive, or 0, which is also how EXIF says unknown."""
        value = self.tags.get(tag)
        return float(value) if isinstance(value, Real) and 0 < float(value) < math.inf else 0.0

    def _text(self, tag: int) -> str:
        value = self.tags.get(tag)
        return value.strip("\0 ") if isinstance(value, str) else ""


def _same_shape(aspect: float, other: float) -> bool:
    return math.isclose(aspect, other, rel_tol=_SHAPE_TOLERANCE)


def _sensor_diagonal_px(size: Size) -> float | None:
    """None for a shape that only cropping gives."""
    aspect = max(size) / min(size)
    if _same_shape(aspect, 4 / 3) or _same_shape(aspect, 3 / 2):
        return math.hypot(*size)
    # From 16:9 to a full phone screen, the camera trims the short side of its 4:3 sensor.
    if 1.75 <= aspect <= 2.35:
        return max(size) * 5 / 4
    return None
