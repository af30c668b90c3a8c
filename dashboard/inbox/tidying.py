"""Dating photos, and discarding strays."""

from collections.abc import Callable, Sequence

import streamlit as st

from woundtrack.dashboard.chrome import announce
from woundtrack.dashboard.forms import fields
from woundtrack.dashboard.forms.draft_form import DraftForm
from woundtrack.dashboard.forms.formats import as_day
from woundtrack.dashboard.inbox.grid import pictures_of, short_name, show_strip
from woundtrack.dashboard.session import actor, clinic
from woundtrack.dashboard.text import plain
from woundtrack.records.errors import InvalidError
from woundtrack.records.inbox import WaitingPhoto, discard_photos, set_days


def ask_days(photos: Sequence[WaitingPhoto], then: Callable[[], object] = lambda: None) -> bool:
    """True once saved or cancelled. `then` follows a save."""
    first, pictures = photos[0].id, pictures_of(photos)
    form = DraftForm(f"inbox-days/{first}", {one.id: one.day for one in photos})
    for one in photos:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.html(f'<img alt="" width="140" src="{pictures[one.id]}">', width=140)
            fields.day(form, one.id, f"When was {plain(short_name(one))} taken?")
    if len(photos) > 1:
        ids = [one.id for one in photos]
        st.button(
            "Use the first date for all",
            on_click=lambda: form.set(**dict.fromkeys(ids, form[first])),
        )

    def save() -> None:
        days = {one.id: day for one in photos if (day := as_day(form[one.id]))}
        if blank := [one.id for one in photos if one.id not in days]:
            raise InvalidError(dict.fromkeys(blank, "Give the date."))
        set_days(clinic(), actor(), days)

    done = form.submit("Save dates", save, cancel="Cancel")
    if form.is_saved:
        then()
    return done


def ask_to_discard(photos: Sequence[WaitingPhoto]) -> bool:
    """True once discarded or cancelled."""
    show_strip(photos)
    st.warning("Discarded photos are deleted from the server. This cannot be undone.")

    def discard() -> None:
        discard_photos(clinic(), actor(), [one.id for one in photos])
        announce("Discarded.")

    label = f"Discard {len(photos)} photo{'s' * (len(photos) > 1)}"
    return DraftForm("inbox-discard").submit(label, discard, cancel="Cancel")
