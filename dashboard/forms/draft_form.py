"""A form whose unsaved values outlast a refresh, and whose save is safe to repeat."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import streamlit as st
from pydantic_core import to_jsonable_python

from woundtrack.core.errors import InputError
from woundtrack.dashboard.assets import component
from woundtrack.dashboard.forms.formats import Format
from woundtrack.dashboard.forms.opening import BLANKS, Opening
from woundtrack.dashboard.session import before_each_run, view_state
from woundtrack.dashboard.text import plain
from woundtrack.records.errors import ConflictError, InvalidError
from woundtrack.records.inputs import new_id

Saved = TypeVar("Saved")

_QUOTED_CHARACTERS = 60
_FIRST_FAULT = component(__file__, "first_fault", isolate_styles=False)


class DraftForm:
    """Values are as in JSON: a date is its ISO text, and a choice its value. A date or number that
    cannot be read stays as typed, and `attempt` refuses it.

    `key` names the patient, wound, visit or photo. Only the person's changes are kept, over the
    `saved` values at `version`, so saving after someone else undoes none of their other fields.
    """

    def __init__(self, key: str, saved: Mapping[str, Any] | None = None, version: int = 0) -> None:
        self.key = key
        self._labels: dict[str, str] = {}
        self.is_saved = False
        """In this run."""
        values: dict[str, Any] = to_jsonable_python(saved or {})
        opening: Opening | None = view_state().get(key)
        # A second press on Save repeats the first, with the same id and values.
        if not opening or (opening.finished and not st.session_state.get(self._key_of("submit"))):
            opening = view_state()[key] = Opening.begin(key, values, version)
            # The last entry can arrive with the press on a button that leaves the form.
            before_each_run(key, opening.take_entries)
        opening.take_entries()
        opening.rest_on(values)
        self._opening = opening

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
        return self._opening.value(name)

    def filled(self, *names: str) -> dict[str, Any]:
        """Leaves out the blanks, so that a model's defaults apply."""
        return {name: self[name] for name in names if self[name] not in BLANKS}

    def set(self, **values: object) -> None:
        self._opening.change(values)

    def field(
        self, name: str, label: str, format: Format, widget: Callable[[Any, str], object]
    ) -> None:
        """`widget(default, key)` shows the input, and its error goes beside it. See `fields`."""
        shown = self._opening.input_for(name, format)
        is_first_fault = self._opening.errors.keys().isdisjoint(self._labels)
        self._labels[name] = label
        with st.container(gap="xxsmall"):
            widget(shown.entry, shown.key)
            if error := self._opening.errors.get(name):
                st.markdown(f":red[:material/error: {plain(error)}]")
                if is_first_fault:
                    _FIRST_FAULT(key=f"first-fault/{self.key}", data=self._opening.refusal_id)

    def submit(self, label: str, save: Callable[[], object], cancel: str = "") -> bool:
        """The buttons. True once saved or cancelled, and the caller then moves on or reruns."""
        self.show_notices()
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
            self._refuse_unreadable()
            saved = save()
        except InputError as error:
            opening.refusal, opening.refusal_id = error, new_id()
            opening.errors = error.fields if isinstance(error, InvalidError) else {}
            if isinstance(error, ConflictError):
                opening.based_on = error.version
            opening.keep_draft()
            st.rerun()
        self.is_saved = True
        self.finish()
        return saved

    def show_notices(self) -> None:
        """After the fields, and beside the button that would save."""
        with st.container() if self.is_restored else st.empty():
            if self.is_restored:
                clashes = "" if isinstance(self.refusal, ConflictError) else self._clashes()
                self.offer_discard(f"This form holds unsaved changes from earlier.{clashes}")
        self.show_refusal()

    def offer_discard(self, words: str) -> None:
        # The button keeps to the right, away from the one that saves.
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(f":orange[{words}]", width="stretch")
            if st.button("Discard them", key=self._key_of(f"discard/{words}")):
                self.finish()
                st.rerun()

    def show_refusal(self) -> None:
        refusal, errors = self._opening.refusal, self._opening.errors
        with st.container() if refusal else st.empty():
            if isinstance(refusal, ConflictError):
                advice = "Check it, then save again to put yours on top."
                st.warning(f"{plain(refusal)}{self._clashes()} {advice}")
            elif errors and errors.keys() <= self._labels.keys():
                marked = (f"“{label}”" for name, label in self._labels.items() if name in errors)
                st.error(f"Not saved yet. See the note under {' and '.join(marked)}.")
            elif refusal:
                st.error(plain(refusal))

    def finish(self) -> None:
        self._opening.finished = True
        self._opening.drop_draft()

    def _refuse_unreadable(self) -> None:
        shown = {name: self._opening.inputs[name] for name in self._labels}
        faults = {name: one.format.fault(one.entry) for name, one in shown.items()}
        if any(faults.values()):
            raise InvalidError({name: words for name, words in faults.items() if words})

    def _clashes(self) -> str:
        return "".join(
            f" You both changed “{self._labels[name]}”: theirs is"
            f" {self._quote(name, self._opening.saved.get(name))},"
            f" and yours is {self._quote(name, self[name])}."
            for name in self._opening.clashes()
            if name in self._labels
        )

    def _quote(self, name: str, value: object) -> str:
        if value in BLANKS:
            return "blank"
        words = " ".join(self._opening.inputs[name].format.words(value).split())
        return f"“{plain(words[:_QUOTED_CHARACTERS])}{'…' * (len(words) > _QUOTED_CHARACTERS)}”"

    def _key_of(self, name: str) -> str:
        return f"{self.key}/{name}"
