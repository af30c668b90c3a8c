"""Drawings among the text, and tissues that stay apart in grey."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeAlias

from reportlab.lib.colors import HexColor, black, white
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.platypus import Flowable

from woundtrack.core.labels import Tissue
from woundtrack.core.palette import Palette
from woundtrack.core.wording import TISSUE_NAMES
from woundtrack.exchange.pdf.type import INK, MUTED, REGULAR, Drawn

Bounds: TypeAlias = tuple[float, float, float, float]
"""Left, bottom, width and height."""
Swatch: TypeAlias = Callable[[Drawn, float, float], None]
"""Draws a key's sample about a point."""

LABEL_SIZE, KEY_ROW = 7, 11
_HATCH_STEP = 3.5
# Each tissue's line colour, and the directions of its lines. Granulation is plain.
_HATCHES = {
    Tissue.GRANULATION: (black, ()),
    Tissue.SLOUGH: (black, (1,)),
    Tissue.ESCHAR: (white, (1, -1)),
    Tissue.OTHER: (black, (0,)),
}


class Sketch(Flowable):  # type: ignore[misc]
    def __init__(self, width: float, height: float, paint: Callable[[Drawn], None]) -> None:
        super().__init__()
        self.width, self.height, self._paint = width, height, paint

    def draw(self) -> None:
        self.canv.setFont(REGULAR, LABEL_SIZE)
        self._paint(self.canv)


@contextmanager
def pen(canvas: Drawn, colour: Drawn, width: float = 0.5, *dash: float) -> Iterator[None]:
    canvas.saveState()
    canvas.setStrokeColor(colour)
    canvas.setFillColor(colour)
    canvas.setLineWidth(width)
    canvas.setDash(list(dash))
    yield
    canvas.restoreState()


def polygons(canvas: Drawn, shapes: Sequence[Sequence[Sequence[float]]]) -> Drawn:
    path = canvas.beginPath()
    for first, *rest in shapes:
        path.moveTo(*first)
        for point in rest:
            path.lineTo(*point)
        path.close()
    return path


def fill_tissue(
    canvas: Drawn, path: Drawn, bounds: Bounds, tissue: Tissue, palette: Palette, opacity: float = 1
) -> None:
    colour, slopes = _HATCHES[tissue]
    left, bottom, width, height = bounds
    with pen(canvas, colour, 0.4):
        canvas.clipPath(path, stroke=0)
        canvas.setFillColor(HexColor(palette.hex(tissue)), opacity)
        canvas.rect(*bounds, stroke=0, fill=1)
        for slope in slopes:
            reach, step = (width, 1.4 * _HATCH_STEP) if slope else (0, _HATCH_STEP)
            count = int((height + reach) / step) + 1
            levels = (bottom - reach * (slope > 0) + step * (n + 0.5) for n in range(count))
            canvas.lines([(left, y, left + width, y + slope * width) for y in levels])


def tissue_block(canvas: Drawn, bounds: Bounds, tissue: Tissue, palette: Palette) -> None:
    path = canvas.beginPath()
    path.rect(*bounds)
    fill_tissue(canvas, path, bounds, tissue, palette)
    with pen(canvas, INK, 0.3):
        canvas.rect(*bounds)


def tissue_key(palette: Palette, width: float) -> Drawn:
    def swatch(tissue: Tissue) -> Swatch:
        return lambda canvas, x, y: tissue_block(canvas, (x - 7, y - 4, 14, 8), tissue, palette)

    return key({TISSUE_NAMES[tissue]: swatch(tissue) for tissue in Tissue}, width)


def key(entries: dict[str, Swatch], width: float) -> Drawn:
    """In as many rows as it needs."""
    places, x, row = [], 0.0, 0
    for name in entries:
        span = 28 + stringWidth(name, REGULAR, LABEL_SIZE)
        if x + span > width:
            x, row = 0, row + 1
        places.append((x, row))
        x += span
    height = KEY_ROW * (row + 1) + 2

    def paint(canvas: Drawn) -> None:
        canvas.setFillColor(MUTED)
        for (name, swatch), (left, line) in zip(entries.items(), places, strict=True):
            level = height - KEY_ROW * (line + 0.5) - 1
            swatch(canvas, left + 7, level)
            canvas.drawString(left + 18, level - 2.5, name)

    return Sketch(width, height, paint)
