"""The shipped set on public `val` photos, so that a change that harms it shows."""

import pytest

from woundtrack.core.pipeline import open_models
from woundtrack.research.datasets import read_cases
from woundtrack.research.evaluation import assess_cases, score_run


@pytest.mark.parametrize(("name", "least_dice"), [("fuseg", 0.84), ("medetec-pressure", 0.9)])
def test_real_wounds_are_outlined_with_no_size_and_few_warnings(shared_data, name, least_dice):
    results = list(assess_cases(read_cases(shared_data / name, "val"), open_models()))
    assert score_run(results)["wound"]["dice_per_photo"] > least_dice
    assert all(assessment.area_cm2 is None for assessment, _ in results)
    faulted = [a for a, _ in results if set(a.warnings) - {"no_marker", "cut_by_frame"}]
    assert len(faulted) <= 0.05 * len(results)
