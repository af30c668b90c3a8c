"""The truth that a scene reports, checked against its pixels and against OpenCV's own camera."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from woundtrack.core.card import CARD_SIZE_CM, CODES, DICTIONARY
from woundtrack.synthetic import SceneSpec, SquareSpec, WoundSpec, random_spec, render

SQUARE_CM = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], float)
BLACK = (0, 0, 0)
# A black square in a white border has four equal edges with plain colour on both sides.
TARGET = SceneSpec(
    wounds=(),
    marker="square",
    square=SquareSpec(
        blue=BLACK, green=BLACK, yellow=BLACK, white=BLACK, border="white", border_cm=0.5
    ),
    size=(480, 360),
    skin_margin_cm=0.5,
    noise=0,
)
TILTED = replace(
    TARGET, tilt_degrees=30, tilt_direction_degrees=50, roll_degrees=12, marker_rotation_degrees=25
)


def edge_offsets(scene, start, end):
    """How far outside the line from `start` to `end` the pixels put the black square's edge."""
    grey = scene.pixels[..., 1].astype(float)
    rows, columns = np.indices(grey.shape)
    length = np.linalg.norm(end - start)
    (dx, dy), x, y = (end - start) / length, columns + 0.5 - start[0], rows + 0.5 - start[1]
    along, outward = (x * dx + y * dy) / length, x * dy - y * dx
    for low in (0.1, 0.5):
        stretch = (along > low) & (along < low + 0.4)
        white = grey[stretch & (outward > 3) & (outward < 5)].mean()
        near = stretch & (abs(outward) < 3)
        order = np.argsort(outward[near])
        places, darkness = outward[near][order], 1 - grey[near][order] / white
        yield places[0] + np.trapezoid(darkness, places)


def pose_from_corners(scene):
    width, height = scene.spec.size
    lens = np.array([[scene.focal_px, 0, width / 2], [0, scene.focal_px, height / 2], [0, 0, 1]])
    flat = np.column_stack([SQUARE_CM, np.zeros(4)])
    corners = np.array(scene.marker_corners)
    _, turn, shift = cv2.solvePnP(flat, corners, lens, None, flags=cv2.SOLVEPNP_IPPE)
    return lambda points: cv2.projectPoints(points, turn, shift, lens, None)[0][:, 0], turn


def test_a_square_on_whole_pixels_lies_where_the_pixel_convention_says():
    square = replace(TARGET, field_of_view_cm=12, look_at_cm=(3.5, 0))
    scene = render(square)
    # 40 pixels a centimetre, and the marker's middle is the photo's.
    assert np.array(scene.marker_corners) == pytest.approx(SQUARE_CM * 40 + (240, 180))
    row = scene.pixels[180, :, 1].astype(int)
    assert row[199] + row[200] == pytest.approx(row[195], abs=2)
    assert row[279] + row[280] == pytest.approx(row[284], abs=2)
    assert 20 < row[200] < 60


@pytest.mark.parametrize(
    "spec",
    [
        TILTED,
        replace(TILTED, skin_margin_cm=4),
        replace(TILTED, blur_px=0.8, tilt_direction_degrees=200),
        replace(TILTED, size=(900, 700), marker_rotation_degrees=200),
    ],
)
def test_drawn_edges_lie_on_the_true_corners(spec):
    scene = render(spec)
    corners = np.array(scene.marker_corners)
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        assert list(edge_offsets(scene, start, end)) == pytest.approx([0, 0], abs=0.02)


def test_opencv_recovers_the_tilt_from_the_corners_and_the_focal_length():
    scene = render(TILTED)
    project, turn = pose_from_corners(scene)
    assert scene.focal_px == pytest.approx(28 * 600 / 43.2666)
    assert np.degrees(np.arccos(cv2.Rodrigues(turn)[0][2, 2])) == pytest.approx(30, abs=0.01)
    flat = np.column_stack([SQUARE_CM, np.zeros(4)])
    assert project(flat) == pytest.approx(np.array(scene.marker_corners), abs=0.001)


