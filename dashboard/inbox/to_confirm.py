"""The visits that assigned photos have begun."""

from html import escape

import streamlit as st

from woundtrack.core.wording import format_day
from woundtrack.dashboard import routes
from woundtrack.dashboard.markup import anchor, data_uri, line
from woundtrack.dashboard.session import actor, clinic
from woundtrack.records.inbox_queue import Queue, Queued
from woundtrack.records.photos import read_thumbnails
from woundtrack.records.wording import facts_of


def show_queue(queue: Queue) -> None:
    thumbnails = read_thumbnails(clinic(), actor(), [one.photo_id for one in queue.first])
    rows = "".join(_row(one, thumbnails.get(one.photo_id)) for one in queue.first)
    st.html(f'<ul class="wt-list" aria-label="To confirm">{rows}</ul>')
    if queue.total > len(queue.first):
        st.caption(f"These are the first {len(queue.first)} of {queue.total:,}.")


def _row(queued: Queued, thumbnail: bytes | None) -> str:
    filing, url = queued.filing, routes.VISIT.url(visit=queued.filing.visit_id)
    picture = f'<img alt="The photo" src="{data_uri(thumbnail)}">' if thumbnail else "No photo"
    name = anchor(url, filing.patient.details.name, "wt-name")
    what = line(filing.wound.details.name, format_day(filing.day) if filing.day else "", style="")
    count = f"{queued.photo_count} photos" if queued.photo_count > 1 else ""
    return (
        f'<li class="wt-row"><a class="wt-thumb" href="{escape(url)}">{picture}</a>'
        f'<div class="wt-who">{name}{line(*facts_of(filing.patient))}</div>'
        f'<div class="wt-why">{what}{line(count, f"Assigned by {queued.assigned_by}")}</div>'
        f'<div class="wt-next">{anchor(url, "Check", "wt-button")}</div></li>'
    )
