"""The report of one patient or many: which pages it has, and in what order."""

from collections.abc import Iterable, Iterator
from threading import Lock
from typing import BinaryIO

from reportlab import rl_config
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import KeepInFrame, PageBreak

from woundtrack.core.wording import format_day
from woundtrack.exchange.confirmed import standing_wounds
from woundtrack.exchange.formats import Paper
from woundtrack.exchange.pdf import type as t
from woundtrack.exchange.pdf.history import history
from woundtrack.exchange.pdf.pages import SIZES, Caption, Pages
from woundtrack.exchange.pdf.photos import developed, first_and_latest
from woundtrack.exchange.pdf.summary import Sheet, overview, summary
from woundtrack.exchange.pdf.type import Drawn, text
from woundtrack.records.access import Actor
from woundtrack.records.clinic import Clinic
from woundtrack.records.exports import export_photos
from woundtrack.records.views import PatientChart

_WOUNDS_A_PAGE = 4

# Photos would grow by a quarter, and be encoded in Python.
rl_config.useA85 = 0
# A font's file is read through one cursor as a document is saved.
_saving = Lock()


class _Canvas(Canvas):  # type: ignore[misc]
    """Outlasts each patient's document, so that one file can hold many."""

    def save(self) -> None:
        pass

    def finish(self) -> None:
        with _saving:
            super().save()


def write_report(
    clinic: Clinic, actor: Actor, charts: Iterable[PatientChart], out: BinaryIO, paper: Paper
) -> None:
    """Each patient begins a page, and has page numbers of their own."""
    canvas = _Canvas(out, pagesize=SIZES[paper], initialFontName=t.REGULAR, lang="en")
    made = f"Made with woundtrack on {format_day(clinic.today())} by {actor.name}."
    for chart in charts:
        pages = Pages(chart.patient, made, canvas, paper)
        story = list(_story(clinic, actor, chart, pages.room))
        pages.build(story, canvasmaker=lambda *_, **__: canvas)
        pages.count_them()
    if canvas.getPageNumber() == 1:
        canvas.drawCentredString(SIZES[paper][0] / 2, SIZES[paper][1] / 2, "There are no patients.")
    canvas.finish()


def _story(
    clinic: Clinic, actor: Actor, chart: PatientChart, room: tuple[float, float]
) -> Iterator[Drawn]:
    wounds, palette, today = standing_wounds(chart), clinic.settings.palette, clinic.today()
    chosen = [first_and_latest(one) for one in wounds]
    photos = (picture.traced.photo for pictures in chosen for picture in pictures)
    stored = export_photos(clinic, actor, (photo for photo in photos if photo))
    sheets = []
    for number, (one, pictures) in enumerate(zip(wounds, chosen, strict=True), start=1):
        name = f"{number}. " * (len(wounds) > 1) + one.wound.details.name
        sheets.append(Sheet(name, one, developed(pictures, stored), palette, today, room[0]))
    if not sheets:
        yield text("No wounds are recorded.", t.TITLE)
    for start in range(0, len(sheets), _WOUNDS_A_PAGE) if len(sheets) > 1 else ():
        blocks = map(overview, sheets[start : start + _WOUNDS_A_PAGE])
        yield _one_page([text(f"{len(sheets)} wounds", t.TITLE), *blocks], room)
        yield PageBreak()
    for sheet in sheets:
        yield from (Caption(sheet.name), _one_page(summary(sheet), room))
        yield from history(sheet)
        if sheet is not sheets[-1]:
            yield PageBreak()


def _one_page(parts: Iterable[Drawn], room: tuple[float, float]) -> Drawn:
    return KeepInFrame(*room, list(parts), mode="shrink")
