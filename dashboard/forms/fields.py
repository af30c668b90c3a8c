"""The inputs of a DraftForm. Each starts blank, and can be made blank again.

None sets limits: Streamlit would keep the last value within them, and that would be saved unseen.
"""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any

import streamlit as st

from woundtrack.core.healing.findings import Choice
from woundtrack.core.wording import format_day
from woundtrack.dashboard.forms.draft_form import DraftForm

YES_OR_NO = {True: "Yes", False: "No"}


def labels_of(choices: Iterable[Choice]) -> dict[str, str]:
    return {choice.value: choice.label for choice in choices}


def text(form: DraftForm, name: str, label: str) -> None:
    # The browser would offer one patient's details in another's form.
    options: dict[str, Any] = {"live": "600ms", "autocomplete": "off"}
    form.field(name, st.text_input, label, lambda value: value or "", **options)


def note(form: DraftForm, name: str, label: str) -> None:
    form.field(name, st.text_area, label, lambda value: value or "")


def number(form: DraftForm, name: str, label: str, step: float = 0.1) -> None:
    """With an `int` for a step, it takes whole numbers."""
    digits = "%d" if isinstance(step, int) else "%g"
    options: dict[str, Any] = {"value": None, "step": step, "format": digits}
    form.field(name, st.number_input, label, lambda v: v if v is None else type(step)(v), **options)


def day(form: DraftForm, name: str, label: str) -> None:
    """Year first, and read back with the month in letters."""

    def date_input(label: str, key: str) -> None:
        chosen = st.date_input(label, None, date.min, date.max, key, format="YYYY-MM-DD")
        if chosen:
            st.caption(f"{chosen:%A} {format_day(chosen)}")

    form.field(name, date_input, label, lambda value: value and date.fromisoformat(value))


def one_of(form: DraftForm, name: str, label: str, labels: Mapping[Any, str]) -> None:
    form.field(name, st.pills, label, options=list(labels), format_func=labels.get, wrap=True)


def any_of(form: DraftForm, name: str, label: str, labels: Mapping[Any, str]) -> None:
    options: dict[str, Any] = {"options": list(labels), "format_func": labels.get, "wrap": True}
    form.field(name, st.pills, label, lambda value: value or [], selection_mode="multi", **options)


def one_from_list(form: DraftForm, name: str, label: str, labels: Mapping[Any, str]) -> None:
    """For many choices, or for people's own words, which a list shows as plain text."""
    form.field(
        name,
        st.selectbox,
        label,
        lambda value: value if value in labels else None,
        options=list(labels),
        format_func=labels.get,
        index=None,
        placeholder="",
    )


def tick(form: DraftForm, name: str, label: str) -> None:
    form.field(name, st.checkbox, label, bool)
