from dataclasses import replace

import cv2
import numpy as np
import pytest

from woundtrack.core.labels import LabelMap
from woundtrack.core.same_scale import VIEW_PIXELS, Shot, at_same_scale
from woundtrack.synthetic import SceneSpec, WoundSpec, render


def scene(size_cm=4, **camera):
    return render(SceneSpec(wounds=(WoundSpec(3, size_cm),), size=(640, 480), **camera))


def shot(scene, head_degrees=0):
    """Painted white on black, at half size, as a stored picture may be."""
    mask = cv2.resize(255 * (scene.labels > 0).astype(np.uint8), None, fx=0.5, fy=0.5)
    pixels = np.dstack([mask, 0 * mask, 0 * mask])
    return Shot(pixels, LabelMap.from_array(scene.labels), scene.scale, head_degrees)


def painted(view):
    return (view.pixels[..., 0] > 127) & (view.pixels[..., 1] < 50)


def outlined(view):
    corners = [np.round(edge - 0.5).astype(np.int32) for edge in view.edges]
    return cv2.fillPoly(np.zeros((VIEW_PIXELS, VIEW_PIXELS), np.uint8), corners, 1) > 0


def overlap(one, other):
    return (one & other).sum() / (one | other).sum()


@pytest.fixture(scope="module")
def square_on():
    return scene()


def test_one_wound_from_two_places_gives_one_picture(square_on):
    askew = scene(tilt_degrees=35, roll_degrees=70, field_of_view_cm=20, look_at_cm=(0, 0))
    first, second = at_same_scale([shot(square_on), shot(askew, head_degrees=70)])
    assert overlap(painted(first), painted(second)) > 0.94
    assert overlap(painted(second), outlined(second)) > 0.94


def test_two_sizes_keep_their_true_areas(square_on):
    small = scene(2, tilt_degrees=20, field_of_view_cm=12)
    views = at_same_scale([shot(square_on), shot(small)])
    assert views[0].pixels_per_cm == views[1].pixels_per_cm
    for view, truth in zip(views, (square_on, small), strict=True):
        assert painted(view).sum() / view.pixels_per_cm**2 == pytest.approx(truth.area_cm2, 0.03)


def test_the_head_turns_to_the_top(square_on):
    upright, turned = at_same_scale([shot(square_on), shot(square_on, head_degrees=90)])
    assert overlap(np.rot90(painted(upright)), painted(turned)) > 0.99


def test_a_mirrored_scale_does_not_mirror_the_wound(square_on):
    homography = np.diag([-1, 1, 1]) @ square_on.scale.homography
    mirrored = replace(shot(square_on), scale=replace(square_on.scale, homography=homography))
    assert overlap(*map(painted, at_same_scale([shot(square_on), mirrored]))) > 0.99


def test_without_a_scale_or_a_wound_there_is_still_a_picture(square_on):
    whole = shot(square_on)
    empty = LabelMap.empty(whole.labels.photo_size)
    unscaled, bare = at_same_scale([replace(whole, scale=None), replace(whole, labels=empty)])
    assert unscaled.pixels_per_cm is None
    assert overlap(painted(unscaled), outlined(unscaled)) > 0.94
    assert bare.pixels_per_cm
    assert not bare.edges
