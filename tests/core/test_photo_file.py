import struct
import zlib

import numpy as np
import pillow_heif
import pytest
from PIL import Image
from PIL.ExifTags import Base

from tests.core.photo_files import BEST, encode, gap, picture, pixels, refused
from woundtrack.core.geometry import Box, Size
from woundtrack.core.photo import open_photo
from woundtrack.core.photo_file import looks_like_photo

pytestmark = pytest.mark.filterwarnings("error::PIL.Image.DecompressionBombWarning")


def png_chunk(name, data):
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


class TestRefusals:
    def test_paths(self, tmp_path):
        path = tmp_path / "heel.jpg"
        refused(path, "no such file")
        path.mkdir()
        refused(str(path), "folder")
        path.rmdir()
        path.touch()
        refused(path, "empty")
        with path.open("wb") as stream:
            stream.truncate(100_000_001)
        refused(path, "100 MB")

    @pytest.mark.parametrize("data", [b"Dear nurse", encode(picture(), "GIF")], ids=["text", "GIF"])
    def test_other_files(self, data):
        refused(data, "not a JPEG, HEIC, PNG, WebP or TIFF")

    @pytest.mark.filterwarnings("ignore::UserWarning")
    @pytest.mark.parametrize(
        ("kind", "options"),
        [
            *((kind, {}) for kind in BEST),
            ("JPEG", {"progressive": True}),
            ("WEBP", {"lossless": False}),
            ("TIFF", {"compression": "tiff_lzw"}),
        ],
    )
    def test_cut_off(self, kind, options, capfd):
        data = encode(picture(), kind, **options)
        for length in (20, len(data) // 2, len(data) * 9 // 10):
            refused(data[:length], "cut off")
        assert capfd.readouterr().err == ""

    def test_a_cut_off_heic_of_tiles_as_phones_save_it(self, monkeypatch):
        monkeypatch.setattr(pillow_heif.options, "GRID_TILE_SIZE", 64)
        data = encode(picture(200, 150), "HEIF")
        assert gap(pixels(data), picture(200, 150)) <= 1
        assert gap(pixels(data + b"a maker's own trailer"), picture(200, 150)) <= 1
        for length in (len(data) // 2, len(data) - 1):
            refused(data[:length], "cut off")

    def test_a_cut_off_tiff_whose_directory_comes_first(self, capfd):
        strip = zlib.compress(picture().tobytes())
        tags = {256: 99, 257: 67, 258: 8, 259: 8, 262: 2, 273: 110, 277: 3, 279: len(strip)}
        entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
        data = b"II*\0" + struct.pack("<IH", 8, len(tags)) + entries + bytes(4) + strip
        assert gap(pixels(data), picture()) == 0
        refused(data[:-100], "cut off")
        assert capfd.readouterr().err == ""

    def test_a_large_jpeg_that_is_cut_off_fails_on_opening(self):
        refused(encode(picture(3200, 200), "JPEG")[:-500], "cut off")

    @pytest.mark.parametrize("side", [14_500, 60_000])
    def test_too_many_pixels_is_told_from_the_header(self, side):
        header = png_chunk(b"IHDR", struct.pack(">IIB4x", side, side, 8))
        refused(b"\x89PNG\r\n\x1a\n" + header + png_chunk(b"IDAT", b""), "210 megapixels")

    def test_200_megapixels_is_fine(self):
        photo = open_photo(encode(Image.new("L", (16_320, 12_240), 90), "JPEG"))
        assert gap(photo.overview(400), np.full((300, 400, 3), 90)) == 0
        assert gap(photo.view(Size(8, 8), Box(0, 0, 8, 8)), 90) == 0

    def test_floating_point(self):
        refused(encode(Image.new("F", (8, 8)), "TIFF"), "8 or 16 bits")

    def test_a_raw_file_is_not_measured_by_its_preview(self):
        refused(encode(picture(), "TIFF", tiffinfo={Base.NewSubfileType: 1}), "raw file")


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("IMG_1.JPG", b"", True),
        ("IMG_1.HeIc", b"damaged", True),
        ("scan", encode(picture())[:50], True),
        ("upload.bin", b"\0\0\0\x18ftypheic", True),
        ("clip.mov", b"\0\0\0\x14ftypqt  ", False),
        ("._IMG_1.JPG", b"\0\5\x16\7", False),
        ("Thumbs.db", b"\xd0\xcf\x11\xe0", False),
        (".DS_Store", b"\0\0\0\1Bud1", False),
        ("notes.txt", b"II. Left heel", False),
    ],
)
def test_folder_scan(name, content, expected, tmp_path):
    (tmp_path / name).write_bytes(content)
    assert looks_like_photo(tmp_path / name) is expected
