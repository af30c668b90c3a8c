"""What a person has changed in a form, and the draft that keeps it."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from pydantic_core import to_jsonable_python

from woundtrack.core.errors import InputError
from woundtrack.dashboard.forms.formats import Format
from woundtrack.dashboard.session import actor, clinic
from woundtrack.records.drafts import discard_draft, load_draft, save_draft
from woundtrack.records.errors import InvalidError
from woundtrack.records.inputs import new_id

BLANKS: tuple[object, ...] = (None, "", [])


@dataclass
class Input:
    """One widget. Only the person ever changes what it holds."""

    key: str
    format: Format
    entry: Any


@dataclass
class Opening:
    """One form, from when it appears until it is saved or its view is left."""

    key: str
    saved: dict[str, Any]
    """As last shown."""
    based_on: int
    new_id: str = field(default_factory=new_id)
    changes: dict[str, Any] = field(default_factory=dict)
    replaced: dict[str, Any] = field(default_factory=dict)
    """For each change, the saved value that the person saw when making it."""
    inputs: dict[str, Input] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    refusal: InputError | None = None
    refusal_id: str = ""
    restored: bool = False
    finished: bool = False

    @classmethod
    def begin(cls, key: str, saved: dict[str, Any], version: int) -> "Opening":
        """On the person's draft, if any of it is still unsaved."""
        if draft := load_draft(clinic(), actor(), key):
            opening = cls(key, saved, **{"restored": True} | draft)
            opening.rest_on(saved)
            if opening.changes:
                return opening
        return cls(key, saved, version)

    def rest_on(self, saved: dict[str, Any]) -> None:
        """A change that has since been saved is no longer one, or it would undo the next."""
        self.saved = saved
        if not self.finished:
            self._hold(self.changes)

    def value(self, name: str) -> Any:
        return self.changes.get(name, self.saved.get(name))

    def clashes(self) -> list[str]:
        """The changed fields that someone else has since saved with another value."""
        return [
            name
            for name, old in self.replaced.items()
            if not any(_same(self.saved.get(name), one) for one in (old, self.changes[name]))
        ]

    def input_for(self, name: str, format: Format) -> Input:
        """A value that the person did not enter gets a widget with a key never used before.

        Setting a widget's state would not do. The browser can miss that, and answer with a blank
        or the value before, which looks just like the person's input.
        """
        entry, known = format.write(self.value(name)), self.inputs.get(name)
        if known and _same(format.write(format.read(known.entry)), entry):
            known.format = format
        else:
            self.inputs[name] = Input(f"{self.key}/{name}/{new_id()}", format, entry)
        return self.inputs[name]

    def take_entries(self) -> None:
        """Not in callbacks, which are skipped when a newer run overtakes this one."""
        if self.finished:
            return
        inputs = dict(self.inputs)
        held = {name: st.session_state.get(one.key, one.entry) for name, one in inputs.items()}
        new = {name: entry for name, entry in held.items() if entry != inputs[name].entry}
        for name, entry in new.items():
            inputs[name].entry = entry
        self.change({name: inputs[name].format.read(entry) for name, entry in new.items()})

    def change(self, values: dict[str, Any]) -> None:
        values = to_jsonable_python(values)
        new = {name: v for name, v in values.items() if not _same(v, self.value(name))}
        if not new:
            return
        self._hold(self.changes | new)
        # A field such as "tunnels/0/depth_cm" goes with "tunnels".
        self.errors = {
            name: words
            for name, words in self.errors.items()
            if name not in new and name.partition("/")[0] not in new
        }
        if isinstance(self.refusal, InvalidError) and not self.errors:
            self.refusal = None

    def keep_draft(self) -> None:
        if self.changes:
            kept = ("based_on", "new_id", "changes", "replaced")
            # What is set before the form is shown, as by the body map, is a start and no leftover.
            was_shown = self.restored or bool(self.inputs)
            draft = {name: getattr(self, name) for name in kept} | {"restored": was_shown}
            save_draft(clinic(), actor(), self.key, draft)

    def drop_draft(self) -> None:
        stored = load_draft(clinic(), actor(), self.key)
        if stored and stored["changes"] == self.changes:  # Otherwise it is another tab's.
            discard_draft(clinic(), actor(), self.key)

    def _hold(self, values: dict[str, Any]) -> None:
        changes = {name: v for name, v in values.items() if not _same(v, self.saved.get(name))}
        if changes == self.changes:
            return
        if not changes:
            self.drop_draft()
            self.restored = False
        self.changes = changes
        self.replaced = {name: self.replaced.get(name, self.saved.get(name)) for name in changes}
        self.keep_draft()


def _same(one: object, other: object) -> bool:
    return one == other or (one in BLANKS and other in BLANKS)
