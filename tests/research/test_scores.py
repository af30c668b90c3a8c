import numpy as np
import pytest

from woundtrack.research.scores import confusion, summarise


def photo(truth, labels):
    return confusion(np.array([truth], np.uint8), np.array([labels], np.uint8))


def test_a_miss_scores_zero_and_an_empty_truth_is_left_out():
    found = photo([1, 1, 1, 1, 0], [1, 1, 1, 1, 0])
    missed, invented = photo([1, 0], [0, 0]), photo([0, 0], [2, 0])
    wound = summarise([found, missed, invented])["wound"]
    assert (wound["dice_pooled"], wound["dice_per_photo"]) == (0.8, 0.5)
    assert (wound["missed"], wound["invented"]) == (1, 1)
    assert wound["dice_per_photo_interval"] == [0, 1]


def test_unknown_pixels_count_for_nothing_and_unnamed_ones_only_for_the_outline():
    scores = summarise([photo([1, 1, 2, 2, 254, 255], [1, 1, 1, 2, 3, 3])])
    assert scores["wound"]["dice_pooled"] == 1
    assert scores["granulation"]["dice_pooled"] == 0.8
    assert scores["slough"]["dice_pooled"] == pytest.approx(2 / 3, abs=1e-4)
    assert scores["eschar"]["dice_pooled"] is None
    errors = [scores[name]["share_error"] for name in ("granulation", "slough", "eschar")]
    assert errors == [0.25, 0.25, 0]


def test_iou_and_the_mean_over_the_tissues_in_the_truth():
    scores = summarise([photo([1, 1, 2, 2], [1, 1, 1, 2]), photo([1, 1, 1, 1], [1, 0, 0, 3])])
    assert scores["granulation"]["iou_pooled"] == pytest.approx(3 / 7, abs=1e-4)
    assert scores["granulation"]["iou_per_photo"] == pytest.approx((2 / 3 + 1 / 4) / 2, abs=1e-4)
    assert scores["tissue_mean"]["iou_pooled"] == pytest.approx((3 / 7 + 1 / 2) / 2, abs=1e-4)
    assert scores["tissue_mean"]["tissues"] == ["granulation", "slough"]
    assert scores["eschar"]["invented"] == 1


def test_photos_without_tissue_labels_leave_tissue_scores_alone():
    labelled, outlined = photo([1, 1, 0], [1, 0, 0]), photo([254, 0, 0], [1, 1, 1])
    assert summarise([labelled, outlined])["granulation"] == summarise([labelled])["granulation"]


def test_one_patients_photos_are_resampled_together():
    photos = [photo([1], [1])] * 20 + [photo([1], [0])] * 20
    alone, grouped = summarise(photos), summarise(photos, ["a"] * 20 + ["b"] * 20)
    assert alone["wound"]["dice_per_photo_interval"] == pytest.approx([0.35, 0.65], abs=0.03)
    assert grouped["wound"]["dice_per_photo_interval"] == [0, 1]
    assert grouped["resampled"] == {"unit": "group", "count": 2}
    assert summarise(photos, ["a"] * 40)["wound"]["dice_pooled_interval"] is None
