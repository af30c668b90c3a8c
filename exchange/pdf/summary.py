"""The page that is read first: where a wound stands, or each of a patient's wounds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from reportlab.platypus import Spacer

from woundtrack.core.healing.concerns import ConcernKind
from woundtrack.core.healing.headlines import Headline, headlines
from woundtrack.core.healing.readings import traced_area
from woundtrack.core.healing.timeline import when
from woundtrack.core.palette import Palette
from woundtrack.core.wording import format_day, tissue_sentence
from woundtrack.exchange.confirmed import NO_FINDINGS, confirmed_visits, confirmers, tracings_of
from woundtrack.exchange.pdf import type as t
from woundtrack.exchange.pdf.charts import area_chart
from woundtrack.exchange.pdf.drawing import tissue_key
from woundtrack.exchange.pdf.photos import Picture, photo
from woundtrack.exchange.pdf.type import Drawn, grid, labelled, padding, text
from woundtrack.records.findings_text import recorded
from woundtrack.records.views import Visit, WoundChart
from woundtrack.records.wording import wound_facts

_GAP, _TILES_ACROSS, _OVERVIEW_PHOTO, _BRIEF = 8, 5, 112, 300
_CHORES = (ConcernKind.OVERDUE, ConcernKind.AWAITING_CONFIRMATION)


@dataclass(frozen=True)
class Sheet:
    """One wound, and all that its pages need besides."""

    name: str
    chart: WoundChart
    pictures: Sequence[Picture]
    palette: Palette
    today: date
    width: float


def summary(sheet: Sheet) -> Iterator[Drawn]:
    chart = sheet.chart
    yield text(sheet.name, t.TITLE)
    yield from _standing(chart, sheet.width)
    if not chart.visits:
        yield text("No visit is confirmed yet.", t.SUBHEADING)
        return
    for group in headlines(chart.progress, sheet.today):
        yield from (Spacer(0, 4), _tiles(group, sheet.width))
    yield from _photos(sheet)
    yield text("Area", t.HEADING)
    if chart.progress.leading.latest:
        yield from area_chart(chart.course, chart.progress, sheet.width, 105)
    else:
        yield text("No visit has a size: no photo has a scale, and there is no ruler measurement.")
    yield from _latest_visit(chart, t.HEADING)


def overview(sheet: Sheet) -> Drawn:
    """One of several wounds, in brief."""
    chart, width = sheet.chart, sheet.width - _OVERVIEW_PHOTO - _GAP
    figures = [one for group in headlines(chart.progress, sheet.today) for one in group]
    words = [text(sheet.name, t.FIGURE), *_standing(chart, width), Spacer(0, 3)]
    words += [labelled([(one.label, f"{one.value} ({one.detail})")], t.CELL) for one in figures]
    if points := chart.progress.tissue:
        bed = f"{tissue_sentence(points[-1].tracing.shares)} (On {format_day(points[-1].day)})"
        words.append(labelled([("Wound bed", bed)], t.CELL))
    words += _latest_visit(chart, t.SUBHEADING) if chart.visits else [text("No confirmed visit.")]
    latest = [
        part
        for one in sheet.pictures[-1:]
        for part in (photo(one, _OVERVIEW_PHOTO, None), text(_when(one), t.SMALL))
    ]
    looks = [*padding(0, 7), ("LINEABOVE", (0, 0), (-1, 0), 0.5, t.RULE)]
    return grid([[words, "", latest]], [width, _GAP, _OVERVIEW_PHOTO], *looks)


def _standing(chart: WoundChart, width: float) -> Iterator[Drawn]:
    yield text(" · ".join(wound_facts(chart)))
    if chart.wound.ending:
        yield text(f"{chart.wound.ending}.", t.STRONG)
    if notes := chart.wound.details.notes:
        yield text(_brief(notes), t.CELL)
    if reasons := [one.reason for one in chart.concerns if one.kind not in _CHORES]:
        lines = [text("Needs attention", t.STRONG), *(text(reason) for reason in reasons)]
        bar = ("LINEBEFORE", (0, 0), (0, 0), 2.5, t.INK)
        yield from (Spacer(0, 4), grid([[lines]], [width], *padding(6, 1), bar))
    if count := len(chart.awaiting):
        what = "one visit" if count == 1 else f"{count} visits"
        yield text(f"Work on {what} is not confirmed yet. Its figures are left out.", t.SMALL)


def _tiles(group: Sequence[Headline], width: float) -> Drawn:
    across = len(group) if len(group) <= _TILES_ACROSS else (len(group) + 1) // 2
    cells: list[Drawn] = [
        [text(one.label, t.SMALL), text(one.value, t.FIGURE), text(one.detail, t.SMALL)]
        for one in group
    ]
    cells += [""] * (-len(cells) % across)
    rows = [cells[start : start + across] for start in range(0, len(cells), across)]
    shade = ("BACKGROUND", (0, 0), (-1, -1), t.SHADE)
    return grid(rows, [width / across] * across, *padding(6, 4), shade)


def _photos(sheet: Sheet) -> Iterator[Drawn]:
    """Beside the figures of the last outline, which may have no photo."""
    outlines = [(s.day, one) for v, s in confirmed_visits(sheet.chart) for one in tracings_of(v)]
    if not outlines:
        return
    pictures, (day, last) = sheet.pictures, outlines[-1]
    side = 0.31 * sheet.width
    rest = sheet.width - (side + _GAP) * len(pictures)
    rows = [[text(name, t.SMALL), text(words, t.CELL)] for name, words in last.rows.items()]
    rows.append([text("Scale", t.SMALL), text(last.scale, t.CELL)])
    lines = ("LINEBELOW", (0, 0), (-1, -1), 0.3, t.RULE)
    figures = [
        text(f"Figures of {when(day, last.phase)}", t.STRONG),
        grid(rows, [min(0.46 * rest, 110), min(0.54 * rest, 150)], *padding(0, 1.2), lines),
        Spacer(0, 2),
        *(text(caveat, t.SMALL) for caveat in last.caveats),
    ]
    cells = [*framed(pictures, side, sheet.palette), figures]
    yield Spacer(0, 8)
    yield grid([cells], [*[side + _GAP] * len(pictures), rest])
    if any(one.jpeg for one in pictures):
        yield from (tissue_key(sheet.palette, sheet.width), text(_scale_words(pictures), t.SMALL))


def framed(pictures: Sequence[Picture], side: float, palette: Palette | None) -> list[Drawn]:
    """Each with its captions."""
    names = ("First", "Latest") if len(pictures) > 1 else ("Photo",)
    return [
        [
            photo(one, side, palette),
            Spacer(0, 2),
            labelled([(name, _when(one))], t.CELL),
            text(_area_and_scale(one), t.SMALL),
        ]
        for name, one in zip(names, pictures, strict=False)
    ]


def _when(picture: Picture) -> str:
    return when(picture.day, picture.traced.phase)


def _area_and_scale(picture: Picture) -> str:
    area = traced_area(picture.traced.tracing)
    return f"{area} · {picture.traced.scale}" if picture.traced.tracing.sizes else area


def _scale_words(pictures: Sequence[Picture]) -> str:
    shown = [one for one in pictures if one.jpeg]
    scaled = [one for one in shown if one.pixels_per_cm]
    words = [
        f"The photo of {_when(one)} has no scale, so do not judge size from it."
        for one in shown
        if not one.pixels_per_cm
    ]
    if scaled:
        lead = "Both are at one scale" if len(scaled) > 1 else "A photo with a bar is to scale"
        known = all(one.traced.tracing.head_confirmed for one in scaled)
        head = "is at the top" if known else "is assumed to be at the top"
        words.append(f"{lead}, seen square on and centred on the wound. The head {head}.")
    return " ".join(words)


def _latest_visit(chart: WoundChart, style: Drawn) -> Iterator[Drawn]:
    """After a visit with only a photo, a referral still needs the last findings."""
    latest, *earlier = reversed(chart.visits)
    yield from _visit("Latest visit", latest, style)
    assessed = (visit for visit in earlier if _findings(visit))
    if not _findings(latest) and (last := next(assessed, None)):
        yield from _visit("Last findings", last, t.SUBHEADING)


def _visit(title: str, visit: Visit, style: Drawn) -> Iterator[Drawn]:
    day, by = recorded(visit.details)["Date"], ", ".join(confirmers(visit))
    yield text(f"{title}, {day}, confirmed by {by}", style)
    yield labelled(pairs, t.CELL) if (pairs := _findings(visit)) else text(NO_FINDINGS, t.CELL)


def _findings(visit: Visit) -> list[tuple[str, str]]:
    found = recorded(visit.details)
    return [(label, _brief(words)) for label, words in found.items() if label != "Date"]


def _brief(words: str) -> str:
    line = " ".join(words.split())
    return line if len(line) <= _BRIEF else f"{line[:_BRIEF]}… (in full on a later page)"
