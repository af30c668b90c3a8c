import re

import cv2
import numpy as np
import pytest
from PIL import Image

from woundtrack.core import card
from woundtrack.core.card_sheet import COLUMNS, ROWS, sheet_pdf, write_card
from woundtrack.core.errors import InputError
from woundtrack.core.marker import find_markers
from woundtrack.core.photo import open_photo


@pytest.mark.parametrize("pixels_per_cm", [23.3, 57, 200])
def test_the_check_bar_is_exact_at_any_resolution(pixels_per_cm):
    ink = 1 - card.draw_card(pixels_per_cm)[..., 0] / 255
    height, width = ink.shape
    row, left_half = ink[int(0.85 * height)], int(0.3 * width)
    assert (left_half - row[:left_half].sum()) * 5 / width == pytest.approx(0.5, abs=0.001)
    column = ink[int(0.75 * height) :, width // 4]
    assert column.sum() * 2.5 / height == pytest.approx(0.25, abs=0.001)


def test_any_aruco_reader_can_read_the_codes():
    _, numbers, _ = cv2.aruco.ArucoDetector(card.DICTIONARY).detectMarkers(card.draw_card(100))
    assert sorted(numbers.ravel()) == sorted(card.CODES)


def test_the_png_states_the_resolution_that_its_card_measures(tmp_path):
    path = tmp_path / "card.PNG"
    write_card(path)
    with Image.open(path) as image:
        per_cm = np.array(image.info["dpi"]) / 2.54
        assert image.size / per_cm == pytest.approx(card.CARD_SIZE_CM)
    assert find_markers(open_photo(path)).best.pixels_per_cm == pytest.approx(per_cm[0], rel=0.001)


def test_the_sheet_fits_a4_and_letter_unscaled(monkeypatch):
    monkeypatch.setattr("reportlab.rl_config.pageCompression", 0)
    pdf = sheet_pdf().decode("latin-1")
    width, height = map(float, re.search(r"MediaBox \[ 0 0 (\S+) (\S+)", pdf).groups())
    assert (width, height) == pytest.approx((595.28, 792), abs=0.01)
    assert "/PrintScaling /None" in pdf
    assert "28.34646 0 0 -28.34646" in pdf
    assert pdf.count("(SINGLE)") == ROWS * COLUMNS


@pytest.mark.parametrize("name", ["card.jpg", "card", "file/card.pdf"])
def test_an_unusable_name_is_refused(tmp_path, name):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="card"):
        write_card(tmp_path / name)
