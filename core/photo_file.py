"""A photo's file: which format it is, whether it is fit to decode, and what to say when not."""

import io
import os
import re
import struct
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypeAlias

from PIL import Image
from PIL.ExifTags import Base
from PIL.ImageFile import ImageFile
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile
from PIL.TiffImagePlugin import TiffImageFile
from PIL.WebPImagePlugin import WebPImageFile

from woundtrack.core.errors import InputError

PhotoSource: TypeAlias = str | os.PathLike[str] | bytes | BinaryIO

MAX_MEGABYTES = 100
MAX_MEGAPIXELS = 210

# Pillow's own limit is below what a 200-megapixel phone takes.
Image.MAX_IMAGE_PIXELS = MAX_MEGAPIXELS * 10**6
# It also warns of every broken EXIF entry, which nobody can act on.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.TiffImagePlugin")


def _open_heic(stream: io.BytesIO) -> ImageFile:
    from pillow_heif import HeifImageFile  # loads a video codec, which other photos do not need

    # Phones store a grid of tiles, and libheif leaves missing tiles blank without a word.
    data, end = stream.getvalue(), 0
    while end + 16 <= len(data):
        length, box, long_length = struct.unpack_from(">I4sQ", data, end)
        end += max(8, long_length if length == 1 else length or len(data) - end)
        if box == b"mdat" and end > len(data):
            raise EOFError("the picture data ends early")
    return HeifImageFile(stream)  # type: ignore[no-untyped-call]


def _open_tiff(stream: io.BytesIO) -> ImageFile:
    image = TiffImageFile(stream)
    # libtiff would find this too, but it prints a line of its own.
    starts = image.tag_v2.get(Base.StripOffsets, ())
    lengths = image.tag_v2.get(Base.StripByteCounts, ())
    if max(map(sum, zip(starts, lengths, strict=False)), default=0) > len(stream.getvalue()):
        raise EOFError("the picture data ends early")
    return image


class Format(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    signature: bytes
    open: Callable[[io.BytesIO], ImageFile]


# An MPO file starts with its main picture as a whole JPEG.
JPEG = Format("JPEG", (".jpg", ".jpeg", ".jpe", ".jfif", ".mpo"), rb"\xff\xd8\xff", JpegImageFile)
FORMATS = (
    JPEG,
    Format("HEIC", (".heic", ".heif", ".hif"), rb"....ftyp(he[iv][cxms]|m[is]f1)", _open_heic),
    Format("PNG", (".png",), rb"\x89PNG", PngImageFile),
    Format("WebP", (".webp",), rb"RIFF....WEBP", WebPImageFile),
    Format("TIFF", (".tif", ".tiff"), rb"II[*+]\x00|MM\x00[*+]", _open_tiff),
)
_SIGNATURE_LENGTH = 12


def _format_of(data: bytes) -> Format | None:
    return next((each for each in FORMATS if re.match(each.signature, data, re.DOTALL)), None)


def looks_like_photo(path: str | os.PathLike[str]) -> bool:
    """Whether a folder scan should take this file. A damaged photo counts, so it gets reported."""
    path = Path(path)
    if path.name.startswith("._") or path.is_dir():  # macOS leaves a ._NAME.jpg beside each copy
        return False
    if any(path.suffix.lower() in each.suffixes for each in FORMATS):
        return True
    try:
        return path.is_file() and _format_of(_read(path, _SIGNATURE_LENGTH)) is not None
    except OSError:
        return False


def _read(source: PhotoSource, limit: int) -> bytes:
    if isinstance(source, bytes):
        return source
    if isinstance(source, str | os.PathLike):
        with Path(source).open("rb") as stream:
            return stream.read(limit)
    if source.seekable():
        source.seek(0)  # an upload that was read before is left at its end
    return source.read(limit)


def _name_of(source: PhotoSource) -> str:
    path = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    return (Path(path).name or str(path)) if isinstance(path, str | os.PathLike) else "photo"


def refusal(name: str, cause: str) -> InputError:
    return InputError(" ".join(f"{name}: {cause}".splitlines()))


@dataclass(frozen=True, eq=False)
class PhotoFile:
    name: str
    format: Format
    data: bytes

    @classmethod
    def read(cls, source: PhotoSource, name: str | None = None) -> "PhotoFile":
        name = name or _name_of(source)
        if isinstance(source, str | os.PathLike) and Path(source).is_dir():
            raise refusal(name, "this is a folder, not a photo")
        limit = MAX_MEGABYTES * 10**6
        try:
            data = _read(source, limit + 1)
        except FileNotFoundError as error:
            raise refusal(name, "no such file") from error
        except OSError as error:
            raise refusal(name, f"the file cannot be read ({error.strerror or error})") from error
        if not data:
            raise refusal(name, "the file is empty")
        if len(data) > limit:
            raise refusal(name, f"the file is too large: over the limit of {MAX_MEGABYTES} MB")
        if not (found := _format_of(data)):
            raise refusal(name, "not a JPEG, HEIC, PNG, WebP or TIFF image")
        return cls(name, found, data)

    def header(self) -> ImageFile:
        """The image, not yet decoded."""
        with self._decoder_errors():
            image = self.format.open(io.BytesIO(self.data))
        if image.width * image.height > MAX_MEGAPIXELS * 10**6:
            raise refusal(
                self.name,
                f"the image is too large: {image.width} × {image.height} pixels is over the "
                f"limit of {MAX_MEGAPIXELS} megapixels",
            )
        # A raw file is a TIFF whose first picture is only a preview.
        if isinstance(image, TiffImageFile) and image.tag_v2.get(Base.NewSubfileType) == 1:
            raise refusal(self.name, "this is a camera's raw file: export it as JPEG or TIFF")
        return image

    def decode(self, jpeg_reduction: int = 1) -> ImageFile:
        image = self.header()
        with self._decoder_errors():
            if jpeg_reduction > 1:
                image.draft(None, (image.width // jpeg_reduction, image.height // jpeg_reduction))
            image.load()
        return image

    @contextmanager
    def _decoder_errors(self) -> Iterator[None]:
        try:
            yield
        except MemoryError:
            raise
        except Image.DecompressionBombError as error:
            cause = f"the image is too large: over the limit of {MAX_MEGAPIXELS} megapixels"
            raise refusal(self.name, cause) from error
        except Exception as error:  # the decoders share no exception type
            cause = f"the {self.format.name} file is cut off or damaged"
            raise refusal(self.name, cause) from error
