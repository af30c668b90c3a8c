"""The PUSH score of a pressure injury over time."""

from woundtrack.core.healing.progress import Progress
from woundtrack.core.healing.push import Push
from woundtrack.core.healing.series import Method
from woundtrack.core.healing.timeline import span_of, when
from woundtrack.dashboard.charts.frame import (
    TEAL,
    VIOLET,
    Spec,
    layout,
    value_axis,
    visit_trace,
)


def push_figure(progress: Progress) -> Spec:
    """A visit with no total is a gap. Colours tell a ruler's size from a tracing's, as for area."""
    scores = progress.push
    colours = [VIOLET if score.size_method is Method.RULER else TEAL for score in scores]
    trace = visit_trace("PUSH", scores, [_tip(score) for score in scores]) | {
        "y": [score.total for score in scores],
        "mode": "lines+markers",
        "cliponaxis": False,
        "line": {"color": "#94a3b8", "width": 2},
        "marker": {"color": colours, "size": 10},
    }
    axis = value_axis(title={"text": "Points, of 17"}, range=[0, 17.5], dtick=5)
    return {"data": [trace], "layout": layout(span_of(progress), 220, axis) | {"showlegend": False}}


def _tip(score: Push) -> list[str]:
    if score.total is None:
        return []
    method = f", by {score.size_method.noun}" if score.size_method is Method.RULER else ""
    parts = (f"Size: {score.size}{method}", f"Exudate: {score.exudate}", f"Tissue: {score.tissue}")
    return [when(score.day), f"PUSH {score.total}", *parts]
