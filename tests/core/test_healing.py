from datetime import timedelta

import pytest

from tests.core.courses import START, progress, seen, traced
from woundtrack.core.healing.comparison import Row, compare_visits
from woundtrack.core.healing.concerns import clinical_concerns
from woundtrack.core.healing.course import Course, Rules, TracedFigures
from woundtrack.core.healing.findings import WoundType
from woundtrack.core.healing.progress import progress_of
from woundtrack.core.healing.push import push_score, size_points
from woundtrack.core.healing.timeline import lines_of


def concerns(*visits, kind=WoundType.OTHER, **more):
    course = Course(kind, visits, **more)
    return clinical_concerns(course, progress_of(course, Rules()), Rules())


def kinds(*visits, **more):
    return [concern.kind for concern in concerns(*visits, **more)]


def compared(*visits):
    return compare_visits(Course(WoundType.OTHER, visits), visits[-1].visit_id, visits[0].visit_id)


def test_reduction_and_edge_advance_of_a_shrinking_square():
    series = progress(seen(0, 16), seen(7, 9), seen(14, 4)).traced
    assert [point.reduction_pct for point in series.points] == [None, 43.75, 75]
    assert [point.edge_advance_cm for point in series.points] == [None, 0.5, 0.5]
    assert series.baseline.reduction_pct == 75


def test_no_scale_is_a_gap_that_counts_for_tissue_and_no_wound_is_not_zero():
    found = progress(seen(0, 4), seen(7, traced(None, slough=0.25)), seen(14, TracedFigures(None)))
    assert [point.area_cm2 for point in found.traced.points] == [4, None, None]
    assert [point.bed_pct.slough for point in found.tissue] == [0, 25]
    assert found.traced.baseline.reduction_pct is None


def test_the_ruler_is_its_own_series():
    visits = seen(0, 4, length_cm=3, width_cm=2), seen(7, length_cm=3, width_cm=3)
    found = progress(*visits)
    assert [point.area_cm2 for point in found.traced.points] == [4]
    assert (found.leading.method, found.ruler.baseline.reduction_pct) == ("ruler", -50)
    assert kinds(*visits) == kinds(*visits, seen(14, 4)) == ["growth"]
    assert kinds(*visits, seen(14, 4), seen(21, 4)) == []


@pytest.mark.parametrize("partial", [{"cut": True}, {"wraps_around": True}])
def test_at_least_never_heals_but_can_prove_growth(partial):
    series = progress(seen(0, traced(20, **partial)), seen(7, 10), seen(35, traced(1, **partial)))
    assert [point.is_baseline for point in series.traced.points] == [False, True, False]
    assert series.traced.baseline.reduction_pct is None
    assert "grew at least 50%" in concerns(seen(0, 4), seen(7, traced(6, **partial)))[0].reason
    assert kinds(seen(0, traced(4, **partial)), seen(7, 6)) == []
    assert kinds(seen(0, 4), seen(7, 6), seen(14, traced(1, **partial))) == ["growth"]


def test_a_change_of_model_or_scale_is_marked():
    visits = seen(0, 4), seen(3, traced(None)), seen(7, traced(6, method="ruler", model="2"))
    assert progress(*visits).traced.points[2].changes == ("model changed", "scale method changed")
    assert concerns(*visits)[0].reason.endswith("(model changed; scale method changed)")


@pytest.mark.parametrize(
    ("kind", "areas", "day", "met"),
    [
        ("diabetic_foot", {28: 5}, 28, True),
        ("diabetic_foot", {28: 5.01}, 28, False),
        ("venous", {28: 6}, 28, True),
        ("venous", {28: 6.01}, 28, False),
        ("venous", {21: 9}, 21, False),
        ("venous", {35: 1}, 35, True),
        ("venous", {20: 1, 36: 1}, None, None),
        ("venous", {22: 9, 27: 9, 29: 5, 34: 9}, 29, True),
        ("venous", {28: traced(1, cut=True)}, None, None),
        ("venous", {28: traced(7, cut=True)}, 28, False),
    ],
)
def test_four_week_target(kind, areas, day, met):
    visits = seen(0, 10), *(seen(*pair) for pair in areas.items())
    check = progress(*visits, kind=WoundType(kind)).traced.baseline.four_weeks
    assert (check.day_number, check.met) == (day, met)
    assert ("behind_target" in kinds(*visits, kind=WoundType(kind))) == (met is False)


def test_other_types_and_palliative_wounds_have_no_target():
    for options in ({}, {"kind": WoundType.VENOUS, "palliative": True}):
        assert progress(seen(0, 10), seen(28, 10), **options).traced.baseline.four_weeks is None


def test_a_missed_target_outlives_a_new_baseline_until_it_is_reached():
    visits = seen(0, 10), seen(21, 12, baseline=True, debrided=True), seen(28, 9)
    baselines = progress(*visits).traced.baselines
    assert [baseline.reduction_pct for baseline in baselines] == [10, 25]
    assert [concern.reason for concern in concerns(*visits, kind=WoundType.VENOUS)] == [
        "Behind the four-week target from 1 Jan 2026: "
        "traced area 10% smaller on day 28; the target is 40% smaller"
    ]
    assert kinds(*visits, seen(40, 6), kind=WoundType.VENOUS) == []


