import io
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta, timezone

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageCms, ImageOps
from PIL.ExifTags import IFD, Base

from tests.core.photo_files import BEST, LOSSLESS, encode, exif, flat, gap, picture, pixels
from woundtrack.core.geometry import Box, Size
from woundtrack.core.photo import Photo, open_photo

pytestmark = pytest.mark.filterwarnings("error::PIL.Image.DecompressionBombWarning")


class TestFormats:
    @pytest.mark.parametrize("kind", BEST)
    def test_the_bytes_decide_not_the_name(self, kind, tmp_path):
        path = tmp_path / "IMG_0001.jpg"
        path.write_bytes(encode(picture(), kind))
        photo = open_photo(path)
        assert (photo.name, photo.size) == ("IMG_0001.jpg", (99, 67))
        assert gap(photo.view(photo.size), picture()) <= (0 if kind in LOSSLESS else 4)

    def test_progressive_jpeg(self):
        assert gap(pixels(encode(picture(), "JPEG", progressive=True)), picture()) <= 4

    @pytest.mark.parametrize("kind", ["MPO", "TIFF"])
    def test_the_first_of_several_pictures_is_the_photo(self, kind):
        more = {"save_all": True, "append_images": [Image.new("RGB", (30, 20))]}
        data = encode(
            picture(), kind, exif=exif(6), **more, **BEST["JPEG"] if kind == "MPO" else {}
        )
        assert gap(pixels(data), np.rot90(picture(), -1)) <= 4

    @pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
    def test_cmyk_without_a_profile(self, kind):
        assert gap(pixels(encode(Image.fromarray(picture()).convert("CMYK"), kind)), picture()) <= 4

    @pytest.mark.parametrize("suffix", [".png", ".tif"])
    @pytest.mark.parametrize("channels", [[1], [0, 1, 2]])
    def test_16_bits(self, suffix, channels):
        expected = picture()[..., channels]
        data = cv2.imencode(suffix, expected[..., ::-1].astype(np.uint16) * 257)[1].tobytes()
        assert gap(pixels(data), expected) == 0

    def test_10_bit_heic(self):
        stream = io.BytesIO()
        deep = (picture().astype(np.uint16) * 257).tobytes()
        pillow_heif.from_bytes("RGB;16", (99, 67), deep).save(stream, **BEST["HEIF"])
        assert pillow_heif.open_heif(stream).info["bit_depth"] == 10
        assert gap(pixels(stream), picture()) <= 2

    @pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGBA"])
    def test_other_modes(self, mode):
        image = Image.fromarray(picture()).convert(mode)
        assert gap(pixels(encode(image)), np.asarray(image.convert("RGB"))) == 0

    @pytest.mark.parametrize("kind", [*LOSSLESS, "HEIF"])
    def test_alpha_lies_on_white(self, kind):
        layer = np.dstack([flat((200, 40, 0)), np.zeros((64, 64), np.uint8)])
        layer[0, :, 3], layer[1, :, 3] = 255, 128
        expected = [(200, 40, 0), (227, 147, 127), (255, 255, 255)]
        assert gap(pixels(encode(layer, kind))[:3, 0], expected) <= 1

    def test_a_transparent_palette_entry_is_white(self):
        assert (pixels(encode(Image.new("P", (4, 4)), transparency=0)) == 255).all()

    def test_an_upload_can_be_opened_twice(self):
        upload = io.BytesIO(encode(picture()))
        upload.name = "heel.png"
        assert [open_photo(upload).name, open_photo(upload, "left").name] == ["heel.png", "left"]

    def test_a_jpeg_does_not_load_the_heic_codec(self):
        script = (
            "import sys; from woundtrack.core.photo import open_photo;"
            "open_photo(sys.stdin.buffer); sys.exit('pillow_heif' in sys.modules)"
        )
        subprocess.run([sys.executable, "-c", script], input=encode(picture(), "JPEG"), check=True)


