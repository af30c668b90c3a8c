from dataclasses import replace
from itertools import permutations

import cv2
import numpy as np
import pytest

from tests.core.marker_shots import (
    BLACK,
    BLUE,
    CARD,
    CARD_CORNERS,
    DARK_SKIN,
    GREEN,
    PALE_SKIN,
    WHITE,
    YELLOW,
    Shot,
    patches,
    square,
)
from woundtrack.core.marker import find_markers
from woundtrack.core.photo import Photo, open_photo
from woundtrack.synthetic import random_spec, render

RED, GLOVE = (190, 40, 40), (120, 150, 220)
either_marker = pytest.mark.parametrize("art", [CARD, square()], ids=["card", "square"])


def area_error(shot, exif=True):
    return abs(shot.area_error(find_markers(shot.photo(exif)).best.scale))


def farthest_px(points, truth):
    return np.linalg.norm(np.array(points)[:, None] - truth, axis=2).min(axis=0).max()


def covered(shot, at_cm, radius_px, colour=GLOVE):
    centre = shot.on_marker([at_cm])[0].astype(int).tolist()
    return Photo.from_pixels(cv2.circle(shot.pixels(), centre, radius_px, colour, -1))


@pytest.mark.parametrize("spin", [0, 45, 100, 190, 280])
def test_the_card_gives_its_corners_tilt_and_scale(spin):
    shot = Shot(spin=spin)
    marker = find_markers(shot.photo()).best
    assert marker.scale.method == "card"
    assert np.array(marker.scale.points) == pytest.approx(shot.on_marker(CARD_CORNERS), abs=0.2)
    assert marker.scale.tilt_degrees == pytest.approx(20, abs=0.5)
    assert abs(shot.area_error(marker.scale)) < 0.005


