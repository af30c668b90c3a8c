"""A wound's area over time, the size of a word."""

from collections.abc import Sequence
from itertools import pairwise

from woundtrack.dashboard.charts.frame import TEAL
from woundtrack.dashboard.markup import data_uri
from woundtrack.records.tables import SparkPoint

_WIDTH, _HEIGHT, _MARGIN = 120, 40, 4


def sparkline(points: Sequence[SparkPoint]) -> str:
    """An `<img>`, on a true time axis and from zero. No scale is a gap; "at least" is hollow."""
    areas = [point.area_cm2 for point in points if point.area_cm2 is not None]
    if len(areas) < 2:
        return ""
    first, largest = points[0].day, max(areas) or 1
    days = (points[-1].day - first).days or 1

    def place(point: SparkPoint) -> str:
        x = _MARGIN + (_WIDTH - 2 * _MARGIN) * (point.day - first).days / days
        y = _HEIGHT - _MARGIN - (_HEIGHT - 2 * _MARGIN) * (point.area_cm2 or 0) / largest
        return f"{x:.1f} {y:.1f}"

    lines = "".join(
        f"M{place(one)}L{place(other)}"
        for one, other in pairwise(points)
        if all(point.area_cm2 is not None and not point.at_least for point in (one, other))
    )
    dots = "".join(
        f'<circle transform="translate({place(point)})" '
        + ('r="2.5" fill="white"/>' if point.at_least else 'r="1.3"/>')
        for point in points
        if point.area_cm2 is not None
    )
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{_HEIGHT}" '
        f'stroke="{TEAL}" fill="{TEAL}" stroke-width="1.5"><path d="{lines}"/>{dots}</svg>'
    )
    return f'<img alt="Area over time" src="{data_uri(svg.encode(), "image/svg+xml")}">'
