"""The shipped networks on drawn scenes whose truth is known."""

from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image

from woundtrack.core import InputError, analyze
from woundtrack.core.crop import MAX_CROPS, crop_around, group_neighbours
from woundtrack.core.geometry import Box, Size
from woundtrack.core.photo import Photo
from woundtrack.core.pipeline import open_models
from woundtrack.synthetic import SceneSpec, WoundSpec, render

ORDINARY = SceneSpec(seed=1, wounds=(WoundSpec(1, 4, mix=(5, 3, 2, 0)),), size=(1200, 900))


def dice(found, true):
    return 2 * (found & true).sum() / (found.sum() + true.sum())


def outline_dice(assessment, scene):
    return dice(assessment.labels.to_array() > 0, scene.labels > 0)


@pytest.mark.parametrize("phototype", range(1, 7))
def test_a_good_photo_gives_true_figures_and_no_warning(phototype):
    scene = render(replace(ORDINARY, phototype=phototype, tilt_degrees=20))
    assessment = analyze(scene.jpeg())
    shares = assessment.shares
    assert (assessment.status, assessment.warnings) == ("ok", ())
    assert assessment.area_cm2 == pytest.approx(scene.area_cm2, rel=0.06)
    assert (shares.granulation_pct, shares.slough_pct, shares.eschar_pct) == pytest.approx(
        (50, 30, 20), abs=8
    )


def test_a_tiny_ulcer_is_found_in_a_whole_foot():
    wound = WoundSpec(2, 0.6)
    scene = render(SceneSpec(2, (wound,), body="foot", marker=None, field_of_view_cm=30))
    assert outline_dice(analyze(scene.jpeg()), scene) > 0.75


def test_a_wound_that_fills_the_frame_is_at_least_its_size():
    wound = WoundSpec(3, 12)
    scene = render(replace(ORDINARY, wounds=(wound,), marker=None, field_of_view_cm=7))
    assessment = analyze(scene.jpeg())
    assert outline_dice(assessment, scene) > 0.9
    assert assessment.measurement.total.cut_by_frame
    assert "cut_by_frame" in assessment.warnings


def test_several_wounds_each_have_their_own_figures():
    wounds = (WoundSpec(4, 3, (-3, 0), (1, 0, 0, 0)), WoundSpec(5, 1.6, (3, 1), (0, 1, 0, 0)))
    scene = render(replace(ORDINARY, wounds=wounds, body="torso"))
    red, yellow = analyze(scene.jpeg()).wounds
    assert [red.area_cm2, yellow.area_cm2] == pytest.approx(scene.wound_areas_cm2, rel=0.1)
    assert min(red.shares.granulation_pct, yellow.shares.slough_pct) > 90


@pytest.mark.parametrize("marker", ["card", "square"])
def test_markers_and_props_are_not_wounds(marker):
    props = ("ruler", "glove", "coin", "cloth")
    assessment = analyze(
        render(replace(ORDINARY, wounds=(), marker=marker, distractors=props)).jpeg()
    )
    assert assessment.status == "no_wound"
    assert (assessment.area_cm2, assessment.shares.granulation_pct) == (None, None)


@pytest.mark.parametrize(("gap_cm", "hidden"), [(-1, True), (0.4, False)])
def test_a_wound_under_the_marker_is_at_least_its_size(gap_cm, hidden):
    assessment = analyze(render(replace(ORDINARY, marker_gap_cm=gap_cm)).jpeg())
    assert assessment.measurement.total.at_least is hidden
    assert ("under_marker" in assessment.warnings) is hidden


def test_any_wound_far_from_the_marker_is_warned_of():
    wounds = (WoundSpec(4, 3, (6, 0)), WoundSpec(5, 2, (-6, 0)))
    scene = render(replace(ORDINARY, wounds=wounds, body="torso"))
    assert "marker_far" in analyze(scene.jpeg(), outline=scene.labels).warnings