@pytest.mark.parametrize("inks", list(permutations([BLUE, GREEN, YELLOW])))
def test_the_square_is_read_in_any_order(inks):
    shot = Shot(patches([inks[:2], [inks[2], WHITE]]), spin=sum(inks[0]) + inks[1][0])
    marker = find_markers(shot.photo()).best
    assert marker.scale.method == "square"
    corners = shot.on_marker([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    assert farthest_px(marker.scale.points, corners) < 0.5
    assert abs(shot.area_error(marker.scale)) < 0.01


@pytest.mark.parametrize("background", [PALE_SKIN, DARK_SKIN])
@pytest.mark.parametrize("colour", [WHITE, BLACK])
@pytest.mark.parametrize("border_cm", [0.05, 0.2, 0.5])
def test_a_border_is_in_the_footprint_but_not_in_the_two_cm(border_cm, colour, background):
    shot = Shot(square(border_cm, colour), background=background)
    marker = find_markers(shot.photo()).best
    assert abs(shot.area_error(marker.scale)) < 0.015
    reach = np.abs(marker.scale.to_cm(marker.scale.footprint))
    assert reach == pytest.approx(1 + border_cm + 0.05, abs=0.05)


def test_a_border_may_be_cut_unevenly():
    assert area_error(Shot(np.roll(square(0.1), (10, -8), (0, 1)))) < 0.015


@either_marker
@pytest.mark.parametrize(
    "trouble",
    [
        {"blur": 2.5},
        {"blur": 2.5, "gamma": 1.0},
        {"sharpening": 1.2},
        {"noise": 8, "quality": 55},
        {"pixels_per_cm": 24},
        {"cast": (1.1, 0.75, 0.4)},
        {"cast": (0.45, 0.75, 1.1)},
        {"cast": (0.1, 0.1, 0.1)},
        {"background": WHITE},
        {"background": (60, 110, 180)},
        {"tilt": (0, 0), "spin": 0},
        {"size": (4032, 3024), "pixels_per_cm": 170, "focal": 3100},
    ],
    ids=str,
)
def test_area_holds_in_poor_or_unusual_photos(art, trouble):
    assert area_error(Shot(art, **trouble)) < 0.015


@either_marker
@pytest.mark.parametrize("tilt", [(0, 25), (0, -25), (25, 0), (-25, 0)])
@pytest.mark.parametrize("focal", [None, 850, 450])
def test_a_far_wound_is_measured_with_a_missing_or_wrong_focal_length(art, tilt, focal):
    shot = Shot(art, place_cm=(7, 3), spin=80, tilt=tilt, pixels_per_cm=42)
    marker = find_markers(Photo.from_pixels(shot.pixels(), focal_px=focal)).best
    assert abs(shot.area_error(marker.scale, wound_cm=10)) < 0.03


def test_the_card_overrules_the_camera_in_a_photo_cropped_off_centre():
    shot = Shot(size=(1600, 1200), place_cm=(-5, -3))
    marker = find_markers(Photo.from_pixels(shot.pixels()[:700, :900].copy(), focal_px=480)).best
    assert abs(shot.area_error(marker.scale)) < 0.01


@either_marker
def test_a_steep_angle_is_reported(art):
    marker = find_markers(Shot(art, tilt=(58, 0)).photo()).best
    assert marker.scale.tilt_degrees == pytest.approx(58, abs=1)


def test_a_mirrored_card_is_read():
    assert area_error(Shot(CARD[:, ::-1].copy())) < 0.005


def test_uncertainty_grows_with_distance_and_is_less_for_the_card():
    shot = Shot()
    near, far = shot.on_plane([(3, 1), (-5, 1)])
    card, small = (
        find_markers(replace(shot, art=art).photo(False)).best for art in (CARD, square())
    )
    assert small.area_uncertainty(far) == pytest.approx(5 * small.area_uncertainty(near), rel=0.05)
    assert card.area_uncertainty(far) < small.area_uncertainty(far) < 0.05


@pytest.mark.parametrize(("marker", "bend"), [("card", 0), ("card", 20), ("square", 0)])
def test_synthetic_scenes_agree(marker, bend):
    scene = render(random_spec(7, marker=marker, marker_bend_degrees=bend, size=(1024, 768)))
    found = find_markers(open_photo(scene.jpeg(), "scene.jpg")).best
    hull = cv2.convexHull(cv2.findNonZero(scene.labels)).reshape(-1, 2)
    areas = [cv2.contourArea(one.scale.to_cm(hull).astype(np.float32)) for one in (found, scene)]
    assert areas[0] == pytest.approx(areas[1], rel=0.02)


def test_a_half_hidden_card_gives_a_footprint_but_no_scale():
    shot = Shot()
    markers = find_markers(covered(shot, (1.6, 0), 60))
    assert markers.best is None
    (footprint,) = markers.footprints
    assert farthest_px(footprint, shot.on_marker(CARD_CORNERS)) < 12


@either_marker
def test_a_partly_covered_marker_gives_the_right_scale_or_none(art):
    rng = np.random.default_rng(1)
    shot = Shot(art)
    for _ in range(20):
        place = rng.uniform(-1.1, 1.1, 2) * art.shape[1::-1] / 400
        marker = find_markers(covered(shot, place, int(rng.integers(8, 40)))).best
        assert marker is None or abs(shot.area_error(marker.scale)) < 0.03


@either_marker
@pytest.mark.parametrize("lost_px", [5, 20, 35, 70])
def test_a_marker_cut_by_the_frame_gives_the_right_scale_or_none(art, lost_px):
    shot = Shot(art, spin=3)
    right = int(shot.on_marker([(art.shape[1] / 400, 0)])[0, 0]) - lost_px
    marker = find_markers(Photo.from_pixels(shot.pixels()[:, :right].copy())).best
    assert marker is None or abs(shot.area_error(marker.scale)) < 0.03


def test_of_two_markers_the_card_measures_and_both_are_covered():
    left, right = Shot(square(), place_cm=(-5, 0)).pixels(), Shot().pixels()
    markers = find_markers(Photo.from_pixels(np.hstack([left[:, :500], right[:, 500:]])))
    assert markers.best.scale.method == "card"
    assert len(markers.footprints) == 2


@pytest.mark.parametrize(
    "rows",
    [
        [[BLUE, GREEN], [RED, WHITE]],
        [[BLUE, WHITE], [WHITE, BLUE]],
        [[BLUE, GREEN], [YELLOW, BLACK]],
        [[BLUE, GREEN, YELLOW, WHITE]],
        [[BLUE, GREEN, RED], [YELLOW, WHITE, BLACK]],
        [[RED, BLACK, GLOVE, RED], [BLACK, BLUE, GREEN, GLOVE], [RED, YELLOW, WHITE, BLACK]],
        [[BLUE, BLUE, GREEN], [YELLOW, YELLOW, WHITE]],
    ],
)
def test_other_coloured_grids_are_no_marker(rows):
    assert find_markers(Shot(patches(rows)).photo()).best is None


def test_other_aruco_codes_are_no_marker():
    codes = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
    board = cv2.aruco.GridBoard((5, 4), 3, 1, codes).generateImage((900, 750), marginSize=40)
    markers = find_markers(Photo.from_pixels(cv2.merge([board] * 3)))
    assert (markers.best, markers.footprints) == (None, ())


def test_rulers_drapes_and_gloves_are_no_marker():
    props = ("ruler", "drape", "glove", "gauze", "coin", "cloth")
    for seed in range(3):
        scene = render(random_spec(seed, marker=None, distractors=props, size=(800, 600)))
        assert find_markers(Photo.from_pixels(scene.pixels)).footprints == ()


@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (40, 30), (600, 800)])
def test_noise_of_any_size_is_no_marker(shape):
    pixels = np.random.default_rng(0).integers(0, 256, (*shape, 3), dtype=np.uint8)
    assert find_markers(Photo.from_pixels(pixels)).best is None


def test_no_public_wound_photo_has_a_marker(shared_data):
    paths = sorted(shared_data.glob("*/images/*"))
    assert paths
    assert [path for path in paths if find_markers(open_photo(path)).footprints] == []
