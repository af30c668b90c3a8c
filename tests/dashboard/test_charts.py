from datetime import datetime, timedelta
from itertools import pairwise

import plotly.graph_objects as go
import pytest

from tests.core.courses import START, progress, seen, traced
from woundtrack.core.healing.course import Course, TracedFigures
from woundtrack.core.healing.findings import WoundType
from woundtrack.core.palette import Palette
from woundtrack.dashboard.charts.area import area_figure
from woundtrack.dashboard.charts.push import push_figure
from woundtrack.dashboard.charts.tissue import tissue_figure


def by_name(figure):
    return {trace.name: trace for trace in go.Figure(figure).data}


def area(*visits, kind=WoundType.OTHER, **more):
    return area_figure(Course(kind, visits, **more), progress(*visits, kind=kind, **more))


def tissue(*visits, in_cm2=False):
    return by_name(tissue_figure(progress(*visits), Palette.CLINICAL, in_cm2))


def test_area_lies_on_true_days_with_its_baseline_and_target():
    figure = area(seen(0, 10), seen(2, 9), seen(30, 5), kind=WoundType.VENOUS)
    traces = by_name(figure)
    assert figure["layout"]["xaxis"]["type"] == "date"
    assert traces["Traced area"].x == ("2026-01-01", "2026-01-03", "2026-01-31")
    assert traces["Traced area"].customdata == (["0"], ["2"], ["30"])
    assert traces["Baseline"].y == (10, 10)
    assert (*traces["Four-week target"].x, *traces["Four-week target"].y) == ("2026-01-29", 6)


def test_no_scale_no_wound_and_at_least_all_break_the_line():
    gaps = seen(7, traced(None)), seen(14, TracedFigures(None)), seen(21, traced(1, cut=True))
    traces = by_name(area(seen(0, 4), *gaps, seen(28, 3)))
    assert traces["Traced area"].y == (4, None, None, None, 3)
    assert traces["No scale, so no area"].x == ("2026-01-08",)
    assert traces["No wound outlined"].x == ("2026-01-15",)
    hollow = traces["At least this large"]
    assert (hollow.y, hollow.marker.symbol, hollow.mode) == ((1,), "circle-open", "markers")
    assert "smaller" not in hollow.hovertext[0]


def test_the_ruler_is_a_series_of_its_own():
    traces = by_name(area(seen(0, 4, length_cm=3, width_cm=2), seen(7, length_cm=3, width_cm=1)))
    assert (traces["Traced area"].y, traces["Ruler length × width"].y) == ((4,), (6, 3))
    assert "50% smaller" in traces["Ruler length × width"].hovertext[1]


def test_debridements_changes_of_model_and_the_first_baseline_are_marked():
    traces = by_name(area(seen(0, 4), seen(7, traced(6, model="2"), debrided=True, baseline=True)))
    assert traces["Debridement"].x == traces["Model or scale method changed"].x == ("2026-01-08",)
    assert (traces["First baseline"].y, traces["Baseline"].y) == ((4, 4), (6, 6))


def test_no_line_joins_a_reopened_wound_to_the_one_that_healed():
    traces = area(seen(0, 4), seen(7, 2), seen(60, 1), reopenings=(START + timedelta(60),))["data"]
    assert [trace["y"] for trace in traces if trace["name"] == "Traced area"] == [[4, 2], [1]]


def test_a_visit_without_a_scale_counts_for_shares_but_has_no_cm2():
    visits = seen(0, traced(4, slough=0.25)), seen(7, traced(None, slough=0.5))
    assert tissue(*visits)["Slough"].y == (25, 50)
    assert tissue(*visits, in_cm2=True)["Slough"].y == (1,)
    assert "Other wound bed" in tissue(*visits)


def test_tissue_bars_never_cover_each_other():
    bars = tissue(seen(0, 4), seen(1, 5, before=traced(4)), seen(2, 4), seen(90, 3))["Granulation"]
    middles = [
        1000 * (datetime.fromisoformat(x) - datetime(2026, 1, 1)).total_seconds() for x in bars.x
    ]
    spans = [(x - width / 2, x + width / 2) for x, width in zip(middles, bars.width, strict=True)]
    assert len(spans) == 5
    assert all(left[1] < right[0] for left, right in pairwise(spans))


@pytest.mark.parametrize(("exudate", "total"), [("light", 11), (None, None)])
def test_push_without_a_part_is_a_gap(exudate, total):
    visit = seen(0, length_cm=2, width_cm=3, worst_tissue="slough", exudate=exudate)
    assert by_name(push_figure(progress(visit, kind=WoundType.PRESSURE)))["PUSH"].y == (total,)


def test_a_bar_is_drawn_to_the_whole_bed_and_its_tip_prints_the_studys_shares():
    bar = tissue(seen(0, traced(None, other=0.8)))["Granulation"]
    assert bar.y == (20,)
    assert "Other wound bed: 80%<br>Granulation: 100% of the rest" in bar.hovertext[0]
