"""A form whose unsaved values outlast a refresh, and whose save is safe to repeat."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st
from pydantic_core import to_jsonable_python

from woundtrack.core.errors import InputError
from woundtrack.dashboard.session import actor, clinic, view_state
from woundtrack.dashboard.text import plain
from woundtrack.records.drafts import discard_draft, load_draft, save_draft
from woundtrack.records.errors import ConflictError, InvalidError
from woundtrack.records.inputs import new_id

Saved = TypeVar("Saved")

_BLANKS: tuple[object, ...] = (None, "", [])


@dataclass
class _Opening:
    """One form, from when it appears until it is saved or its view is left."""

    based_on: int
    new_id: str = field(default_factory=new_id)
    changes: dict[str, Any] = field(default_factory=dict)
    shown: dict[str, Any] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    refusal: InputError | None = None
    restored: bool = False
    finished: bool = False

    @property
    def draft(self) -> dict[str, Any]:
        return {"based_on": self.based_on, "new_id": self.new_id, "changes": self.changes}


class DraftForm:
    """Values are as in JSON: a date is its ISO text, and a choice its value.

    `key` names the patient, wound, visit or photo. Only the person's changes are kept, over the
    `saved` values at `version`, so saving after someone else undoes none of their other fields.
    """

    def __init__(self, key: str, saved: Mapping[str, Any] | None = None, version: int = 0) -> None:
        self.key = key
        self._labels: dict[str, str] = {}
        self.is_saved = False
        """In this run."""
        self._saved: dict[str, Any] = to_jsonable_python(saved or {})
        opening: _Opening | None = view_state().get(key)
        # A second press on Save repeats the first, with the same id and values.
        if not opening or (opening.finished and not st.session_state.get(self._key_of("submit"))):
            draft = load_draft(clinic(), actor(), key)
            opening = _Opening(**draft, restored=True) if draft else _Opening(version)
            view_state()[key] = opening
        self._opening = opening
        # Not in callbacks, which are skipped when a newer run overtakes this one.
        entered = {
            name: to_jsonable_python(st.session_state.get(self._key_of(name), shown))
            for name, shown in opening.shown.items()
        }
        self.set(**{name: new for name, new in entered.items() if new != opening.shown[name]})

    @property
    def new_id(self) -> str:
        """For the record that this form creates."""
        return self._opening.new_id

    @property
    def based_on(self) -> int:
        """The version that the person has seen."""
        return self._opening.based_on

    @property
    def is_changed(self) -> bool:
        return bool(self._opening.changes)

    @property
    def is_restored(self) -> bool:
        """Whether it opened on work left unsaved earlier."""
        return self._opening.restored

    @property
    def refusal(self) -> InputError | None:
        """Why the last save did not go through."""
        return self._opening.refusal

    def __getitem__(self, name: str) -> Any:
        return self._opening.changes.get(name, self._saved.get(name))

    def filled(self, *names: str) -> dict[str, Any]:
        """Leaves out the blanks, so that a model's defaults apply."""
        return {name: self[name] for name in names if self[name] not in _BLANKS}

    def set(self, **values: object) -> None:
        opening = self._opening
        new = {
            name: v for name, v in to_jsonable_python(values).items() if not _same(v, self[name])
        }
        if not new:
            return
        opening.changes = {
            name: value
            for name, value in (opening.changes | new).items()
            if not _same(value, self._saved.get(name))
        }
        # A field such as "tunnels/0/depth_cm" goes with "tunnels".
        opening.errors = {
            name: words
            for name, words in opening.errors.items()
            if name not in new and name.partition("/")[0] not in new
        }
        if isinstance(opening.refusal, InvalidError) and not opening.errors:
            opening.refusal = None
        if opening.changes:
            save_draft(clinic(), actor(), self.key, opening.draft)
        else:
            discard_draft(clinic(), actor(), self.key)

    def field(
        self,
        name: str,
        widget: Callable[..., object],
        label: str,
        to_widget: Callable[[Any], object] = lambda value: value,
        **options: object,
    ) -> None:
        """Any Streamlit input, with its error beside it. `fields` has the usual ones."""
        key, value = self._key_of(name), to_widget(self[name])
        # Setting it in every run would overwrite what is being typed.
        if key not in st.session_state or st.session_state[key] != value:
            st.session_state[key] = value
        self._opening.shown[name] = to_jsonable_python(value)
        self._labels[name] = label
        with st.container(gap="xxsmall"):
            widget(label, key=key, **options)
            if error := self._opening.errors.get(name):
                st.markdown(f":red[:material/error: {plain(error)}]")

    def submit(self, label: str, save: Callable[[], object], cancel: str = "") -> bool:
        """The buttons. True once saved or cancelled, and the caller then moves on or reruns."""
        self.show_refusal()
        with st.container(horizontal=True):
            pressed = self.submit_button(label)
            cancelled = bool(cancel) and st.button(cancel, key=self._key_of("cancel"))
        if pressed:
            self.attempt(save)
        elif cancelled:
            self.finish()
        return pressed or cancelled

    def submit_button(self, label: str) -> bool:
        return st.button(label, key=self._key_of("submit"), type="primary")

    def attempt(self, save: Callable[[], Saved]) -> Saved:
        """Returns only if `save` went through. Otherwise the page runs again, to say why."""
        opening = self._opening
        try:
            saved = save()
        except InputError as error:
            opening.refusal = error
            opening.errors = error.fields if isinstance(error, InvalidError) else {}
            if isinstance(error, ConflictError):
                opening.based_on = error.version
                save_draft(clinic(), actor(), self.key, opening.draft)
            st.rerun()
        self.is_saved = True
        self.finish()
        return saved

    def show_refusal(self) -> None:
        refusal, errors = self._opening.refusal, self._opening.errors
        with st.container() if refusal else st.empty():
            if isinstance(refusal, ConflictError):
                st.warning(f"{plain(refusal)} Check it, then save again to put yours on top.")
            elif errors and errors.keys() <= self._labels.keys():
                marked = (f"“{label}”" for name, label in self._labels.items() if name in errors)
                st.error(f"Not saved yet. See the note under {' and '.join(marked)}.")
            elif refusal:
                st.error(plain(refusal))

    def finish(self) -> None:
        self._opening.finished = True
        stored = load_draft(clinic(), actor(), self.key)
        if stored == self._opening.draft:  # Otherwise another tab is still at work on it.
            discard_draft(clinic(), actor(), self.key)

    def _key_of(self, name: str) -> str:
        return f"{self.key}/{name}"


def _same(one: object, other: object) -> bool:
    return one == other or (one in _BLANKS and other in _BLANKS)