@pytest.mark.parametrize(
    ("areas", "grown"),
    [
        ((2, 2.3), False),
        ((2, 2.31), True),
        ((1, 1.2), False),
        ((1, 1.21), True),
        ((10, 11, 12), True),
        ((10, 14, 11), False),
    ],
)
def test_growth_must_pass_both_thresholds(areas, grown):
    assert kinds(*(seen(day, area) for day, area in enumerate(areas))) == ["growth"] * grown


def test_debridement_is_never_growth_but_hides_none():
    assert kinds(seen(0, 4, depth_cm=1), seen(7, 8, depth_cm=2, debrided=True), seen(14, 8)) == []
    assert kinds(seen(0, 4), seen(7, before=traced(4)), seen(14, 8)) == []
    assert kinds(seen(0, 4), seen(7, debrided=True), seen(14, 8)) == []
    assert kinds(seen(0, 4), seen(7, 8, before=traced(4))) == []
    assert kinds(seen(0, 4), seen(7, 8, before=traced(6))) == ["growth"]
    assert kinds(seen(0, 8, debrided=True), seen(7, 10)) == ["growth"]


@pytest.mark.parametrize("event", ["merges", "reopenings"])
def test_sizes_start_afresh(event):
    visits = seen(0, 1, exposed_bone=True), seen(50, 8), seen(57, 6)
    options = {event: (START + timedelta(50),)}
    assert [b.reduction_pct for b in progress(*visits, **options).traced.baselines] == [25]
    assert kinds(*visits, **options) == ["exposed_bone"] * (event == "merges")


@pytest.mark.parametrize("events", [("reopenings", "reopenings"), ("merges", "reopenings")])
def test_a_second_fresh_start_leaves_the_first_as_it_was(events):
    visits = seen(0, 16), seen(50, 8), seen(57, 6), seen(99, 2)
    options = {}
    for event, day in zip(events, (50, 99), strict=True):
        options[event] = (*options.get(event, ()), START + timedelta(day))
    series = progress(*visits, **options).traced
    assert [point.reduction_pct for point in series.points] == [None, None, 25, None]
    assert [len(line) for line in lines_of(series)] == [1, 2, 1]
    across = compare_visits(Course(WoundType.OTHER, visits, **options), "0", "50")
    assert (across.edge_advance_cm, "in between" in across.sentence) == (None, True)


def test_concerns_come_in_order_with_reasons():
    first = seen(0, 10, pain=2, depth_cm=0.5, exudate="none", infection_signs=["warmth"])
    worse = {"pain": 5, "depth_cm": 1, "exudate": "heavy", "exposed_bone": True}
    last = seen(28, traced(12, slough=0.4), infection_signs=["warmth", "pus"], **worse)
    assert [concern.reason for concern in concerns(first, last, kind=WoundType.VENOUS)] == [
        "New signs of infection on 29 Jan 2026: pus",
        "Bone exposed on 29 Jan 2026",
        "Pain rose from 2 to 5 on 29 Jan 2026",
        "Depth rose from 0.5 to 1 cm on 29 Jan 2026",
        "Exudate rose from none to heavy on 29 Jan 2026",
        "Traced area grew 20% since 1 Jan 2026: 10.0 cm² to 12.0 cm² on 29 Jan 2026",
        "Slough rose from 0% to 40% on 29 Jan 2026",
        "Behind the four-week target from 1 Jan 2026: "
        "traced area 20% larger on day 28; the target is 40% smaller",
    ]


def test_a_blank_is_neither_zero_nor_an_all_clear():
    assert kinds(seen(0), seen(7, pain=8, depth_cm=2, exudate="heavy")) == []
    assert kinds(seen(0, pain=0), seen(7), seen(14, pain=3)) == ["pain"]
    infected = seen(0, infection_signs=["pus"])
    assert kinds(infected, seen(7)) == ["infection"]
    assert kinds(infected, seen(7, infection_signs=[])) == []


def test_the_same_slough_in_a_closing_wound_is_not_more_slough():
    assert kinds(seen(0, traced(8, slough=0.25)), seen(7, traced(4, slough=0.5))) == []


@pytest.mark.parametrize(
    ("points", "least", "most"),
    [
        (1, 0.001, 0.249),
        (2, 0.25, 0.649),
        (3, 0.65, 1.049),
        (4, 1.05, 2.049),
        (5, 2.05, 3.049),
        (6, 3.05, 4.049),
        (7, 4.05, 8.049),
        (8, 8.05, 12.049),
        (9, 12.05, 24.049),
        (10, 24.05, 900),
    ],
)
def test_push_size_boundaries(points, least, most):
    assert size_points(least, 1) == size_points(most, 1) == points


