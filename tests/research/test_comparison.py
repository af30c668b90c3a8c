from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from woundtrack.core.errors import InputError
from woundtrack.core.labels import Tissue
from woundtrack.research.comparison import compare_runs, paired_difference
from woundtrack.research.masks import SOME_TISSUE
from woundtrack.research.photo_scores import DICE, WOUND_DICE
from woundtrack.research.runs import Run, ScoredPhoto
from woundtrack.research.scores import confusion
from woundtrack.research.selection import BlandAltman, Filters, invented, worst_first

# Student's hours of sleep gained on two drugs. R gives t = 4.06, p = 0.002833, 0.70 to 2.46.
DRUG_1 = np.array([0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0])
DRUG_2 = np.array([1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4])


def run(*photos):
    """From (id, group, truth, labels), the last two as digits."""
    scored = []
    for id, group, *masks in photos:
        counts = confusion(*(np.array(list(mask), np.uint8) for mask in masks)).tolist()
        scored.append(ScoredPhoto(id, "set", group, {"group": group}, masks[0], counts, False))
    return Run(Path(), {"wound": {}}, scored)


def test_differences_that_are_not_normal_go_to_wilcoxon():
    result = paired_difference(DRUG_1, DRUG_2)
    assert (result.test, result.shapiro_p) == ("Wilcoxon", pytest.approx(0.0333, abs=1e-4))
    # All nine that differ do so in one direction.
    assert result.p == pytest.approx(2 / 2**9)
    assert result.difference == pytest.approx(1.58)
    assert result.interval == pytest.approx((0.95, 2.35), abs=0.15)


def test_normal_differences_go_to_the_paired_t_test():
    first, second = np.delete(DRUG_1, 8), np.delete(DRUG_2, 8)
    result, expected = paired_difference(first, second), stats.ttest_rel(second, first)
    assert (result.test, result.p) == ("paired t", pytest.approx(expected.pvalue))
    assert result.interval == pytest.approx(expected.confidence_interval())


@pytest.mark.filterwarnings("error")
def test_too_few_identical_and_evenly_shifted_pairs():
    few, same = paired_difference(DRUG_1[:2], DRUG_2[:2]), paired_difference(DRUG_1, DRUG_1)
    assert (few.test, few.p, same.test, same.p) == ("too few", None, "identical", None)
    assert paired_difference(DRUG_1, DRUG_1 + 0.1).p == pytest.approx(2 / 2**10)


def test_photos_pair_by_id_and_truth_and_a_patient_counts_once():
    first = run(*((id, "p" if id < "c" else id, "1111", "1000") for id in "abcde"))
    second = run(*((id, id, "1111", "1111") for id in "cba"), ("d", "d", "1110", "1110"))
    comparison = compare_runs(first, second)
    assert (comparison.photos, comparison.unpaired, comparison.unit) == (3, (2, 1), "group")
    assert comparison.differences[WOUND_DICE].pairs == 2
    each = compare_runs(first, second, each_photo=True).differences
    assert (each[WOUND_DICE].pairs, each[WOUND_DICE].difference) == (3, pytest.approx(0.6))
    assert (each[WOUND_DICE].p, each[WOUND_DICE].p_holm) == (0.25, 0.75)
    with pytest.raises(InputError, match="share no photo"):
        compare_runs(first, run(("z", "z", "1", "1")))


def test_tissue_found_where_the_truth_names_none_is_not_invented():
    photos = run(("a", "a", [1, SOME_TISSUE], "13"), ("b", "b", "10", "13"), ("c", "c", "33", "33"))
    assert invented(photos, DICE[Tissue.ESCHAR]).tolist() == [False, True, False]


def test_worst_first_with_filters_and_the_limits_of_agreement():
    photos = run(
        ("rightly empty", "a", "0000", "0000"),
        ("good", "a", "1122", "1112"),
        ("poor", "b", "1111", "1000"),
        ("invented", "B", "0000", "2000"),
        ("missed", "b", "2222", "0000"),
    )
    assert worst_first(photos, WOUND_DICE, Filters()) == [3, 4, 2, 1, 0]
    assert worst_first(photos, WOUND_DICE, Filters(Tissue.SLOUGH)) == [4, 1]
    assert worst_first(photos, WOUND_DICE, Filters(column="group", value="b")) == [3, 4, 2]
    assert worst_first(photos, DICE[Tissue.SLOUGH], Filters(worse_than=0.5)) == [3, 4]
    agreement = BlandAltman.of(photos, range(5), Tissue.GRANULATION)
    assert (agreement.positions, agreement.unpredicted) == ([1, 2], 1)
    assert agreement.limits == pytest.approx((12.5 - 34.65, 12.5, 12.5 + 34.65), abs=0.01)