@pytest.mark.parametrize("bend", [25, -25])
def test_a_bent_marker_lies_on_a_cylinder(bend):
    fixed = replace(TILTED, field_of_view_cm=9)
    project, _ = pose_from_corners(render(fixed))
    scene = render(replace(fixed, marker_bend_degrees=bend))
    radius = 2 / np.radians(bend)
    x, y = SQUARE_CM.T
    corners = project(
        np.column_stack([radius * np.sin(x / radius), y, radius * (np.cos(x / radius) - 1)])
    )
    assert np.array(scene.marker_corners) == pytest.approx(corners, abs=0.002)
    for start, end in (corners[[1, 2]], corners[[3, 0]]):
        assert list(edge_offsets(scene, start, end)) == pytest.approx([0, 0], abs=0.02)


def test_aruco_reads_the_card_where_the_scale_puts_it():
    scene = render(SceneSpec(size=(800, 600), tilt_degrees=25, marker_rotation_degrees=70))
    placed = scene.scale.to_cm(scene.marker_corners)
    right, down = (placed[[1, 3]] - placed[0]) / np.array(CARD_SIZE_CM)[:, None]
    assert right == pytest.approx([np.cos(np.radians(70)), np.sin(np.radians(70))])
    assert down == pytest.approx([-right[1], right[0]])

    found, numbers, _ = cv2.aruco.ArucoDetector(DICTIONARY).detectMarkers(scene.pixels)
    assert sorted(numbers.ravel()) == sorted(CODES)
    for corners, number in zip(found, numbers.ravel(), strict=True):
        expected = placed[0] + CODES[number].corners @ [right, down]
        assert scene.scale.to_cm(corners[0] + 0.5) == pytest.approx(expected, abs=0.04)


@pytest.mark.parametrize("size", [(640, 480), (1600, 1200)])
def test_labelled_pixels_add_up_to_the_true_area_and_size(size):
    wound = WoundSpec(seed=3, size_cm=11, centre_cm=(2, -1))
    scene = render(replace(TILTED, wounds=(wound,), size=size))
    # The scale comes from the marker alone, as it would for a real photo.
    corners = np.array(scene.marker_corners)
    to_cm = cv2.getPerspectiveTransform(np.float32(corners), np.float32(SQUARE_CM))
    centres = np.argwhere(scene.labels)[:, ::-1] + 0.5
    pixel_areas = np.linalg.det(to_cm) / (centres @ to_cm[2, :2] + to_cm[2, 2]) ** 3
    assert pixel_areas.sum() == pytest.approx(scene.area_cm2, rel=0.001)

    hull = cv2.convexHull(np.float32(scene.scale.to_cm(centres)))
    assert np.linalg.norm(hull - hull[:, 0], axis=2).max() == pytest.approx(11, abs=0.05)


def test_labels_agree_between_resolutions():
    """Each pixel of the small photo shares its centre with one of the large."""
    spec = replace(TILTED, wounds=(WoundSpec(seed=5, size_cm=12),), marker=None)
    small, large = render(spec), render(replace(spec, size=(1440, 1080)))
    assert np.count_nonzero((small.labels > 0) != (large.labels[1::3, 1::3] > 0)) <= 1


@pytest.mark.parametrize("seed", range(30))
def test_random_scenes_hold_whole_separate_wounds_and_the_marker(seed):
    scene = render(random_spec(seed, size=(320, 240)))
    assert not scene.labels[[0, -1]].any()
    assert not scene.labels[:, [0, -1]].any()
    assert cv2.connectedComponents(scene.labels)[0] - 1 == len(scene.spec.wounds)
    corners = np.array(scene.marker_corners)
    assert ((corners > 3) & (corners < (317, 237))).all()
    under_marker = cv2.fillConvexPoly(np.zeros_like(scene.labels), corners.astype(np.int32), 1)
    assert not (under_marker * scene.labels).any()