@pytest.mark.parametrize(
    ("exudate", "name"), list(enumerate(["none", "light", "moderate", "heavy"]))
)
@pytest.mark.parametrize(
    ("tissue", "worst"), list(enumerate(["epithelial", "granulation", "slough", "eschar"], 1))
)
def test_push_sums_its_parts(exudate, name, tissue, worst):
    visit = seen(0, length_cm=5, width_cm=5, exudate=name, worst_tissue=worst)
    assert push_score(visit).total == 10 + exudate + tissue


def test_push_has_no_total_with_a_part_unknown():
    parts = {"exudate": "light", "worst_tissue": "slough"}
    assert push_score(seen(0, traced(4, head_confirmed=True), **parts)).total == 6 + 1 + 3
    assert push_score(seen(0, exudate="none", worst_tissue="closed")).total == 0
    for visit in (
        seen(0, 4, **parts),
        seen(0, traced(4, cut=True, head_confirmed=True), **parts),
        seen(0, length_cm=1, width_cm=1, worst_tissue="slough"),
        seen(0, length_cm=1, width_cm=1, exudate="light"),
        seen(0, 4, exudate="none", worst_tissue="closed"),
    ):
        assert push_score(visit).total is None


def test_comparison():
    result = compared(seen(0, traced(16, slough=0.5), pain=4), seen(14, 4, pain=1, depth_cm=1))
    assert result.sentence == (
        "After 14 days the traced area is 75% smaller, from 16.0 cm² to 4.00 cm²."
    )
    assert result.edge_advance_cm == 1
    assert {
        Row("Slough", "50%", "0%", "−50 points"),
        Row("Pain, 0 to 10", "4", "1", "−3"),
        Row("Depth", "", "1 cm"),
    } <= set(result.rows)


@pytest.mark.parametrize(
    ("visits", "words"),
    [
        ((seen(0, 8), seen(7, traced(2, cut=True))), "wound was out of sight on 8 Jan 2026."),
        ((seen(0, traced(8, cut=True)), seen(7, 2)), "No change can be stated: part of the wound"),
        ((seen(0, 8), seen(7, length_cm=1, width_cm=1)), "cannot be compared"),
        ((seen(0, 8), seen(7, TracedFigures(None))), "cannot be compared"),
        ((seen(0, 4), seen(3, debrided=True), seen(7, 8)), "(debrided in between)"),
        ((seen(0, 4, debrided=True), seen(7, 2)), "to 2.00 cm²."),
        ((seen(0, 6, before=traced(4)),), "50% larger, from 4.00 cm² to 6.00 cm² (debrided"),
        ((seen(0, 50), seen(90, 0.1)), "over 99% smaller"),
    ],
)
def test_the_sentence_claims_no_more_than_is_known(visits, words):
    assert words in compared(*visits).sentence


def test_a_compared_trace_of_tissue_never_reads_as_none_and_an_edge_says_which_way_it_went():
    rows = compared(seen(0, traced(4, slough=0.003)), seen(7, 9)).rows
    assert Row("Slough", "<1%", "0%", "unchanged") in rows
    assert Row("Edge advance", "", "", "0.50 cm outward") in rows


def test_reasons_and_comparisons_print_the_studys_shares_beside_other_wound_bed():
    visits = seen(0, traced(4, other=0.8)), seen(7, traced(4, slough=0.25, other=0.5))
    assert [concern.reason for concern in concerns(*visits)] == [
        "More slough: from (80% other wound bed; of the rest, 0% slough) "
        "to (50% other wound bed; of the rest, 50% slough) on 8 Jan 2026"
    ]
    assert compared(*visits).rows[-4:-1] == (
        Row("Other wound bed", "80%", "50%", "−30 points"),
        Row("Granulation", "100% of the rest", "50% of the rest", "−50 points"),
        Row("Slough", "0% of the rest", "50% of the rest", "+50 points"),
    )


def test_compared_lengths_read_as_on_the_visits_own_page():
    rows = compared(seen(0, 144, depth_cm=0.25), seen(7, 81, depth_cm=0.04)).rows
    assert Row("Depth", "0.25 cm", "0.04 cm", "−0.21 cm") in rows
    assert Row("Longest axis", "12.0 cm", "9.00 cm", "−3.00 cm") in rows


def test_a_second_visit_on_one_day_is_compared_with_an_earlier_day():
    first = seen(0, 16, pain=2, infection_signs=[])
    worse = seen(7, traced(9, slough=0.5), pain=6, infection_signs=["pus"])
    assert kinds(first, worse, worse) == kinds(first, worse) == ["infection", "pain", "tissue"]
    last = progress(first, worse, seen(7, 4)).traced.latest
    assert (last.edge_advance_cm, last.advance_since) == (1, START)
    assert progress(seen(0, 16), seen(0, 9)).traced.latest.edge_advance_cm is None
    assert "since 1 Jan" in concerns(seen(0, 4), seen(7, 6), seen(7, 9))[0].reason
    assert kinds(seen(0, 4), seen(7, 6), seen(7, 9, debrided=True)) == ["growth"]


def test_pain_that_rises_within_a_day_is_a_concern():
    assert kinds(seen(0, pain=2), seen(0, pain=8)) == ["pain"]