class TestViews:
    @pytest.mark.parametrize("kind", BEST)
    @pytest.mark.parametrize("orientation", range(1, 9))
    def test_every_rotation_gives_the_same_picture(self, kind, orientation):
        stored = Image.fromarray(picture())
        stored.getexif()[Base.Orientation] = orientation
        upright = Photo.from_pixels(np.asarray(ImageOps.exif_transpose(stored)))
        photo = open_photo(encode(picture(), kind, exif=exif(orientation)))
        assert photo.size == upright.size
        for look in [(upright.size,), (Size(20, 13), Box(3, 10, 60, 51))]:
            assert gap(photo.view(*look), upright.view(*look)) <= (0 if kind in LOSSLESS else 4)

    @pytest.mark.parametrize("orientation", [1, 6, 7])
    def test_a_spot_stays_in_place_at_every_scale(self, orientation):
        width, height, x, y = 3003, 501, 1700.3, 240.8
        across = np.exp(-(((np.arange(width) + 0.5 - x) / 40) ** 2))
        down = np.exp(-(((np.arange(height) + 0.5 - y) / 40) ** 2))
        spot = np.rint(250 * np.outer(down, across)).astype(np.uint8)
        photo = open_photo(encode(spot, "JPEG", exif=exif(orientation)))
        centre = np.array({1: (x, y), 6: (height - y, x), 7: (height - y, width - x)}[orientation])
        box = Box.around(np.array([centre - (151, 170), centre + np.array([190, 161])]))
        for size in [Size(700, 500), box.size, Size(150, 161), Size(77, 60), Size(37, 31)]:
            moments = cv2.moments(photo.view(size, box)[..., 0])
            seen = np.array([moments["m10"], moments["m01"]]) / moments["m00"] + 0.5
            assert seen * box.size / size + box[:2] == pytest.approx(centre, abs=0.1)

    def test_a_large_jpeg_matches_its_full_decode_whatever_was_viewed_before(self):
        noise = np.random.default_rng(0).integers(0, 24, (403, 3001, 1), dtype=np.uint8)
        data = encode(picture(3001, 403) + noise, "JPEG", quality=90, subsampling=2)
        decoded = np.asarray(Image.open(io.BytesIO(data)))
        photo, box = open_photo(data), Box(2800, 301, 3001, 403)
        before = photo.overview(1000)
        assert gap(before, Photo.from_pixels(decoded).overview(1000)) <= 4
        assert gap(photo.view(box.size, box), decoded[box.slices()]) == 0
        assert gap(photo.overview(1000), before) == 0

    @pytest.mark.parametrize("side", [170, 100, 37])
    def test_shrinking_does_not_alias(self, side):
        stripes = np.zeros((300, 300, 3), np.uint8)
        stripes[:, ::2] = 255
        assert gap(Photo.from_pixels(stripes).overview(side)[:, 2:-2], 128) <= 6

    def test_an_overview_keeps_the_shape_and_never_enlarges(self):
        photo = Photo.from_pixels(picture(120, 80))
        assert photo.overview(60).shape == (40, 60, 3)
        assert gap(photo.overview(1000), picture(120, 80)) == 0
        assert Photo.from_pixels(picture(500, 1)).overview(50).shape == (1, 50, 3)

    def test_drawing_on_a_view_leaves_the_photo_alone(self):
        photo = Photo.from_pixels(picture())
        photo.view(photo.size)[:] = 0
        assert gap(photo.view(photo.size), picture()) == 0

    @pytest.mark.parametrize("box", [Box(-1, 0, 9, 9), Box(0, 0, 100, 9), Box(5, 5, 5, 9)])
    def test_a_box_must_be_part_of_the_photo(self, box):
        with pytest.raises(ValueError, match="not a part"):
            Photo.from_pixels(picture()).view(Size(8, 8), box)

    def test_threads(self):
        files = [encode(picture(), kind, icc_profile=P3_PROFILE) for kind in BEST] * 4
        with ThreadPoolExecutor(4) as pool:
            for data, result in zip(files, pool.map(pixels, files), strict=True):
                assert gap(result, pixels(data)) == 0


def icc(kind_and_spaces, tags):
    table, body, start = b"", b"", 132 + 12 * len(tags)
    for signature, data in tags.items():
        table += struct.pack(">4sII", signature, start + len(body), len(data))
        body += data
    size = start + len(body)
    header = struct.pack(">I4xI12s12x4s88xI", size, 2 << 24, kind_and_spaces, b"acsp", len(tags))
    return header + table + body


def fixed(*values):
    return b"".join(struct.pack(">i", round(value * 65536)) for value in values)


P3_CURVE = b"para\0\0\0\0\0\3\0\0" + fixed(2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)
P3_PROFILE = icc(
    b"mntrRGB XYZ ",
    {
        b"rXYZ": b"XYZ \0\0\0\0" + fixed(0.51512, 0.24120, -0.00105),
        b"gXYZ": b"XYZ \0\0\0\0" + fixed(0.29198, 0.69225, 0.04189),
        b"bXYZ": b"XYZ \0\0\0\0" + fixed(0.15710, 0.06657, 0.78407),
    }
    | dict.fromkeys([b"rTRC", b"gTRC", b"bTRC"], P3_CURVE),
)
P3_RED, SRGB_RED = (180, 60, 50), (195, 47, 42)


