"""Area over time, with baselines, four-week targets and debridements."""

from collections.abc import Iterator, Sequence
from datetime import date

from woundtrack.core.healing.course import Course
from woundtrack.core.healing.progress import Progress
from woundtrack.core.healing.series import AreaPoint, Method, Series
from woundtrack.core.healing.timeline import Event, events_of, lines_of, span_of, when
from woundtrack.core.wording import format_area, format_change, format_day
from woundtrack.dashboard.charts.frame import (
    SLATE,
    TEAL,
    VIOLET,
    Spec,
    layout,
    value_axis,
    visit_trace,
)

_LOOKS = {Method.TRACED: (TEAL, "circle"), Method.RULER: (VIOLET, "square")}
_EVENT_SYMBOLS = {
    Event.DEBRIDEMENT: "triangle-down",
    Event.CHANGE: "diamond",
    Event.NO_SCALE: "x",
    Event.NO_WOUND: "x-open",
}
_IMPORTED_FILL = "#9ca3af"
_EVENT_ROW_HEIGHT = 0.07


def area_figure(course: Course, progress: Progress) -> Spec:
    span, both = span_of(progress), (progress.traced, progress.ruler)
    events = list(_events(course, progress.traced))
    traces = [
        *(trace for series in both for trace in series_traces(series)),
        *(trace for series in both for trace in _references(series, span[1])),
        *events,
    ]
    named = set()
    for trace in traces:
        trace.setdefault("showlegend", trace["name"] not in named)
        named.add(trace["name"])
    frame = layout(span, 340, value_axis(title={"text": "cm²"}))
    if events:
        # They have a shaded strip of their own above the areas, so that none reads as a size.
        foot = 1 - _EVENT_ROW_HEIGHT * len(events)
        frame["yaxis"]["domain"] = [0, foot - 0.03]
        frame["yaxis2"] = value_axis(domain=[foot, 1], range=[len(events), 0], visible=False)
        frame["shapes"] = [_strip(foot), *map(_upright_line, progress.debridements)]
    return {"data": traces, "layout": frame}


def series_traces(series: Series, marker_size: int = 10) -> Iterator[Spec]:
    """The line joins whole areas only, so an "at least" area never looks like healing."""
    colour, symbol = _LOOKS[series.method]
    name = series.method.noun.capitalize()
    marker = {"color": colour, "size": marker_size if len(series.points) < 40 else 6}
    for points in lines_of(series):
        if any(point.whole_cm2 is not None for point in points):
            yield _area_trace(name, points) | {
                "y": [point.whole_cm2 for point in points],
                "mode": "lines+markers",
                "line": {"color": colour, "width": 2},
                "marker": marker | {"symbol": symbol},
            }
    if imported := [p for p in series.points if p.whole_cm2 and p.tracing and p.tracing.imported]:
        yield _area_trace("Imported", imported) | {
            "y": [point.area_cm2 for point in imported],
            "mode": "markers",
            "marker": marker
            | {"symbol": symbol, "color": _IMPORTED_FILL, "line": {"color": colour, "width": 1}},
        }
    if partial := [p for p in series.points if p.at_least and p.area_cm2 is not None]:
        yield _area_trace("At least this large", partial) | {
            "y": [point.area_cm2 for point in partial],
            "mode": "markers",
            "marker": marker | {"symbol": f"{symbol}-open", "line": {"width": 2}},
        }


def _area_trace(name: str, points: Sequence[AreaPoint]) -> Spec:
    return visit_trace(name, points, [_tip(point) for point in points]) | {"cliponaxis": False}


def _tip(point: AreaPoint) -> list[str]:
    lines = [when(point.day, point.phase)]
    if point.area_cm2 is not None:
        method = Method.TRACED if point.tracing else Method.RULER
        lines.append(f"{method.noun.capitalize()}: {format_area(point.area_cm2, point.at_least)}")
    if point.tracing and point.tracing.imported:
        lines.append("Imported, not measured here")
    if point.is_baseline:
        lines.append("Baseline")
    if point.reduction_pct is not None:
        lines.append(f"{format_change(point.reduction_pct).capitalize()} since the baseline")
    return lines + [change.capitalize() for change in point.changes]


def _references(series: Series, until: date) -> Iterator[Spec]:
    colour = _LOOKS[series.method][0]
    for baseline in series.baselines:
        start, check = baseline.point, baseline.four_weeks
        opacity = 0.8 if baseline is series.baseline else 0.4
        line = {"type": "scatter", "opacity": opacity, "hoverinfo": "skip"}
        yield line | {
            "name": "Baseline" if baseline is series.baseline else "First baseline",
            "x": [start.day.isoformat(), until.isoformat()],
            "y": [start.area_cm2] * 2,
            "mode": "lines",
            "line": {"color": colour, "width": 1.5, "dash": "dot"},
        }
        if check:
            yield line | {
                "name": "Path to the target",
                "showlegend": False,
                "x": [start.day.isoformat(), check.due_on.isoformat()],
                "y": [start.area_cm2, check.target_cm2],
                "mode": "lines",
                "line": {"color": colour, "width": 1, "dash": "dash"},
            }
            yield {
                "type": "scatter",
                "name": "Four-week target",
                "x": [check.due_on.isoformat()],
                "y": [check.target_cm2],
                "mode": "markers",
                "opacity": opacity,
                "marker": {"color": colour, "symbol": "star", "size": 13},
                "hovertemplate": f"Target for {series.method.noun}:<br>"
                f"{format_area(check.target_cm2)} by {format_day(check.due_on)}<extra></extra>",
            }


def _events(course: Course, traced: Series) -> Iterator[Spec]:
    for row, (event, points) in enumerate(events_of(course, traced).items()):
        name, symbol = event.value, _EVENT_SYMBOLS[event]
        yield visit_trace(name, points, [(when(point.day), name) for point in points]) | {
            "y": [row + 0.5] * len(points),
            "yaxis": "y2",
            "mode": "markers",
            "marker": {"color": SLATE, "symbol": symbol, "size": 10},
        }


def _strip(foot: float) -> Spec:
    place = {"xref": "paper", "x0": 0, "x1": 1, "yref": "paper", "y0": foot, "y1": 1}
    return {"type": "rect", **place, "layer": "below", "fillcolor": "#f3f6f7", "line": {"width": 0}}


def _upright_line(day: date) -> Spec:
    place = {"x0": day.isoformat(), "x1": day.isoformat(), "yref": "paper", "y0": 0, "y1": 1}
    return {"type": "line", **place, "layer": "below", "line": {"color": "#cbd5e1", "width": 1}}
