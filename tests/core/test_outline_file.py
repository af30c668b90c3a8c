import numpy as np
import pytest
from PIL import Image

from tests.core.photo_files import encode, exif
from woundtrack.core.errors import InputError
from woundtrack.core.geometry import Size
from woundtrack.core.outline_file import read_outline

pytestmark = pytest.mark.filterwarnings("error::PIL.Image.DecompressionBombWarning")


WOUND = np.zeros((20, 30), bool)
WOUND[3:11, 5:18] = True


def painted(outside, inside, dtype=np.uint8):
    return np.array([outside, inside], dtype)[WOUND.astype(int)]


def indexed(outside, inside, palette):
    image = Image.fromarray(painted(outside, inside))
    image.putpalette(palette)
    return image


MASKS = {
    "1-bit": encode(WOUND),
    "grey 1": encode(painted(0, 1)),
    "grey 255": encode(painted(0, 255), "TIFF"),
    "16-bit 1": encode(painted(0, 1, np.uint16)),
    "16-bit 256": encode(painted(0, 256, np.uint16)),
    "float": encode(painted(0, 0.5, np.float32), "TIFF"),
    "palette": encode(indexed(0, 1, [0, 0, 0, 128, 0, 0])),
    "palette, white first": encode(indexed(1, 0, [255, 255, 255, 0, 0, 0])),
    "palette without black": encode(indexed(0, 1, [68, 1, 84, 253, 231, 37])),
    "RGB": encode(painted((0, 0, 0), (0, 0, 1))),
    "opaque RGBA": encode(painted((0, 0, 0, 255), (255, 0, 0, 255))),
    "red on a clear layer": encode(painted((255, 255, 255, 0), (255, 0, 0, 128))),
    "black on a clear layer": encode(painted((0, 0, 0, 0), (0, 0, 0, 255))),
    "JPEG": encode(painted(0, 255), "JPEG", quality=75),
    "turned": encode(np.rot90(painted(0, 255)), exif=exif(6)),
}


class TestOutline:
    @pytest.mark.parametrize("kind", MASKS)
    def test_masks(self, kind):
        np.testing.assert_array_equal(read_outline(MASKS[kind], Size(30, 20)), WOUND, strict=True)

    @pytest.mark.parametrize("mode", ["L", "P", "RGBA"])
    @pytest.mark.parametrize("colour", ["black", "white"])
    def test_nothing_or_everything(self, mode, colour):
        data = encode(Image.new("RGB", (4, 3), colour).convert(mode))
        assert (read_outline(data, Size(4, 3)) == (colour == "white")).all()

    def test_the_wrong_size(self, tmp_path):
        (tmp_path / "mask.png").write_bytes(MASKS["1-bit"])
        with pytest.raises(InputError, match=r"mask\.png: .*30 × 20.*20 × 30"):
            read_outline(tmp_path / "mask.png", Size(20, 30))
