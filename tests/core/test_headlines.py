from dataclasses import astuple
from datetime import timedelta

import pytest

from tests.core.courses import START, progress, seen, traced
from woundtrack.core.healing.findings import WoundType
from woundtrack.core.healing.headlines import baseline_offer, headlines


def read(*visits, today=30, **more):
    groups = headlines(progress(*visits, **more), START + timedelta(today))
    return [{one.label: astuple(one)[1:] for one in group} for group in groups]


def test_a_shrinking_venous_ulcer():
    assert read(seen(0, 16), seen(7, 9), seen(28, 4), kind=WoundType.VENOUS) == [
        {
            "Traced area": ("4.00 cm²", "On 29 Jan 2026"),
            "Since the baseline": ("75% smaller", "From 16.0 cm² on 1 Jan 2026"),
            "Four-week target": ("Met", "75% smaller on day 28; the target is 40% smaller"),
            "Edge advance": ("0.50 cm inward", "Since 8 Jan 2026"),
        }
    ]


def test_a_reduction_names_its_own_day_when_the_last_area_is_at_least():
    [group] = read(seen(0, 16), seen(7, 12), seen(14, traced(2, cut=True)))
    assert group == {
        "Traced area": ("at least 2.00 cm²", "On 15 Jan 2026"),
        "Since the baseline": (
            "25% smaller",
            "From 16.0 cm² on 1 Jan 2026 to 12.0 cm² on 8 Jan 2026",
        ),
    }


@pytest.mark.parametrize(("today", "value"), [(35, "6.00 cm²"), (36, "Not assessed")])
def test_a_target_is_an_aim_until_its_last_day_has_passed(today, value):
    [group] = read(seen(0, 10), today=today, kind=WoundType.VENOUS)
    assert group["Four-week target"][0] == value


def test_a_new_baseline_keeps_the_first_and_its_missed_target_in_view():
    visits = seen(0, 10), seen(21, 12, debrided=True, baseline=True), seen(28, 9)
    [group] = read(*visits, kind=WoundType.VENOUS)
    assert group["Since the baseline"][0] == "25% smaller"
    assert group["Since the first baseline"][0] == "10% smaller"
    assert group["First four-week target"][0] == "Not met"


def test_the_series_measured_last_comes_first_with_the_push_score():
    ruled = seen(7, length_cm=2, width_cm=3, exudate="light", worst_tissue="slough")
    ruler, tracing = read(seen(0, 4), ruled, kind=WoundType.PRESSURE)
    assert list(ruler) == ["Ruler length × width", "PUSH"]
    assert ruler["PUSH"] == ("11 of 17", "On 8 Jan 2026")
    assert list(tracing) == ["Traced area"]


def test_no_size_gives_no_headline():
    assert read(seen(0, traced(None)), seen(7, pain=3)) == []


def test_a_baseline_is_offered_at_the_last_debridement_until_it_is_taken():
    start, later = (seen(0, 4), seen(7, 6, debrided=True)), seen(21, 5)
    assert baseline_offer(progress(*start, seen(14, 7, debrided=True), later)).visit_id == "14"
    assert not baseline_offer(progress(*start, seen(14, 7, debrided=True, baseline=True), later))
    assert not baseline_offer(progress(seen(0, 4), seen(7, traced(6, cut=True), debrided=True)))
