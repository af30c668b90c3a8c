from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from woundtrack.core.pipeline import open_models
from woundtrack.models.model_set import SHIPPED, ModelSet
from woundtrack.research.datasets import Case
from woundtrack.research.drawn_check import check_on_drawn
from woundtrack.research.photo_scores import WOUND_DICE
from woundtrack.research.tuning_report import Pair, report_on

NOISE = np.array([1, -2, 2, 0, -1, 3, -3, 0]) / 100


def counts(dice, invented=0):
    """Outlines of each Dice, then three photos with no wound."""
    photos = np.zeros((len(dice) + 3, 6, 5), int)
    photos[:-3, 5, 1] = np.round(np.multiply(dice, 1000))
    photos[:-3, 5, 0] = photos[:-3, 0, 1] = 1000 - photos[:-3, 5, 1]
    photos[-3:, 0, 1] = np.arange(3) < invented
    return photos


def report(gain, edited="yes", patients=8, drawn_gain=0, invented=0):
    marks = np.resize(edited.split(" "), 8)
    columns = [{"group": str(at % patients), "edited": marks[at]} for at in range(8)]
    cases = [Case(str(at), "test", Path(), None, None, "set", columns[at]) for at in range(8)]
    held_out = Pair(counts([0.7] * 8)[:-3], counts(0.7 + NOISE + gain)[:-3])
    return report_on(cases, held_out, Pair(counts([0.9]), counts([0.9 + drawn_gain], invented)))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"gain": 0.1}, "is better at the outline on held-out patients. Nothing else"),
        ({"gain": 0.1, "edited": ""}, "is better at the outline"),
        ({"gain": 0.005}, "no better"),
        ({"gain": -0.1}, "is worse at the outline. Keep the old"),
        ({"gain": 0.1, "patients": 2}, "too thin"),
        ({"gain": 0.1, "edited": "no"}, "too thin"),
        ({"gain": -0.1, "edited": "no"}, "lost 0.10 of outline Dice on masks that people accepted"),
        ({"gain": 0.1, "drawn_gain": -0.2}, "but it has lost 0.20 of outline Dice on whole drawn"),
        ({"gain": 0.1, "invented": 2}, "but it finds more wounds where there are none. Keep"),
    ],
)
def test_the_verdict_says_what_the_numbers_allow(options, words):
    assert words in report(**options).verdict


def test_edited_and_unedited_masks_are_apart_and_a_patient_counts_once():
    lines = report(np.resize([0.1, 0], 8), edited="yes no", patients=4).lines
    for masks, gain in {"Edited": 0.1 - 0.0025, "Unedited": 0.0025}.items():
        photos, scores = lines[masks, WOUND_DICE]
        assert (photos, scores.pairs, scores.interval) == (4, 2, None)
        assert scores.difference == pytest.approx(gain)
    low, high = lines["All", WOUND_DICE].scores.interval
    assert low < 0.05 < high


def test_no_held_out_photo_is_thin_evidence():
    none, drawn = counts([])[:0], counts([0.9])
    assert "too thin" in report_on([], Pair(none, none), Pair(drawn, drawn)).verdict


def test_a_set_that_is_only_bolder_is_given_no_more_confidence():
    class Bolder(ModelSet):
        def locate(self, pixels):
            return 3 * super().locate(pixels)

        def segment(self, pixels):
            return tuple(3 * logits for logits in super().segment(pixels))

    old = open_models()
    _, calibration = check_on_drawn([1], old, Bolder(SHIPPED))
    assert calibration.intercept < old.calibration.intercept - 0.1
    assert replace(calibration, intercept=old.calibration.intercept) == old.calibration
