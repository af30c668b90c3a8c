"""The browser's plots, as dictionaries in Plotly's schema. Each point carries its case's number."""

from collections.abc import Sequence
from html import escape

import numpy as np

from woundtrack.core.labels import Tissue
from woundtrack.core.wording import TISSUE_NAMES
from woundtrack.dashboard.charts.frame import GRID, SLATE, TEAL, Spec
from woundtrack.research.photo_scores import MEAN_DICE, Measure
from woundtrack.research.runs import Run
from woundtrack.research.selection import BlandAltman, pooled_confusion

_PREDICTED = ["Outside", *(TISSUE_NAMES[tissue].split()[0] for tissue in Tissue)]
_TRUE = [*_PREDICTED, "Unnamed"]
_SPREAD = 0.55
# A browser takes a second to draw ten thousand points, most of which hide each other.
CROWD = 200
# About one point's width and height, in each plot's units.
_SCORE_CELL, _SHARE_CELL = (0.02, 0.11), (2, 4)


def distribution_figure(run: Run, chosen: Sequence[int], measures: Sequence[Measure]) -> Spec:
    """A row for each measure: its quartiles, and every photo."""
    # Steps of the golden ratio keep points apart better than chance does.
    heights = (np.arange(len(run.photos)) * 0.618 % 1 - 0.5) * _SPREAD
    boxes, known = [], []
    for row, measure in enumerate(measures):
        scores = run.scores[measure]
        if own := [at for at in chosen if np.isfinite(scores[at])]:
            box = {"type": "box", "x": scores[own], "y0": row, "orientation": "h", "width": 0.7}
            line = {"line": {"color": SLATE, "width": 1}, "fillcolor": GRID}
            boxes.append(box | line | {"boxpoints": False, "hoverinfo": "skip"})
            places = np.c_[scores[own], row + heights[own]]
            known.append(_points(run, own, places, _SCORE_CELL, "%{x:.3f}"))
    names = ["Tissue mean" if one is MEAN_DICE else one.label.split()[0] for one in measures]
    rows = {"tickvals": list(range(len(names))), "ticktext": names, "showgrid": False}
    y_axis = rows | {"range": [len(names) - 0.5, -0.5]}
    return _figure([*boxes, *known], 60 + 56 * len(names), {"range": [-0.03, 1.03]}, y_axis)


def confusion_figure(run: Run, chosen: Sequence[int]) -> Spec:
    matrix = pooled_confusion(run, chosen)
    rows = np.flatnonzero(np.isfinite(matrix[:, 0]))
    cells = {
        "type": "heatmap",
        "x": _PREDICTED,
        "y": [_TRUE[row] for row in rows],
        "z": matrix[rows].tolist(),
        "zmin": 0,
        "zmax": 1,
        "colorscale": [[0, "#f3f6f7"], [1, "#6fc2b8"]],
        "showscale": False,
        "texttemplate": "%{z:.1%}",
        "textfont": {"color": "#1c2b33"},
        "hoverinfo": "skip",
        "xgap": 2,
        "ygap": 2,
    }
    y_axis = _titled("Truth", autorange="reversed", showgrid=False)
    return _figure([cells], 100 + 48 * len(rows), _titled("Predicted", showgrid=False), y_axis)


def agreement_figure(run: Run, agreement: BlandAltman) -> Spec:
    places = np.c_[agreement.means, agreement.differences]
    points = _points(run, agreement.positions, places, _SHARE_CELL, "%{y:+.1f}")
    lines = [
        {"type": "scatter", "mode": "lines", "x": [-3, 103], "y": [level] * 2, "hoverinfo": "skip"}
        | {"line": {"color": SLATE, "width": 1, "dash": dash}}
        for level, dash in zip(agreement.limits or (), ("dash", "solid", "dash"), strict=False)
    ]
    x_axis = _titled("Mean of both shares, %", range=[-3, 103])
    return _figure([*lines, points], 280, x_axis, _titled("Predicted − true, points"))


def _points(
    run: Run, positions: Sequence[int], places: np.ndarray, cell: tuple[float, float], tip: str
) -> Spec:
    """In a crowd, one photo stands for all in its cell. So every outlier stays."""
    if is_crowd := len(positions) > CROWD:
        kept = np.sort(np.unique(places // cell, axis=0, return_index=True)[1])
        positions, places = [positions[at] for at in kept], places[kept]
    return {
        "type": "scatter",
        "mode": "markers",
        "x": places[:, 0],
        "y": places[:, 1],
        "customdata": [[str(at + 1)] for at in positions],
        "hovertext": [escape(run.photos[at].id, quote=False) for at in positions],
        "hovertemplate": f"%{{hovertext}}<br>{tip}<extra></extra>",
        "marker": {"color": TEAL, "size": 6 if is_crowd else 9, "opacity": 0.7},
    }


def _titled(title: str, **axis: object) -> Spec:
    return {"title": {"text": title}, **axis}


def _figure(traces: Sequence[Spec], height: int, x_axis: Spec, y_axis: Spec) -> Spec:
    # Fixed axes let a finger on the chart scroll the page.
    axis = {"fixedrange": True, "gridcolor": GRID, "zeroline": False, "automargin": True}
    layout = {"height": height, "margin": {"l": 8, "r": 8, "t": 8, "b": 8}, "showlegend": False}
    behaviour = {"dragmode": False, "hovermode": "closest"}
    axes = {"xaxis": axis | x_axis, "yaxis": axis | y_axis}
    return {"data": list(traces), "layout": layout | behaviour | axes}
