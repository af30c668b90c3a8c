"""The wound page's three charts, for paper."""

from reportlab.graphics.charts.utils import find_good_grid
from reportlab.lib.colors import HexColor

from woundtrack.core.healing.course import Course
from woundtrack.core.healing.progress import Progress
from woundtrack.core.healing.series import Baseline, Method, Series
from woundtrack.core.healing.timeline import Event, bar_slots, events_of, lines_of, span_of
from woundtrack.core.labels import Tissue
from woundtrack.core.palette import Palette
from woundtrack.exchange.pdf.drawing import Sketch, Swatch, key, pen, tissue_block, tissue_key
from woundtrack.exchange.pdf.plot import Plot, mark, stroke
from woundtrack.exchange.pdf.type import ACCENT, MUTED, SHADE, Drawn

_LOOKS = {Method.TRACED: (ACCENT, "circle"), Method.RULER: (HexColor("#6d5bd0"), "square")}
_EVENT_MARKS = {
    Event.DEBRIDEMENT: mark("triangle", MUTED),
    Event.CHANGE: mark("diamond", MUTED),
    Event.NO_SCALE: mark("cross", MUTED),
    Event.NO_WOUND: mark("diamond", MUTED, hollow=True),
}
_EVENT_ROW = 9
_DOTS, _FAR_DOTS, _DASHES = (1, 2), (1, 5), (4, 2)


def area_chart(course: Course, progress: Progress, width: float, height: float) -> list[Drawn]:
    both, events = (progress.traced, progress.ruler), events_of(course, progress.traced)
    largest = max(point.area_cm2 or 0 for series in both for point in series.points)
    _, top, step = find_good_grid(0, 1.03 * largest or 1, n=(3, 4, 5))
    plot = Plot(span_of(progress), width, height, top, step, "cm²")

    def paint(canvas: Drawn) -> None:
        plot.draw_axes(canvas)
        # Events have a strip of their own above the areas, so that none reads as a size.
        left = plot.x(plot.span[0])
        with pen(canvas, SHADE):
            canvas.rect(left, height, width - left, _EVENT_ROW * len(events), stroke=0, fill=1)
        for row, (event, points) in enumerate(reversed(events.items())):
            for point in points:
                _EVENT_MARKS[event](canvas, plot.x(point.day), height + _EVENT_ROW * (row + 0.5))
        for series in both:
            for baseline in series.baselines:
                _draw_baseline(canvas, plot, series, baseline)
            _draw_series(canvas, plot, series)

    entries = _entries(both[0]) | _entries(both[1]) | {str(e): _EVENT_MARKS[e] for e in events}
    return [key(entries, width), Sketch(width, height + _EVENT_ROW * len(events), paint)]


def _entries(series: Series) -> dict[str, Swatch]:
    colour, shape = _LOOKS[series.method]
    entries = {}
    if series.latest:
        entries[series.method.noun.capitalize()] = mark(shape, colour)
    if any(point.at_least and point.area_cm2 is not None for point in series.points):
        entries["At least this large"] = mark(shape, colour, hollow=True)
    for baseline in reversed(series.baselines):
        if baseline is series.baseline:
            entries["Baseline"] = stroke(MUTED, 0.8, *_DOTS)
        else:
            entries["First baseline"] = stroke(MUTED, 0.8, *_FAR_DOTS)
        if baseline.four_weeks:
            entries["Four-week target"] = mark("star", MUTED)
    return entries


def _draw_series(canvas: Drawn, plot: Plot, series: Series) -> None:
    """The line joins whole areas only, so an "at least" area never looks like healing."""
    colour, shape = _LOOKS[series.method]
    with pen(canvas, colour, 1.2):
        for points in lines_of(series):
            plot.draw_line(canvas, [(point.day, point.whole_cm2) for point in points])
    for point in series.points:
        if point.area_cm2 is not None:
            mark(shape, colour, point.at_least)(canvas, plot.x(point.day), plot.y(point.area_cm2))


def _draw_baseline(canvas: Drawn, plot: Plot, series: Series, baseline: Baseline) -> None:
    colour, start = _LOOKS[series.method][0], (baseline.point.day, baseline.point.area_cm2)
    with pen(canvas, colour, 0.8, *(_DOTS if baseline is series.baseline else _FAR_DOTS)):
        plot.draw_line(canvas, [start, (plot.span[1], start[1])])
    if check := baseline.four_weeks:
        with pen(canvas, colour, 0.5, *_DASHES):
            plot.draw_line(canvas, [start, (check.due_on, check.target_cm2)])
        mark("star", colour)(canvas, plot.x(check.due_on), plot.y(check.target_cm2))


def tissue_chart(progress: Progress, palette: Palette, width: float, height: float) -> list[Drawn]:
    plot = Plot(span_of(progress), width, height, 100, 25, "% of the whole wound bed")

    def paint(canvas: Drawn) -> None:
        plot.draw_axes(canvas)
        slots = bar_slots(progress.tissue, plot.span)
        for point, (middle, days) in zip(progress.tissue, slots, strict=True):
            across, below = plot.across(days), 0.0
            for tissue in (one for one in Tissue if point.bed_pct[one]):
                foot, below = plot.y(below), below + point.bed_pct[tissue]
                bounds = (plot.x(middle) - across / 2, foot, across, plot.y(below) - foot)
                tissue_block(canvas, bounds, tissue, palette)

    return [tissue_key(palette, width), Sketch(width, height, paint)]


def push_chart(progress: Progress, width: float, height: float) -> list[Drawn]:
    plot = Plot(span_of(progress), width, height, 17, 5, "Points, of 17")

    def paint(canvas: Drawn) -> None:
        plot.draw_axes(canvas)
        with pen(canvas, ACCENT, 1.2):
            plot.draw_line(canvas, [(score.day, score.total) for score in progress.push])
        for score in progress.push:
            if score.total is not None:
                mark("circle", ACCENT)(canvas, plot.x(score.day), plot.y(score.total))

    return [Sketch(width, height, paint)]
