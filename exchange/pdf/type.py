"""The report's lettering. All text goes through here, so that it stays text."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from html import escape
from pathlib import Path
from typing import Any, TypeAlias

from reportlab.lib.colors import HexColor
from reportlab.lib.enums import TA_RIGHT
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import registerFont, registerFontFamily
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import CondPageBreak, Paragraph, Table

from woundtrack.exchange.text import without_controls

Drawn: TypeAlias = Any
"""A flowable, a canvas or a path: reportlab has no types."""

REGULAR, BOLD = "DejaVuSansCondensed", "DejaVuSansCondensed-Bold"
INK, MUTED, ACCENT = HexColor("#111827"), HexColor("#4b5563"), HexColor("#0f5f59")
RULE, SHADE = HexColor("#c4cad1"), HexColor("#f1f4f5")

_FONTS = [TTFont(name, Path(__file__).parent / "fonts" / f"{name}.ttf") for name in (REGULAR, BOLD)]
for _font in _FONTS:
    registerFont(_font)
registerFontFamily(REGULAR, normal=REGULAR, bold=BOLD)


def _style(size: float, font: str = REGULAR, colour: Drawn = INK, **more: object) -> Drawn:
    looks = {"fontName": font, "fontSize": size, "leading": 1.3 * size, "textColor": colour}
    return ParagraphStyle(f"{font} {size}", **looks, **more)


TITLE = _style(15, BOLD, spaceAfter=2)
HEADING = _style(10.5, BOLD, ACCENT, spaceBefore=9, spaceAfter=3)
FIGURE = _style(10.5, BOLD)
BODY = _style(9)
STRONG = _style(9, BOLD)
SUBHEADING = _style(9, BOLD, spaceBefore=6)
MASTHEAD = _style(10.5, BOLD, ACCENT, alignment=TA_RIGHT)
ASIDE = _style(9, alignment=TA_RIGHT)
CELL = _style(8)
SMALL = _style(7.5, colour=MUTED)


@cache
def _lettered(character: str) -> str:
    """Its number where the font lacks it, or would set it in the wrong direction."""
    number = ord(character)
    drawable = number <= 0xFFFF and all(font.face.charToGlyph.get(number) for font in _FONTS)
    forward = unicodedata.bidirectional(character) not in ("R", "AL", "AN")
    return character if character.isspace() or (drawable and forward) else f"[U+{number:04X}]"


def lettered(words: str) -> str:
    return "".join(map(_lettered, unicodedata.normalize("NFC", without_controls(words))))


class _Paragraph(Paragraph):  # type: ignore[misc]
    """Breaks its lines once. A table asks again for each page that is left, and as it draws."""

    _broken_at = None

    def wrap(self, width: float, height: float) -> tuple[float, float]:
        if width != self._broken_at or not hasattr(self, "blPara"):
            self._broken_at, self._size = width, super().wrap(width, height)
        return self._size  # type: ignore[no-any-return]


def text(words: str, style: Drawn = BODY) -> Drawn:
    return _Paragraph(_markup(words), style)


def section(title: str, style: Drawn = HEADING) -> list[Drawn]:
    """A heading that is never the last thing on its page."""
    return [CondPageBreak(100 if style is HEADING else 40), text(title, style)]


def labelled(pairs: Sequence[tuple[str, str]], style: Drawn = BODY) -> Drawn:
    """Run together in one paragraph, with the labels in bold."""
    parts = (f"<b>{_markup(label)}:</b> {_markup(words)}" for label, words in pairs)
    return _Paragraph("&nbsp; · &nbsp;".join(parts), style)


def _markup(words: str) -> str:
    return "<br/>".join(escape(line, quote=False) for line in lettered(words).splitlines())


def grid(rows: Sequence[Sequence[Drawn]], widths: Sequence[float], *looks: Drawn) -> Drawn:
    """Cells set at their top left, flush with the text around them."""
    plain = [
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
        *((f"{side}PADDING", (0, 0), (-1, -1), 0) for side in ("LEFT", "RIGHT", "TOP", "BOTTOM")),
        ("FONTNAME", (0, 0), (-1, -1), REGULAR),
    ]
    return Table(rows, widths, style=[*plain, *looks], hAlign="LEFT")


def padding(across: float, down: float) -> list[Drawn]:
    sides = {"LEFT": across, "RIGHT": across, "TOP": down, "BOTTOM": down}
    return [(f"{side}PADDING", (0, 0), (-1, -1), room) for side, room in sides.items()]
