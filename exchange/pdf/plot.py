"""A chart's axes, and marks that differ by shape and not by colour alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import cycle, pairwise
from math import ceil, cos, pi, sin

from reportlab.lib.colors import white

from woundtrack.core.healing.timeline import LEAST_MARGIN_DAYS, Span
from woundtrack.core.wording import format_day
from woundtrack.exchange.pdf.drawing import Swatch, pen, polygons
from woundtrack.exchange.pdf.type import MUTED, RULE, Drawn

_LEFT, _FOOT, _MOST_DAY_TICKS = 34, 14, 7


def _ring(corners: int, turn: float, *radii: float) -> list[tuple[float, float]]:
    angles = (2 * pi * (n + turn) / corners for n in range(corners))
    return [(r * sin(angle), r * cos(angle)) for angle, r in zip(angles, cycle(radii))]


_SHAPES = {
    "circle": _ring(16, 0, 2.5),
    "square": _ring(4, 0.5, 3.1),
    "diamond": _ring(4, 0, 3.2),
    "triangle": _ring(3, 0.5, 3.6),
    "star": _ring(10, 0, 5, 2.1),
    "cross": _ring(8, 1, 4, 1.3),
}


def mark(shape: str, colour: Drawn, hollow: bool = False) -> Swatch:
    def draw(canvas: Drawn, x: float, y: float) -> None:
        with pen(canvas, colour, 0.9):
            canvas.setFillColor(white if hollow else colour)
            corners = [(x + across, y + up) for across, up in _SHAPES[shape]]
            canvas.drawPath(polygons(canvas, [corners]), stroke=int(hollow), fill=1)

    return draw


def stroke(colour: Drawn, width: float, *dash: float) -> Swatch:
    def draw(canvas: Drawn, x: float, y: float) -> None:
        with pen(canvas, colour, width, *dash):
            canvas.line(x - 7, y, x + 7, y)

    return draw


@dataclass(frozen=True)
class Plot:
    """Days across, and values up from zero."""

    span: Span
    width: float
    height: float
    top: float
    step: float
    unit: str

    def x(self, day: date) -> float:
        moment = day if isinstance(day, datetime) else datetime.combine(day, time())
        return _LEFT + self.across(moment - datetime.combine(self.span[0], time()))

    def across(self, length: timedelta) -> float:
        return (self.width - _LEFT) * (length / (self.span[1] - self.span[0]))

    def y(self, value: float) -> float:
        return _FOOT + (self.height - _FOOT - 4) * value / self.top

    def draw_axes(self, canvas: Drawn) -> None:
        values = [n * self.step for n in range(int(self.top / self.step + 1e-6) + 1)]
        with pen(canvas, RULE, 0.3):
            canvas.lines([(_LEFT, self.y(one), self.width, self.y(one)) for one in values])
        with pen(canvas, MUTED):
            canvas.line(_LEFT, _FOOT, self.width, _FOOT)
            for value in values:
                canvas.drawRightString(_LEFT - 4, self.y(value) - 2.5, f"{value:g}")
            for day in self._days():
                canvas.line(self.x(day), _FOOT, self.x(day), _FOOT - 3)
                canvas.drawCentredString(min(self.x(day), self.width - 20), 3, format_day(day))
            canvas.rotate(90)
            canvas.drawCentredString(self.y(self.top / 2), -7, self.unit)

    def draw_line(self, canvas: Drawn, points: Sequence[tuple[date, float | None]]) -> None:
        """An unknown value is a gap."""
        for (start, old), (end, new) in pairwise(points):
            if old is not None and new is not None:
                canvas.line(self.x(start), self.y(old), self.x(end), self.y(new))

    def _days(self) -> Iterator[date]:
        """Whole weeks apart."""
        day, last = self.span[0] + timedelta(LEAST_MARGIN_DAYS), self.span[1]
        step = timedelta(weeks=ceil((last - day).days / 7 / _MOST_DAY_TICKS))
        while day <= last:
            yield day
            day += step
