import numpy as np
import pytest

from tests.core.marker_shots import Shot, square
from woundtrack.core.colour_cast import LARGEST_GAIN, correct_colour
from woundtrack.core.marker import find_markers


def gain_under(cast):
    return find_markers(Shot(cast=cast).photo()).best.colour_gain


def test_white_light_needs_no_gain():
    assert gain_under((0.8, 0.8, 0.8)) == pytest.approx((1, 1, 1), abs=0.02)


@pytest.mark.parametrize("cast", [(1.0, 0.8, 0.6), (0.65, 0.8, 1.0), (1.6, 1.3, 1.0)])
def test_a_cast_is_taken_out_of_grey_even_where_the_paper_is_clipped(cast):
    photo = Shot(cast=cast, background=(140, 140, 140)).photo()
    pixels = photo.overview(100)
    corrected = correct_colour(pixels, find_markers(photo).best.colour_gain)
    assert np.ptp(pixels[0, 0]) > 20
    assert np.ptp(corrected[0, 0]) <= 3
    assert int(corrected[0, 0, 1]) == pytest.approx(int(pixels[0, 0, 1]), abs=4)


def test_the_gain_is_capped():
    assert gain_under((1.0, 0.7, 0.2))[2] == LARGEST_GAIN


def test_the_square_gives_no_gain():
    assert find_markers(Shot(square()).photo()).best.colour_gain is None


def test_gains_apply_in_linear_light():
    levels = np.arange(256, dtype=np.uint8).repeat(3).reshape(1, 256, 3)
    assert (correct_colour(levels, (1, 1, 1)) == levels).all()
    assert correct_colour(levels, (1.5, 1, 9))[0, 128].tolist() == [154, 128, 159]
