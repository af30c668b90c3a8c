"""A wound's visits, as a strip of photos and as a table."""

from html import escape

import streamlit as st

from woundtrack.core import wording
from woundtrack.core.healing.readings import area_at, since_baseline, traced_area
from woundtrack.core.healing.series import AreaPoint, Method, Phase
from woundtrack.core.palette import Palette
from woundtrack.dashboard import routes
from woundtrack.dashboard.markup import anchor, data_uri, table, tissue_bar
from woundtrack.dashboard.session import actor, clinic, palette
from woundtrack.records.inputs import PhotoRole
from woundtrack.records.photo_views import FiledPhoto
from woundtrack.records.photos import read_thumbnails
from woundtrack.records.views import Visit, WoundChart

STRIP_PHOTOS = 12
"""Shown unasked, so that a long history opens as quickly as a short one."""

_COLUMNS = {
    "visit": "Visit",
    Method.TRACED: Method.TRACED.noun.capitalize(),
    f"{Method.TRACED} change": "Since the baseline",
    "advance": "Edge advance",
    Method.RULER: Method.RULER.noun.capitalize(),
    f"{Method.RULER} change": "Since the ruler’s baseline",
    "tissue": "Wound bed",
    "push": "PUSH",
    "findings": "Findings",
}


def show_strip(chart: WoundChart) -> None:
    photos = [
        (visit, photo)
        for visit in reversed(chart.visits)
        for photo in reversed(visit.counted_photos or visit.photos[:1])
    ]
    if not photos:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header("Photos")
        label, key = f"Show all {len(photos)}", f"all-photos-{chart.wound.id}"
        if not (len(photos) > STRIP_PHOTOS and st.toggle(label, key=key)):
            photos = photos[:STRIP_PHOTOS]
    thumbnails = read_thumbnails(clinic(), actor(), [photo.id for _, photo in photos])
    frames = "".join(_frame(visit, photo, thumbnails.get(photo.id)) for visit, photo in photos)
    st.html(f'<div class="wt-strip">{frames}</div>')


def show_visits(chart: WoundChart) -> None:
    """The newest first. Columns that no visit fills are left out."""
    if not chart.all_visits:
        return
    progress, colours = chart.progress, palette()
    cells: dict[str, dict[Phase | None, dict[str, str]]] = {v.id: {} for v in chart.all_visits}
    for series in (progress.traced, progress.ruler):
        for point in series.points:
            before = point.phase if point.phase is Phase.BEFORE_DEBRIDEMENT else None
            row = cells[point.visit_id].setdefault(before, {})
            row |= _area_cells(point, series.method, colours)
    pushes = {
        score.visit_id: str(score.total) for score in progress.push if score.total is not None
    }
    rows = []
    for visit in reversed(chart.all_visits):
        own = cells[visit.id]
        about = {"push": pushes.get(visit.id, ""), "findings": _findings(visit)}
        rows.append({"visit": _name(visit, _status(visit)), **own.get(None, {}), **about})
        if earlier := own.get(Phase.BEFORE_DEBRIDEMENT):
            rows.append({"visit": _name(visit, Phase.BEFORE_DEBRIDEMENT.label), **earlier})
    columns = [name for name in _COLUMNS if any(row.get(name) for row in rows)]
    body = ([row.get(name) or wording.UNKNOWN for name in columns] for row in rows)
    st.header("Visits")
    st.html(table([_COLUMNS[name] for name in columns], body, "wt-visits"))


def _frame(visit: Visit, photo: FiledPhoto, thumbnail: bytes | None) -> str:
    area = traced_area(photo.confirmed.result.tracing) if photo.confirmed else "Not measured"
    if photo.role in (PhotoRole.BEFORE_DEBRIDEMENT, PhotoRole.AFTER_DEBRIDEMENT):
        area += f", {photo.role.label.lower()}"
    picture = '<img alt="This photo’s file is missing">'
    if thumbnail:
        picture = f'<img alt="" src="{data_uri(thumbnail)}">'
    caption = f'<b>{_day(visit)}</b><span class="wt-muted">{area}</span>'
    return f'<a href="{escape(routes.VISIT.url(visit=visit.id))}">{picture}{caption}</a>'


def _day(visit: Visit) -> str:
    return wording.format_day(visit.suggested_day) if visit.suggested_day else "No date yet"


def _name(visit: Visit, remark: str) -> str:
    return anchor(routes.VISIT.url(visit=visit.id), _day(visit)) + _small(remark)


def _small(words: str) -> str:
    return f"<small>{escape(words)}</small>" if words else ""


def _status(visit: Visit) -> str:
    if visit.void_reason:
        return "Voided"
    if visit.awaiting_confirmation:
        return "A change awaits confirmation" if visit.confirmed_at else "Draft"
    return Phase.AFTER_DEBRIDEMENT.label if visit.observation and visit.observation.debrided else ""


def _area_cells(point: AreaPoint, method: Method, colours: Palette) -> dict[str, str]:
    tracing = point.tracing
    remarks = ["imported"] * bool(tracing and tracing.imported) + list(point.changes)
    cells = {
        method.value: area_at(point) + _small("; ".join(remarks).capitalize()),
        f"{method} change": since_baseline(point),
    }
    if point.edge_advance_cm is not None:
        cells["advance"] = wording.format_advance(point.edge_advance_cm)
    if tracing and (bed := tracing.bed_pct):
        words = _small(wording.tissue_sentence(tracing.shares))
        cells["tissue"] = f'<div class="wt-words">{tissue_bar(bed, colours)}{words}</div>'
    return cells


def _findings(visit: Visit) -> str:
    """Those that the worklist watches, or why the visit is voided."""
    found = visit.details.findings
    signs = ", ".join(sign.label.lower() for sign in found.infection_signs or ())
    parts = [
        signs and f"signs of infection: {signs}",
        found.exposed_bone and "bone exposed",
        found.exposed_tendon and "tendon exposed",
        found.depth_cm is not None and f"depth {found.depth_cm:g} cm",
        found.exudate and f"exudate {found.exudate}",
        found.pain is not None and f"pain {found.pain}",
    ]
    words = visit.void_reason or "; ".join(str(part) for part in parts if part).capitalize()
    return f'<div class="wt-words">{escape(words)}</div>' if words else ""
