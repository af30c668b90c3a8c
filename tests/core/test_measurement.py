import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from woundtrack.core.geometry import Box, Size
from woundtrack.core.labels import LabelMap
from woundtrack.core.manual_scale import scale_from_ruler
from woundtrack.core.measurement import measure
from woundtrack.core.proportions import ByTissue, Shares
from woundtrack.core.scale import Scale
from woundtrack.core.wording import amount, percent, tissue_sentence
from woundtrack.synthetic import random_spec, render

TEN_PIXELS_A_CM = scale_from_ruler((0, 0), (100, 0), 10)
label_arrays = arrays(np.uint8, st.tuples(*[st.integers(1, 12)] * 2), elements=st.integers(0, 4))


def framed(rows, margin=3):
    return LabelMap.from_array(np.pad(np.array(rows, np.uint8), margin))


def test_each_tissue_has_its_own_area_and_other_tissue_stays_out_of_the_shares():
    total = measure(framed([[1, 1, 1, 2], [4, 4, 4, 4]]), TEN_PIXELS_A_CM).total
    assert total.pixels == ByTissue(3, 1, 0, 4)
    assert total.dimensions.tissue_cm2.amounts == pytest.approx((0.03, 0.01, 0, 0.04))
    assert total.area_cm2 == pytest.approx(0.08)
    assert total.shares == Shares(75, 25, 0, 50)


def test_unknown_is_never_zero():
    assert measure(LabelMap.empty(Size(9, 9)), TEN_PIXELS_A_CM).total is None
    assert measure(framed([[1]]), None).total.area_cm2 is None
    assert measure(framed([[4]]), None).total.shares == Shares(None, None, None, 100)


def test_length_follows_the_head_and_the_longest_axis_does_not():
    labels = framed(np.ones((30, 40)))
    upright = measure(labels, TEN_PIXELS_A_CM).total.dimensions
    sideways = measure(labels, TEN_PIXELS_A_CM, head_degrees=90).total.dimensions
    assert (upright.length_cm, upright.width_cm) == pytest.approx((3, 4))
    assert (sideways.length_cm, sideways.width_cm) == pytest.approx((4, 3))
    for sizes in (upright, sideways):
        assert (sizes.longest_axis_cm, sizes.longest_axis_width_cm) == pytest.approx((5, 4.8))


def test_the_head_direction_turns_clockwise():
    rising_to_the_right = framed(np.eye(50)[::-1])
    sizes = measure(rising_to_the_right, TEN_PIXELS_A_CM, head_degrees=45).total.dimensions
    assert (sizes.length_cm, sizes.width_cm) == pytest.approx((5 * 2**0.5, 0.1 * 2**0.5), 1e-4)


@pytest.mark.parametrize("radius", [15, 60, 600])
def test_a_circle_measures_the_same_at_any_resolution(radius):
    y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    scale = scale_from_ruler((0, 0), (radius, 0), 1)
    sizes = measure(framed(np.hypot(x + 0.3, y - 0.2) < radius), scale).total.dimensions
    assert sizes.area_cm2 == pytest.approx(np.pi, rel=0.01)
    assert sizes.perimeter_cm == pytest.approx(2 * np.pi, rel=0.015)


def test_separate_wounds_have_their_own_figures_and_an_island_is_not_one():
    ring = np.pad([[0, 0, 0], [0, 3, 0], [0, 0, 0]], 1, constant_values=1)
    result = measure(framed(np.hstack([np.full((5, 1), 2), np.zeros((5, 2)), ring])), None)
    assert [wound.pixels for wound in result.wounds] == [ByTissue(16, 0, 1), ByTissue(0, 5)]
    assert [wound.box for wound in result.wounds] == [Box(6, 3, 11, 8), Box(3, 3, 4, 8)]


@pytest.mark.parametrize(("gap", "width_cm"), [(5, 4.5), (50, 3)])
def test_total_lengths_cross_a_skin_bridge_but_not_the_skin_between_wounds(gap, width_cm):
    parts = np.hstack([np.ones((20, 30)), np.zeros((20, gap)), np.ones((20, 10))])
    sizes = measure(framed(parts), TEN_PIXELS_A_CM).total.dimensions
    assert (sizes.area_cm2, sizes.length_cm, sizes.width_cm) == pytest.approx((8, 2, width_cm))


def test_only_a_wound_that_meets_the_frame_is_cut():
    labels = np.zeros((20, 20), np.uint8)
    labels[5:10, 5:10] = labels[14:, 14:16] = 1
    result = measure(LabelMap.from_array(labels), None)
    assert [wound.cut_by_frame for wound in result.wounds] == [False, True]
    assert result.total.cut_by_frame


def test_a_wound_past_the_horizon_has_no_size():
    steep = Scale("card", ((1, 0, 0), (0, 1, 0), (0, -0.1, 1)), ((0, 0), (2, 0), (2, 2), (0, 2)))
    assert measure(framed(np.ones((20, 4))), steep).total.area_cm2 is None


@pytest.mark.parametrize("seed", range(3))
def test_area_is_true_under_perspective(seed):
    scene = render(random_spec(seed, size=(1200, 900), tilt_degrees=30))
    total = measure(LabelMap.from_array(scene.labels), scene.scale).total
    assert total.area_cm2 == pytest.approx(scene.area_cm2, rel=0.01)


@given(label_arrays)
def test_every_pixel_is_counted_once(array):
    labels = LabelMap.from_array(array)
    result = measure(labels, TEN_PIXELS_A_CM)
    assert (labels.to_array() == array).all()
    counted = [sum(wound.pixels[tissue] for wound in result.wounds) for tissue in (1, 2, 3, 4)]
    assert counted == np.bincount(array.ravel(), minlength=5)[1:].tolist()
    area = sum(wound.area_cm2 for wound in result.wounds)
    assert area == pytest.approx(cv2.countNonZero(array) / 100)


def test_words_never_round_something_away():
    assert [percent(p) for p in (None, 0, 0.3, 49.6, 99.7, 100)] == [
        *("–", "0%", "<1%", "50%", ">99%", "100%")
    ]
    assert amount(0.004, "cm²") == "0.004 cm²"
    assert amount(12.345, "cm²", at_least=True) == "at least 12.3 cm²"


def test_a_bed_of_tendon_does_not_read_as_granulation():
    sentence = tissue_sentence(Shares.of(ByTissue(granulation=1, other=4)))
    assert sentence.startswith("80% other wound bed; of the rest, 100% granulation")
