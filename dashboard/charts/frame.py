"""What every chart shares: a true time axis, and points that name their visit.

Figures are plain dictionaries in Plotly's schema. They hold none of people's own words.
"""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any, Protocol, TypeAlias

from woundtrack.core.healing.progress import Progress
from woundtrack.core.healing.series import Phase
from woundtrack.core.wording import format_day

Spec: TypeAlias = dict[str, Any]
Span: TypeAlias = tuple[date, date]

TEAL, VIOLET, SLATE, GRID = "#0f766e", "#6d5bd0", "#64748b", "#e9edf1"

# Any less, and the axis would mark hours.
_LEAST_MARGIN_DAYS = 3
_WEEKLY_TICKS_UP_TO = timedelta(45)


class Dated(Protocol):
    @property
    def visit_id(self) -> str: ...

    @property
    def day(self) -> date: ...


def span_of(progress: Progress, with_targets: bool = True) -> Span:
    """The same days for all of a wound's charts, so that they line up."""
    both = (progress.traced, progress.ruler)
    checks = [one.four_weeks for series in both for one in series.baselines if with_targets]
    days = [
        *(point.day for series in both for point in series.points),
        *(check.due_on for check in checks if check),
        *(score.day for score in progress.push if score.total is not None),
        *progress.debridements,
    ]
    first, last = min(days), max(days)
    margin = timedelta(max(_LEAST_MARGIN_DAYS, (last - first).days // 30))
    return first - margin, last + margin


def when(day: date, phase: Phase = Phase.ROUTINE) -> str:
    return format_day(day) + ("" if phase is Phase.ROUTINE else f", {phase.label.lower()}")


def visit_trace(name: str, points: Sequence[Dated], tips: Sequence[Sequence[str]]) -> Spec:
    """`tips` holds the lines that each point shows under the pointer."""
    return {
        "type": "scatter",
        "name": name,
        "x": [point.day.isoformat() for point in points],
        "customdata": [[point.visit_id] for point in points],
        "hovertext": ["<br>".join(lines) for lines in tips],
        "hovertemplate": "%{hovertext}<extra></extra>",
        "unselected": {"marker": {"opacity": 1}},
    }


def value_axis(**more: object) -> Spec:
    return {
        "rangemode": "tozero",
        "fixedrange": True,
        "gridcolor": GRID,
        "zerolinecolor": GRID,
        "automargin": False,
        "nticks": 6,
        **more,
    }


def layout(span: Span, height: int, y_axis: Spec) -> Spec:
    return {
        "height": height,
        "margin": {"l": 52, "r": 8, "t": 8, "b": 40},
        "xaxis": {
            "type": "date",
            "range": [day.isoformat() for day in span],
            "tickformat": "%-d %b\n%Y",
            **_ticks(span),
            "tickangle": 0,
            # Fixed axes let a finger on the chart scroll the page.
            "fixedrange": True,
            "showgrid": False,
        },
        "yaxis": y_axis,
        "dragmode": False,
        "barmode": "stack",
        "hovermode": "closest",
        "hoverlabel": {"align": "left"},
        "showlegend": True,
        "legend": {
            "orientation": "h",
            "traceorder": "normal",
            "x": 0,
            "y": 1.03,
            "yanchor": "bottom",
            # Hiding a series would hide a tissue, or a baseline.
            "itemclick": False,
            "itemdoubleclick": False,
        },
    }


def _ticks(span: Span) -> Spec:
    """Weeks from the first visit. Left to itself, Plotly marks other days for bars than lines."""
    if span[1] - span[0] > _WEEKLY_TICKS_UP_TO:
        return {"nticks": 7}
    first = span[0] + timedelta(_LEAST_MARGIN_DAYS)
    return {"tick0": first.isoformat(), "dtick": timedelta(7) / timedelta(milliseconds=1)}
