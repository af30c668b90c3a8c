"""One patient's pages, each with whose it is and its number."""

from reportlab.lib import pagesizes
from reportlab.lib.units import mm
from reportlab.platypus import BaseDocTemplate, Frame, KeepInFrame, PageTemplate
from reportlab.platypus.doctemplate import ActionFlowable

from woundtrack.exchange.formats import Paper
from woundtrack.exchange.pdf import type as t
from woundtrack.exchange.pdf.type import Drawn, lettered, text
from woundtrack.records.views import Patient
from woundtrack.records.wording import facts_of, status_of

TITLE = "Wound report"
SIZES = {Paper.A4: pagesizes.A4, Paper.LETTER: pagesizes.LETTER}
_MARGIN, _TOP, _FOOT, _MOST_HEADER = 16 * mm, 12 * mm, 19 * mm, 30 * mm


class Caption(ActionFlowable):  # type: ignore[misc]
    """Names the wound at the head of this page and those that follow."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name

    def apply(self, pages: "Pages") -> None:
        pages.wound = self._name


class Pages(BaseDocTemplate):  # type: ignore[misc]
    def __init__(self, patient: Patient, made: str, canvas: Drawn, paper: Paper) -> None:
        super().__init__(None, pagesize=SIZES[paper], title=TITLE, author="", creator="woundtrack")
        self.wound, self._patient, self._made, self._canvas = "", patient, made, canvas
        self._count_name = f"count{canvas.getPageNumber()}"
        width, height = SIZES[paper]
        self._across = width - 2 * _MARGIN
        self._header = self._identity()
        self._header_height = self._header.wrapOn(canvas, self._across, _MOST_HEADER)[1]
        self._rule = height - _TOP - self._header_height - 4
        self.room = (self._across, self._rule - 8 - _FOOT)
        frame = Frame(_MARGIN, _FOOT, *self.room, 0, 0, 0, 0)
        self.addPageTemplates(PageTemplate(frames=frame, onPageEnd=self._decorate))

    def count_them(self) -> None:
        """Fills in the "of 3" that each page has left room for."""
        self._canvas.beginForm(self._count_name)
        self._canvas.setFont(t.REGULAR, t.SMALL.fontSize)
        self._canvas.setFillColor(t.MUTED)
        self._canvas.drawString(_MARGIN + self._across - 18, _FOOT - 17, f"of {self.page}")
        self._canvas.endForm()

    def _identity(self) -> Drawn:
        details = self._patient.details
        facts = [*facts_of(self._patient), details.sex and details.sex.label]
        line = " · ".join(fact for fact in (*facts, status_of(self._patient)) if fact)
        parts = [text(details.name, t.FIGURE), text(line)]
        if "[U+" in lettered(details.name + line):
            parts.append(text("[U+…] is the Unicode number of a letter not printed here.", t.SMALL))
        return KeepInFrame(0.68 * self._across, _MOST_HEADER, parts, mode="shrink")

    def _decorate(self, canvas: Drawn, _: object) -> None:
        right = _MARGIN + self._across
        self._header.drawOn(canvas, _MARGIN, self._rule + 4)
        about = [text(TITLE, t.MASTHEAD), text(self.wound, t.ASIDE)]
        share = 0.3 * self._across
        _place(canvas, about, right - share, self._rule + 4, share, self._header_height)
        foot = f"{self._made} Figures are of confirmed visits. Not a medical device."
        _place(canvas, [text(foot, t.SMALL)], _MARGIN, _FOOT - 29, self._across - 60, 19)
        canvas.saveState()
        canvas.setStrokeColor(t.ACCENT)
        canvas.line(_MARGIN, self._rule, right, self._rule)
        canvas.setFont(t.REGULAR, t.SMALL.fontSize)
        canvas.setFillColor(t.MUTED)
        canvas.drawRightString(right - 18, _FOOT - 17, f"Page {self.page} ")
        canvas.doForm(self._count_name)
        canvas.restoreState()


def _place(
    canvas: Drawn, parts: list[Drawn], x: float, y: float, width: float, height: float
) -> None:
    """From the top of a box, and shrunk to fit it."""
    box = KeepInFrame(width, height, parts, mode="shrink")
    box.drawOn(canvas, x, y + height - box.wrapOn(canvas, width, height)[1])
