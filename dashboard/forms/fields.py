"""The inputs of a DraftForm. Each starts blank, and can be made blank again.

Numbers and dates are typed as text. Streamlit's own inputs would turn 0,5 into 5, and 31 November
into the 30th, and that would be saved unseen.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import streamlit as st

from woundtrack.core.healing.findings import Choice
from woundtrack.core.wording import format_day
from woundtrack.dashboard.forms import formats
from woundtrack.dashboard.forms.draft_form import DraftForm

YES_OR_NO = {True: "Yes", False: "No"}


def labels_of(choices: Iterable[Choice]) -> dict[str, str]:
    return {choice.value: choice.label for choice in choices}


def text(form: DraftForm, name: str, label: str) -> None:
    form.field(name, label, formats.TEXT, lambda entry, key: _line(label, entry, key))


def note(form: DraftForm, name: str, label: str) -> None:
    form.field(name, label, formats.TEXT, lambda entry, key: st.text_area(label, entry, key=key))


def number(form: DraftForm, name: str, label: str, step: float = 0.1) -> None:
    """With an `int` for a step, it takes whole numbers."""
    format = formats.WHOLE if isinstance(step, int) else formats.DECIMAL
    form.field(name, label, format, lambda entry, key: _keypad_line(label, entry, key))


def day(form: DraftForm, name: str, label: str) -> None:
    """Year first, and read back with the month in letters."""

    def date_input(entry: str, key: str) -> None:
        _keypad_line(label, entry, key, placeholder="YYYY-MM-DD")
        chosen = formats.as_day(entry)
        # Always a line, so that no button below moves from under a finger.
        st.caption(f"{chosen:%A} {format_day(chosen)}" if chosen else "Year, month, day")

    form.field(name, label, formats.DAY, date_input)


def one_of(form: DraftForm, name: str, label: str, labels: Mapping[Any, str]) -> None:
    _pills(form, name, label, labels, formats.choice(labels))


def any_of(form: DraftForm, name: str, label: str, labels: Mapping[Any, str]) -> None:
    _pills(form, name, label, labels, formats.choices(labels), selection_mode="multi")


def one_from_list(form: DraftForm, name: str, label: str, labels: Mapping[Any, str]) -> None:
    """For many choices, or for people's own words, which a list shows as plain text."""
    format = formats.choice(labels)

    def selectbox(entry: object, key: str) -> None:
        if key not in st.session_state:  # Not as its default, or it could not be cleared.
            st.session_state[key] = entry
        st.selectbox(label, list(labels), None, format.words, key, placeholder="")

    form.field(name, label, format, selectbox)


def tick(form: DraftForm, name: str, label: str) -> None:
    form.field(name, label, formats.TICK, lambda entry, key: st.checkbox(label, entry, key))


def _line(label: str, entry: str, key: str, placeholder: str | None = None) -> None:
    # The browser would offer one patient's details in another's form.
    st.text_input(label, entry, key=key, placeholder=placeholder, live="600ms", autocomplete="off")


def _keypad_line(label: str, entry: str, key: str, placeholder: str | None = None) -> None:
    with st.container(key=f"keypad/{key}"):  # pages.js finds it by this key.
        _line(label, entry, key, placeholder)


def _pills(
    form: DraftForm,
    name: str,
    label: str,
    labels: Mapping[Any, str],
    format: formats.Format,
    **options: Any,
) -> None:
    def pills(entry: object, key: str) -> None:
        shown: dict[str, Any] = {"format_func": labels.get, "wrap": True} | options
        st.pills(label, list(labels), default=entry, key=key, **shown)

    form.field(name, label, format, pills)