class TestColour:
    @pytest.mark.parametrize("kind", BEST)
    def test_display_p3_profile(self, kind):
        assert gap(pixels(encode(flat(P3_RED), kind, icc_profile=P3_PROFILE)), SRGB_RED) <= 2

    @pytest.mark.parametrize(
        ("primaries", "transfer", "stored", "expected"),
        [
            (12, 13, P3_RED, SRGB_RED),
            (1, 13, P3_RED, P3_RED),
            (2, 2, P3_RED, P3_RED),
            (9, 16, 97, 100),  # PQ: 26 of 203 cd/m²
            (9, 18, 97, 118),  # HLG: an 18% grey card
        ],
    )
    def test_heic_that_only_names_its_colour_space(self, primaries, transfer, stored, expected):
        data = encode(
            flat(stored), "HEIF", color_primaries=primaries, transfer_characteristics=transfer
        )
        assert gap(pixels(data), expected) <= 2

    def test_adobe_rgb_named_only_in_exif(self):
        block = Image.Exif()
        block[IFD.Exif] = {Base.ColorSpace: 0xFFFF, IFD.Interop: {Base.InteropIndex: "R03"}}
        assert gap(pixels(encode(flat(P3_RED), "JPEG", exif=block.tobytes())), (208, 57, 45)) <= 2

    def test_grey_profile(self):
        linear = icc(b"mntrGRAYXYZ ", {b"kTRC": b"curv" + bytes(8)})
        assert gap(pixels(encode(Image.new("L", (8, 8), 128), icc_profile=linear)), 188) <= 1

    @pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
    def test_cmyk_profile(self, kind):
        # A press on which cyan ink alone darkens the paper, to neutral black.
        ramp, corners = bytes(range(256)), b"\xff\x80\x80" * 8 + b"\x00\x80\x80" * 8
        table = b"mft1\0\0\0\0\4\3\2\0" + fixed(*np.eye(3).flat) + ramp * 4 + corners + ramp * 3
        press = icc(b"prtrCMYKLab ", {b"A2B0": table})
        data = encode(Image.new("CMYK", (16, 16), (128, 0, 0, 0)), kind, icc_profile=press)
        assert gap(pixels(data), 118) <= 2

    @pytest.mark.parametrize(
        "profile",
        [
            ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes(),
            icc(b"mntrGRAYXYZ ", {}),
            P3_PROFILE[:200],
            b"nonsense",
        ],
        ids=["sRGB", "for other channels", "cut off", "nonsense"],
    )
    def test_profiles_that_change_nothing(self, profile):
        assert gap(pixels(encode(picture(), icc_profile=profile)), picture()) == 0


FILM = {"FocalLengthIn35mmFilm": 26}
SENSOR = {"FocalLength": 5.0, "FocalPlaneXResolution": 600.0, "FocalPlaneResolutionUnit": 3}
AS_TAKEN = {"ExifImageWidth": 4000, "ExifImageHeight": 3000}


class TestExif:
    @pytest.mark.parametrize(
        ("size", "tags", "expected"),
        [
            ((400, 300), FILM, 300.5),
            ((300, 400), FILM | AS_TAKEN, 300.5),
            ((400, 300), FILM | {"orientation": 6}, 300.5),
            ((360, 240), FILM, 260),
            ((400, 225), FILM, 300.5),
            ((400, 300), FILM | {"DigitalZoomRatio": 2.0, "make": "Apple"}, 300.5),
            ((400, 300), SENSOR, 300),
            ((400, 300), SENSOR | AS_TAKEN | {"FocalPlaneXResolution": 6000.0}, 300),
            ((400, 300), SENSOR | {"FocalLengthIn35mmFilm": 0}, 300),
            ((400, 300), FILM | {"DigitalZoomRatio": 2.0}, None),
            ((400, 225), FILM | AS_TAKEN, None),
            ((400, 350), FILM, None),
            ((400, 300), {"FocalLengthIn35mmFilm": 4}, None),
            ((400, 300), {"FocalLength": 5.0}, None),
            ((400, 300), {}, None),
        ],
    )
    def test_focal_length(self, size, tags, expected):
        photo = open_photo(encode(picture(*size), "JPEG", exif=exif(**tags)))
        assert photo.focal_px == pytest.approx(expected, abs=0.1)

    @pytest.mark.parametrize("kind", BEST)
    def test_every_format_carries_it(self, kind):
        block = exif(6, DateTimeOriginal="2024:03:09 14:05:00", OffsetTimeOriginal="-05:00", **FILM)
        photo = open_photo(encode(picture(80, 60), kind, exif=block))
        assert photo.taken_at == datetime(2024, 3, 9, 14, 5, tzinfo=timezone(timedelta(hours=-5)))
        assert photo.focal_px == pytest.approx(60.1, abs=0.1)

    @pytest.mark.parametrize(
        ("text", "expected"),
        [("2024:03:09 14:05:00", datetime(2024, 3, 9, 14, 5)), ("0000:00:00 00:00:00", None)],
    )
    def test_time_without_an_offset(self, text, expected):
        block = exif(DateTimeOriginal=text, OffsetTimeOriginal="   :  ")
        assert open_photo(encode(picture(), "JPEG", exif=block)).taken_at == expected

    @pytest.mark.filterwarnings("ignore::UserWarning")
    @pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
    @pytest.mark.parametrize("block", [b"Exif\0\0nonsense", exif(6)[:19], exif(9), exif(0)])
    def test_broken_exif_does_not_spoil_the_picture(self, kind, block):
        assert gap(pixels(encode(picture(), kind, exif=block)), picture()) <= 4
