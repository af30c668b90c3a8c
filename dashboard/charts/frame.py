"""What every chart shares: a true time axis, and points that name their visit.

Figures are plain dictionaries in Plotly's schema. They hold none of people's own words.
"""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, TypeAlias

from woundtrack.core.healing.timeline import LEAST_MARGIN_DAYS, Dated, Span

Spec: TypeAlias = dict[str, Any]

TEAL, VIOLET, SLATE, GRID = "#0f766e", "#6d5bd0", "#64748b", "#e9edf1"

_WEEKLY_TICKS_UP_TO = timedelta(45)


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
    first = span[0] + timedelta(LEAST_MARGIN_DAYS)
    return {"tick0": first.isoformat(), "dtick": timedelta(7) / timedelta(milliseconds=1)}
