"""The worklist as one piece of HTML, which draws far sooner than a hundred widgets."""

from datetime import date
from functools import lru_cache
from html import escape
from io import BytesIO

import streamlit as st
from PIL import Image, ImageOps

from woundtrack.core.healing.series import Method
from woundtrack.core.wording import format_area, format_change, format_day
from woundtrack.dashboard import routes
from woundtrack.dashboard.charts.sparkline import sparkline
from woundtrack.dashboard.markup import anchor, concern_list, data_uri, line
from woundtrack.dashboard.patient_search import name_and_facts
from woundtrack.dashboard.session import actor, clinic
from woundtrack.records.photos import read_thumbnails
from woundtrack.records.worklist import Worklist, WorklistItem

_THUMBNAIL_SIDE = 160


def show_counts(worklist: Worklist) -> None:
    if worklist.is_capped:
        st.caption(f"These are the first {worklist.total} matches. Type more to narrow them.")
        return
    counts = {
        "open wound" if worklist.total == 1 else "open wounds": worklist.total,
        "of concern": worklist.worrying,
        "overdue": worklist.overdue,
        "to confirm": worklist.awaiting,
        "seen today": worklist.seen_today,
    }
    spans = "".join(f"<span><b>{count:,}</b> {name}</span>" for name, count in counts.items())
    st.html(f'<div class="wt-counts">{spans}</div>')


def show_wounds(worklist: Worklist) -> None:
    photo_ids = [item.photo_id for item in worklist.items if item.photo_id]
    photos = read_thumbnails(clinic(), actor(), photo_ids)
    rows = (_row(item, photos.get(item.photo_id or ""), worklist.today) for item in worklist.items)
    st.html(f'<ul class="wt-list" aria-label="Open wounds">{"".join(rows)}</ul>')


def _row(item: WorklistItem, photo: bytes | None, today: date) -> str:
    details, url = item.wound.details, routes.WOUND.url(wound=item.wound.id)
    picture = f'<img alt="Last photo" src="{_square(photo)}">' if photo else "No photo"
    wound = anchor(url, f"{details.name} · {details.wound_type.label}")
    return (
        f'<li class="wt-row"><a class="wt-thumb" href="{escape(url)}" tabindex="-1">{picture}</a>'
        f'<div class="wt-who">{name_and_facts(item.patient, routes.PATIENT.url)}{wound}</div>'
        f'<div class="wt-why">{concern_list(item.concerns)}</div>'
        f'<div class="wt-trend">{_trend(item)}</div>'
        f'<div class="wt-next">{_next_step(item, today)}</div></li>'
    )


def _trend(item: WorklistItem) -> str:
    if not item.latest or item.latest.area_cm2 is None:
        return line("No size yet")
    area = line(format_area(item.latest.area_cm2, item.latest.at_least), style="wt-name")
    compared = item.reduction_pct is not None and len(item.sparkline) > 1
    change = f"{format_change(item.reduction_pct or 0)} since baseline" if compared else ""
    method = "by ruler" if item.method is Method.RULER else ""
    return area + sparkline(item.sparkline) + line(change, method)


def _next_step(item: WorklistItem, today: date) -> str:
    if item.awaiting_visit_id:
        step = anchor(routes.VISIT.url(visit=item.awaiting_visit_id), "Finish visit", "wt-button")
    else:
        step = anchor(routes.NEW_VISIT.url(wound=item.wound.id), "New visit", "wt-button")
    if item.seen_today:
        return step + line("✓ Seen today", style="wt-seen")
    return step + line("Due today" if item.due_on == today else f"Due {format_day(item.due_on)}")


@lru_cache(maxsize=256)
def _square(jpeg: bytes) -> str:
    small = BytesIO()
    ImageOps.fit(Image.open(BytesIO(jpeg)), (_THUMBNAIL_SIDE, _THUMBNAIL_SIDE)).save(small, "JPEG")
    return data_uri(small.getvalue())
