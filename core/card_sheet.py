"""The card as files to print: one card as a PNG, or a PDF sheet of them."""

import io
from pathlib import Path

from PIL import Image
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.units import cm
from reportlab.pdfgen.canvas import FILL_NON_ZERO, Canvas

from woundtrack.core import card
from woundtrack.core.errors import InputError

PNG_PIXELS_PER_CM = 200
"""508 DPI, which puts every black edge on a whole pixel."""

# As narrow as A4 and as short as Letter, so that it prints on either without being shrunk.
PAGE_CM = (A4[0] / cm, LETTER[1] / cm)
MARGIN_CM = 1.8
COLUMNS, ROWS = 3, 6
GUTTER_CM = 0.7
GRID_TOP_CM = 7.2
CUT_MARK_CM = (0.1, 0.3)
"""From and to, outside the card, so that no line is left on it."""
LONG_BAR_CM = 15

TITLE = "woundtrack scale cards"
INSTRUCTIONS = (
    '1. Print in colour on matt white paper, at 100% or "Actual size". Never "Fit to page".',
    f"2. Measure the bar below with a ruler. If it is not {LONG_BAR_CM} cm to within half a "
    "millimetre, print again.",
    "3. Cut at the corner marks, and keep the white rim.",
    "4. Lay a card flat on the skin, close to the wound and level with it. Keep all of it in view.",
    "5. Cards are not sterile. Keep them off the wound, use each once, and then discard it.",
)


def write_card(path: Path | str) -> None:
    path = Path(path)
    make = {".png": card_png, ".pdf": sheet_pdf}.get(path.suffix.lower())
    if make is None:
        raise InputError(f"{path}: the name must end in .pdf or .png")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(make())
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror})") from error


def card_png() -> bytes:
    file = io.BytesIO()
    dpi = PNG_PIXELS_PER_CM * 2.54
    Image.fromarray(card.draw_card(PNG_PIXELS_PER_CM)).save(file, "PNG", dpi=(dpi, dpi))
    return file.getvalue()


def sheet_pdf() -> bytes:
    file = io.BytesIO()
    page_width, page_height = PAGE_CM
    canvas = Canvas(file, pagesize=(page_width * cm, page_height * cm), invariant=True)
    canvas.setTitle(TITLE)
    canvas.setViewerPreference("PrintScaling", "None")
    # From here on, in centimetres from the top left of the page, like the card's geometry.
    canvas.transform(cm, 0, 0, -cm, 0, page_height * cm)
    canvas.setLineWidth(0.015)
    width, height = card.CARD_SIZE_CM
    left = (page_width - COLUMNS * width - (COLUMNS - 1) * GUTTER_CM) / 2
    _draw_heading(canvas, left)
    for row in range(ROWS):
        for column in range(COLUMNS):
            canvas.saveState()
            canvas.translate(
                left + column * (width + GUTTER_CM), GRID_TOP_CM + row * (height + GUTTER_CM)
            )
            _draw_cut_marks(canvas)
            _draw_card(canvas)
            canvas.restoreState()
    canvas.save()
    return file.getvalue()


def _draw_heading(canvas: Canvas, left: float) -> None:
    _write(canvas, TITLE, left, MARGIN_CM + 0.4, 0.5, font="Helvetica-Bold")
    for line, text in enumerate(INSTRUCTIONS):
        _write(canvas, text, left, MARGIN_CM + 1.1 + 0.5 * line, 0.33)
    level = GRID_TOP_CM - 1.3
    canvas.line(left, level, left + LONG_BAR_CM, level)
    for mark in range(LONG_BAR_CM + 1):
        canvas.line(left + mark, level, left + mark, level - (0.2 if mark % 5 else 0.4))
    for mark in range(0, LONG_BAR_CM + 1, 5):
        _write(canvas, f"{mark} cm", left + mark, level + 0.4, 0.3, centred=True)


def _draw_cut_marks(canvas: Canvas) -> None:
    near, far = CUT_MARK_CM
    for x, y in card.PAPER.corners.tolist():
        across, down = (1 if x else -1), (1 if y else -1)
        canvas.line(x + near * across, y, x + far * across, y)
        canvas.line(x, y + near * down, x, y + far * down)


def _draw_card(canvas: Canvas) -> None:
    patches = card.printed_patches()
    # One path for each colour, since cells filled one by one print with hairlines between them.
    for colour in dict.fromkeys(patch.colour for patch in patches):
        path = canvas.beginPath()
        for patch in patches:
            if patch.colour == colour:
                path.rect(patch.left, patch.top, patch.width, patch.height)
        _use_colour(canvas, colour)
        canvas.drawPath(path, stroke=0, fill=1, fillMode=FILL_NON_ZERO)
    for text, centre, baseline, colour in card.CAPTIONS:
        _use_colour(canvas, colour)
        _write(canvas, text, centre, baseline, card.CAPTION_SIZE_CM, centred=True)


def _use_colour(canvas: Canvas, colour: card.Colour) -> None:
    # Asked for as grey, it is printed with black ink alone, and so stays neutral.
    if len(set(colour)) == 1:
        canvas.setFillGray(colour[0] / 255)
    else:
        canvas.setFillColorRGB(*(level / 255 for level in colour))


def _write(
    canvas: Canvas,
    text: str,
    x: float,
    baseline: float,
    size: float,
    font: str = "Helvetica",
    centred: bool = False,
) -> None:
    canvas.saveState()
    canvas.transform(1 / cm, 0, 0, -1 / cm, x, baseline)
    canvas.setFont(font, size * cm)
    (canvas.drawCentredString if centred else canvas.drawString)(0, 0, text)
    canvas.restoreState()