@pytest.mark.parametrize(
    "saved_as", [{"format": "WEBP"}, {"format": "TIFF", "compression": "jpeg"}]
)
def test_an_outline_saved_with_loss_is_still_one_wound(saved_as):
    scene, mask = render(ORDINARY), BytesIO()
    Image.fromarray(scene.labels > 0).convert("RGB").save(mask, **saved_as)
    (wound,) = analyze(scene.jpeg(), outline=mask.getvalue()).wounds
    assert wound.area_cm2 == pytest.approx(scene.area_cm2, rel=0.005)


def test_it_looks_again_before_saying_no_wound(monkeypatch):
    models, scene, sides = open_models(), render(ORDINARY), []
    locate = models.locate

    def blind_at_first(pixels):
        sides.append(max(pixels.shape))
        return locate(pixels) - (100 if len(sides) == 1 else 0)

    monkeypatch.setattr(models, "locate", blind_at_first)
    assert outline_dice(analyze(scene.jpeg()), scene) > 0.9
    assert sides[1] > sides[0]


def test_a_given_outline_is_kept_to_the_pixel():
    scene = render(ORDINARY)
    outline = scene.labels > 0
    outline[::97, ::89] = True
    assessment = analyze(scene.jpeg(), outline=outline)
    assert ((assessment.labels.to_array() > 0) == outline).all()
    assert assessment.confidence is None
    assert analyze(scene.jpeg(), outline=np.zeros_like(outline)).status == "no_wound"
    with pytest.raises(InputError, match="1200 × 900"):
        analyze(scene.jpeg(), outline=outline.T)


def test_a_turned_file_gives_the_same_result():
    picture = Image.fromarray(render(ORDINARY).pixels)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    upright, turned = BytesIO(), BytesIO()
    picture.save(upright, "TIFF")
    picture.rotate(90, expand=True).save(turned, "PNG", exif=exif, compress_level=0)
    assert analyze(turned.getvalue()).measurement == analyze(upright.getvalue()).measurement


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ({"blur_px": 9}, "blur"),
        ({"exposure": 0.04}, "dark"),
        ({"glare": 1}, "glare"),
        ({"tilt_degrees": 50}, "steep_angle"),
        ({"marker": None}, "no_marker"),
        ({"field_of_view_cm": 60}, "marker_small"),
        ({"marker_gap_cm": 10, "body": "torso"}, "marker_far"),
    ],
)
def test_each_fault_gets_its_advice(change, advice):
    assert advice in analyze(render(replace(ORDINARY, **change)).jpeg()).warnings


@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (900, 3), (40, 40)])
@pytest.mark.parametrize("level", [0, 128, 255])
def test_a_blank_picture_of_any_shape_has_no_wound(shape, level):
    photo = Photo.from_pixels(np.full((*shape, 3), level, np.uint8))
    assert analyze(photo).status == "no_wound"


def test_a_wound_that_is_hard_to_see_lowers_the_confidence():
    clear = analyze(render(ORDINARY).jpeg()).confidence
    murky = analyze(render(replace(ORDINARY, blur_px=14)).jpeg()).confidence
    assert not clear.needs_check
    assert murky.probability < clear.probability
    assert murky.doubtful


corners = st.tuples(
    st.integers(0, 398), st.integers(0, 298), st.integers(1, 80), st.integers(1, 80)
)
boxes = corners.map(lambda c: Box(c[0], c[1], min(400, c[0] + c[2]), min(300, c[1] + c[3])))


@given(st.lists(boxes, max_size=40))
def test_crops_stay_in_the_photo_and_show_every_wound(wounds):
    size = Size(400, 300)
    crops = [crop_around(group, size, 0.3) for group in group_neighbours(wounds, size)]
    assert len(crops) <= MAX_CROPS
    assert all(crop.intersection(Box.covering(size)) == crop for crop in crops)
    assert all(any(crop.intersection(wound) == wound for crop in crops) for wound in wounds)
