"""Properties of boxes, label maps and measurements, over seeded random shapes."""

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
from woundtrack.core.outline import split_regions
from woundtrack.core.scale import Scale

SIZE = Size(12, 8)
CENTIMETRE_PIXELS = scale_from_ruler((0, 0), (10, 0), 10)

label_arrays = arrays(np.uint8, SIZE[::-1], elements=st.integers(0, 4), fill=st.just(0))
corners = st.tuples(st.integers(0, SIZE.width), st.integers(0, SIZE.height))
boxes = st.lists(corners, min_size=2, max_size=2).map(lambda ends: Box.around(np.array(ends)))
slopes = st.floats(-0.03, 0.03)


@st.composite
def wounds(draw):
    """One convex wound, well inside its photo."""
    points = draw(arrays(np.int32, (6, 2), elements=st.integers(10, 50), fill=st.nothing()))
    return cv2.fillConvexPoly(np.zeros((60, 60), np.uint8), cv2.convexHull(points), 1)


def pixels_in(box):
    return {(x, y) for x in range(box.left, box.right) for y in range(box.top, box.bottom)}


def sizes(array, scale=CENTIMETRE_PIXELS, head_degrees=0):
    return measure(LabelMap.from_array(array), scale, head_degrees).total.dimensions


def spans(found):
    return found.area_cm2, found.length_cm, found.width_cm, found.longest_axis_cm


@given(boxes, boxes)
def test_boxes_behave_as_their_pixels(one, other):
    assert one.area == len(pixels_in(one))
    assert pixels_in(one.intersection(other)) == pixels_in(one) & pixels_in(other)
    assert pixels_in(one.union(other)) >= pixels_in(one) | pixels_in(other)


@given(label_arrays, boxes)
def test_any_part_of_a_label_map_reads_as_the_whole_does(array, box):
    assert np.array_equal(LabelMap.from_array(array).to_array(box), array[box.slices()])


@given(label_arrays)
def test_regions_share_out_every_pixel(array):
    parts = [region.labels.to_array() for region in split_regions(LabelMap.from_array(array))]
    assert np.array_equal(sum(parts, np.zeros_like(array)), array)


@given(wounds(), st.integers(-9, 9), st.integers(-9, 9))
def test_a_wound_measures_the_same_anywhere_in_the_photo(array, down, across):
    here, there = sizes(array), sizes(np.roll(array, (down, across), (0, 1)))
    assert spans(there) == pytest.approx(spans(here), rel=1e-4)
    assert there.perimeter_cm == pytest.approx(here.perimeter_cm)


@given(wounds(), st.integers(1, 3))
def test_turning_the_camera_changes_nothing_once_the_head_is_given(array, turns):
    turned = sizes(np.rot90(array, -turns).copy(), head_degrees=90 * turns)
    assert spans(turned) == pytest.approx(spans(sizes(array)), rel=1e-4)


@given(wounds(), st.floats(0.5, 8), st.floats(0, 2 * np.pi))
def test_a_ruler_at_any_angle_scales_lengths_and_squares_areas(array, factor, angle):
    ruler = scale_from_ruler((30, 30), (30 + 20 * np.cos(angle), 30 + 20 * np.sin(angle)), factor)
    area, *lengths = spans(sizes(array))
    expected = area * (factor / 20) ** 2, *(length * factor / 20 for length in lengths)
    assert spans(sizes(array, ruler)) == pytest.approx(expected, rel=1e-4)


@given(wounds(), st.floats(0, 360))
def test_no_span_beats_the_longest_axis_and_the_area_fits_inside(array, head_degrees):
    area, length, width, longest = spans(sizes(array, head_degrees=head_degrees))
    assert max(length, width) <= longest + 1e-4
    assert area <= length * width + 1e-4


@given(label_arrays.filter(np.any), slopes, slopes)
def test_each_tissues_area_under_perspective_is_that_of_its_pixels(array, across, down):
    matrix = ((1, 0, 0), (0, 1, 0), (across, down, 1))
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
    expected = np.zeros(5)
    for (y, x), label in np.ndenumerate(array):
        pixel = cv2.perspectiveTransform((square + np.float32([x, y]))[None], np.array(matrix))
        expected[label] += cv2.contourArea(pixel)
    found = sizes(array, Scale("card", matrix, ((0, 0), (1, 1)))).tissue_cm2
    assert found.amounts == pytest.approx(expected[1:], rel=1e-4)
