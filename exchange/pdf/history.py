"""A wound's later pages: the bare photos, the other charts, and every confirmed visit."""

from collections import defaultdict
from collections.abc import Iterator
from textwrap import wrap

from reportlab.platypus import KeepTogether, Spacer

from woundtrack.core.healing.readings import area_at, since_baseline
from woundtrack.core.healing.series import AreaPoint, Method, Phase
from woundtrack.core.wording import UNKNOWN, amount, format_day, tissue_sentence
from woundtrack.exchange.confirmed import (
    FINDINGS,
    Traced,
    confirmed_visits,
    confirmers,
    push_totals,
    tracings_of,
)
from woundtrack.exchange.pdf import type as t
from woundtrack.exchange.pdf.charts import push_chart, tissue_chart
from woundtrack.exchange.pdf.summary import Sheet, framed
from woundtrack.exchange.pdf.type import Drawn, grid, labelled, padding, text
from woundtrack.records.findings_text import LABELS, recorded
from woundtrack.records.views import WoundChart

_VISIT, _CHANGE, _SPAN, _BED = "Visit", "Since the baseline", "Length, width", "Wound bed"
_TRACED, _RULER = (method.noun.capitalize() for method in Method)
_PUSH, _SCALE, _BY = "PUSH", "Scale", "Confirmed by"
# In order, each with its share of the width.
_COLUMNS = {
    _VISIT: 12,
    _TRACED: 11,
    _CHANGE: 12,
    _SPAN: 11,
    _RULER: 12,
    _BED: 22,
    _PUSH: 6.5,
    _SCALE: 14,
    _BY: 14,
}
# Splitting a paragraph sets all of it again, so a very long one is cut up first.
_PARAGRAPH_LETTERS = 3000


def history(sheet: Sheet) -> Iterator[Drawn]:
    chart, width = sheet.chart, sheet.width
    if chart.progress.tissue:
        drawn = tissue_chart(chart.progress, sheet.palette, width, 110)
        yield KeepTogether([text("Tissue", t.HEADING), *drawn])
    if push_totals(chart):
        yield KeepTogether([text("PUSH score", t.HEADING), *push_chart(chart.progress, width, 85)])
    if shown := [one for one in sheet.pictures if one.jpeg]:
        cells = framed(sheet.pictures, width / 2 - 30, None)
        title = f"The photo{'s' * (len(shown) > 1)} without overlay"
        yield KeepTogether([text(title, t.HEADING), grid([cells], [width / 2] * len(cells))])
    if chart.visits:
        yield from _visit_table(chart, width)
    yield from _findings(chart)


def _visit_table(chart: WoundChart, width: float) -> Iterator[Drawn]:
    rows = list(_rows(chart))
    names = [name for name in _COLUMNS if any(row.get(name) for row in rows)]
    whole = sum(_COLUMNS[name] for name in names)
    table = grid(
        [
            [text(name, t.SMALL) for name in names],
            *([text(row.get(name) or UNKNOWN, t.CELL) for name in names] for row in rows),
        ],
        [width * _COLUMNS[name] / whole for name in names],
        *padding(3, 2.5),
        ("BACKGROUND", (0, 0), (-1, 0), t.SHADE),
        ("LINEBELOW", (0, 0), (-1, -1), 0.3, t.RULE),
    )
    table.repeatRows = 1
    yield from t.section("Visits, the newest first")
    yield from (table, Spacer(0, 3))
    yield text(
        f"{UNKNOWN} means not assessed, or not comparable. Traced length runs head to toe, and "
        "width across it; * marks where the head is assumed to be at the top of the photo. Ruler "
        "length × width overstates area, so compare it only with itself.",
        t.SMALL,
    )


def _rows(chart: WoundChart) -> Iterator[dict[str, str]]:
    pushes = push_totals(chart)
    points: dict[str, dict[Phase, AreaPoint]] = defaultdict(dict)
    for point in chart.progress.traced.points:
        points[point.visit_id][point.phase] = point
    ruler = {point.visit_id: point for point in chart.progress.ruler.points}
    for visit, seen in reversed(confirmed_visits(chart)):
        outlines = {
            one.phase: _traced_cells(one, points[visit.id][one.phase]) for one in tracings_of(visit)
        }
        before = outlines.pop(Phase.BEFORE_DEBRIDEMENT, None)
        day, by = format_day(seen.day), ", ".join(confirmers(visit))
        row = {_VISIT: _lines(day, Phase.AFTER_DEBRIDEMENT.label * seen.debrided), _BY: by}
        if measured := ruler.get(visit.id):
            row[_RULER] = _lines(area_at(measured), since_baseline(measured))
        yield row | {_PUSH: str(pushes.get(visit.id, ""))} | next(iter(outlines.values()), {})
        if before:
            yield {_VISIT: _lines(day, Phase.BEFORE_DEBRIDEMENT.label), _BY: by} | before


def _traced_cells(traced: Traced, point: AreaPoint) -> dict[str, str]:
    tracing = traced.tracing
    cells = {
        _TRACED: area_at(point),
        _CHANGE: since_baseline(point),
        _SCALE: _lines(traced.scale, *(change.capitalize() for change in point.changes)),
    }
    if tracing.bed_pct:  # A share parted from its tissue would read as the last one's.
        cells[_BED] = tissue_sentence(tracing.shares).replace("% ", "%\N{NO-BREAK SPACE}")
    if (sizes := tracing.sizes) and sizes.length_cm is not None:
        spans = (sizes.length_cm, sizes.width_cm)
        words = ",\n".join(amount(cm, "cm", at_least=tracing.at_least) for cm in spans)
        cells[_SPAN] = words + "*" * (not tracing.head_confirmed)
    return cells


def _lines(*lines: str) -> str:
    return "\n".join(line for line in lines if line)


def _findings(chart: WoundChart) -> Iterator[Drawn]:
    if notes := chart.wound.details.notes:
        yield from (*t.section("Notes on the wound"), *_paragraphs(notes))
    visits = [
        found for visit in reversed(chart.visits) if len(found := recorded(visit.details)) > 1
    ]
    if visits:
        yield from t.section(FINDINGS)
    for found in visits:
        day, notes = found.pop("Date"), found.pop(LABELS["notes"], "")
        yield from t.section(day, t.SUBHEADING)
        if found:
            yield labelled(list(found.items()), t.CELL)
        yield from _paragraphs(notes)


def _paragraphs(notes: str) -> Iterator[Drawn]:
    for line in notes.splitlines():
        yield from (text(part, t.CELL) for part in wrap(line, _PARAGRAPH_LETTERS))
