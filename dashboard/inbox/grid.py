"""The waiting photos by day. Ticking happens in the browser, so it costs no run of the page."""

from collections.abc import Sequence
from html import escape
from pathlib import PurePath

import streamlit as st

from woundtrack.core.wording import format_day
from woundtrack.dashboard import routes
from woundtrack.dashboard.assets import component
from woundtrack.dashboard.markup import data_uri
from woundtrack.dashboard.session import actor, clinic, view_state
from woundtrack.records.inbox import WaitingPhoto, read_inbox_thumbnails

PAGE_SIZE = 60

_GRID = component(__file__, "inbox_grid")


def show_grid(photos: Sequence[WaitingPhoto]) -> None:
    pictures = pictures_of(photos)
    cards = [
        {
            "id": one.id,
            "name": short_name(one),
            "day": f"{one.day:%A} {format_day(one.day)}" if one.day else "",
            "time": time_of(one),
            "by": "" if one.added_by == actor().name else f"From {one.added_by}",
            "picture": pictures[one.id],
        }
        for one in photos
    ]
    if choice := _GRID(key="inbox-grid", data=cards, on_choice_change=lambda: None).choice:
        routes.INBOX.go(action=choice["action"], photo=" ".join(choice["ids"]))


def show_strip(photos: Sequence[WaitingPhoto]) -> None:
    pictures = pictures_of(photos)
    cards = "".join(
        f'<a><img alt="" src="{pictures[one.id]}"><b>{escape(when(one))}</b>'
        f'<span class="wt-note">{escape(short_name(one))}</span></a>'
        for one in reversed(photos)
    )
    st.html(f'<div class="wt-strip" tabindex="0">{cards}</div>')


def pictures_of(photos: Sequence[WaitingPhoto]) -> dict[str, str]:
    """Those last shown are kept, and no others."""
    ids = [one.id for one in photos]
    if list(view_state().get("inbox-pictures", ())) != ids:
        found = read_inbox_thumbnails(clinic(), actor(), ids)
        view_state()["inbox-pictures"] = {one: data_uri(found.get(one, b"")) for one in ids}
    return dict(view_state().get("inbox-pictures", {}))


def short_name(photo: WaitingPhoto) -> str:
    """With its folder, which may be all that says whose it is."""
    return "/".join(PurePath(photo.name).parts[-2:])


def time_of(photo: WaitingPhoto) -> str:
    return "" if photo.time is None else f"{photo.time:%H:%M}"


def when(photo: WaitingPhoto) -> str:
    return f"{format_day(photo.day)} {time_of(photo)}".strip() if photo.day else "No date"
