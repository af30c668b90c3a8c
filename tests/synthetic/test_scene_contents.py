import io
from dataclasses import replace
from datetime import datetime
from typing import get_args

import cv2
import numpy as np
import pytest
from PIL import Image

from woundtrack.core.exif import Exif
from woundtrack.core.geometry import Size
from woundtrack.synthetic import SceneSpec, SquareSpec, WoundSpec, draw_prop, random_spec, render
from woundtrack.synthetic.spec import Distractor

SMALL = SceneSpec(size=(320, 240), skin_margin_cm=1, noise=0)
SKIN = replace(SMALL, wounds=(), marker=None, body="torso")


def close_up(**wound):
    return render(replace(SMALL, marker=None, wounds=(WoundSpec(**wound),)))


def test_a_seed_always_gives_the_same_photo():
    first, again, other = (render(random_spec(seed, size=(160, 120))) for seed in (1, 1, 2))
    assert first.jpeg() == again.jpeg() != other.jpeg()


@pytest.mark.parametrize(
    "mix", [(1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1), (0, 3, 1, 0), (4, 3, 2, 1)]
)
def test_labels_follow_the_mix(mix):
    counts = np.bincount(close_up(mix=mix).labels.ravel(), minlength=5)[1:]
    assert counts / counts.sum() == pytest.approx(np.divide(mix, sum(mix)), abs=0.002)
    assert list(counts > 0) == [part > 0 for part in mix]


def test_each_tissue_has_its_colour():
    scene = close_up(mix=(3, 3, 3, 1))
    red, yellow, black, pearl = (np.median(scene.pixels[scene.labels == n], 0) for n in range(1, 5))
    assert red[0] > 1.6 * red[1]
    assert yellow[0] > yellow[1] > 1.1 * yellow[2]
    assert black.max() < 80
    assert pearl.min() > 140


def test_a_later_visit_shows_the_same_wound():
    spec = replace(SMALL, marker=None, look_at_cm=(0, 0))
    before, after = (
        render(replace(spec, wounds=(WoundSpec(7, size, mix=mix),), field_of_view_cm=2 * size))
        for size, mix in [(6, (1, 1, 0, 0)), (3, (4, 1, 0, 0))]
    )
    assert after.area_cm2 == pytest.approx(before.area_cm2 / 4)
    assert np.array_equal(before.labels > 0, after.labels > 0)
    assert (before.labels[after.labels == 2] == 2).all()


def test_each_wound_has_its_own_area():
    wounds = (WoundSpec(1, 3, (-3, 0)), WoundSpec(2, 2, (2, 0)))
    scene = render(replace(SMALL, wounds=wounds, field_of_view_cm=12, look_at_cm=(0, 0)))
    halves = [np.count_nonzero(half) * (12 / 320) ** 2 for half in np.hsplit(scene.labels, 2)]
    assert scene.wound_areas_cm2 == pytest.approx(halves, rel=0.01)
    assert scene.area_cm2 == pytest.approx(sum(halves), rel=0.01)


def test_whole_skin_darkens_with_phototype():
    scenes = [render(replace(SKIN, phototype=phototype)) for phototype in range(1, 7)]
    assert (np.diff([scene.pixels.mean() for scene in scenes]) < -8).all()
    assert (scenes[0].area_cm2, scenes[0].marker_corners, scenes[0].labels.max()) == (0, (), 0)


def test_a_wound_out_of_frame_leaves_no_labels():
    assert not render(replace(SMALL, field_of_view_cm=5, look_at_cm=(0, 30))).labels.any()


def test_the_square_shows_its_patches_clockwise():
    square = SquareSpec(order=("yellow", "blue", "white", "green"), border="black")
    scene = render(replace(SMALL, marker="square", square=square, marker_rotation_degrees=100))
    corners = np.array(scene.marker_corners)
    for name, (x, y) in zip(square.order, (corners + corners.mean(axis=0)) / 2, strict=True):
        assert scene.pixels[int(y), int(x)] == pytest.approx(getattr(square, name), rel=0.07)


def test_distractors_show_but_cover_no_wound():
    plain = replace(SMALL, field_of_view_cm=30, look_at_cm=(0, 0))
    without = render(plain)
    for name in get_args(Distractor):
        change = cv2.absdiff(render(replace(plain, distractors=(name,))).pixels, without.pixels)
        assert np.count_nonzero(change.max(axis=2) > 40) > 150, name
        assert change[without.labels > 0].max() <= 8, name


def test_camera_faults_have_the_size_asked_for():
    plain = render(SKIN).pixels.astype(float)
    assert (render(replace(SKIN, noise=6)).pixels - plain).std() == pytest.approx(6, rel=0.05)
    cast = render(replace(SKIN, exposure=0.5, colour_cast=(1, 2, 0.5))).pixels
    assert (cast / plain).mean(axis=(0, 1)) == pytest.approx([0.73, 1, 0.52], abs=0.02)
    flash = render(replace(SMALL, glare=1))
    assert 0.35 < (flash.pixels[flash.labels > 0].min(axis=1) > 235).mean() < 0.7


@pytest.mark.parametrize("size", [Size(320, 240), Size(240, 360), Size(320, 180)])
def test_exif_carries_the_focal_length_and_the_time(size, tmp_path):
    scene = render(replace(SKIN, size=size, taken_at=datetime(2026, 3, 4, 9, 30)))
    scene.save(tmp_path / "skin.jpg")
    assert (tmp_path / "skin.jpg").read_bytes() == scene.jpeg()
    exif = Exif.of(Image.open(io.BytesIO(scene.jpeg())))
    assert exif.focal_px(size) == pytest.approx(scene.focal_px, rel=1e-3)
    assert exif.taken_at == datetime(2026, 3, 4, 9, 30)


def test_exif_can_leave_out_the_focal_length():
    scene = render(replace(SKIN, exif_focal_length=False))
    assert Exif.of(Image.open(io.BytesIO(scene.jpeg()))).focal_px(Size(320, 240)) is None


def test_props_are_mostly_opaque_sprites():
    rng = np.random.default_rng(0)
    for sprite in (draw_prop(rng) for _ in range(30)):
        assert (sprite.dtype, sprite.shape[2]) == (np.uint8, 4)
        assert (sprite[..., 3] == 255).mean() > 0.5


def test_impossible_specs_are_refused():
    with pytest.raises(ValueError, match="0 cm across"):
        WoundSpec(size_cm=0)
    with pytest.raises(ValueError, match="needs some tissue"):
        WoundSpec(mix=(0, 0, 0, 0))
    with pytest.raises(ValueError, match="1 to 6, not 0"):
        SceneSpec(phototype=0)
