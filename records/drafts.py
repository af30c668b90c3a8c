"""Each person's unsaved work, so that a refresh loses nothing.

Put the id of the patient, wound, visit or photo in the key, so that work cannot cross over.
"""

import json
from typing import Any

from pydantic_core import to_json

from woundtrack.records.clinic import Clinic
from woundtrack.records.inputs import Actor
from woundtrack.records.transaction import audited, conflict_key

__all__ = ["conflict_key", "discard_draft", "load_draft", "save_draft"]


def save_draft(clinic: Clinic, actor: Actor, key: str, value: object) -> None:
    """Bytes come back as bytes. All else comes back as its JSON, so a date as its ISO text."""
    with audited(clinic, actor, "save draft") as tx:
        if isinstance(value, bytes):
            tx.keep_draft(key, value, is_json=False)
        else:
            tx.keep_draft(key, to_json(value), is_json=True)


def load_draft(clinic: Clinic, actor: Actor, key: str) -> Any:
    """None if there is none."""
    with audited(clinic, actor, "view draft") as tx:
        draft = tx.draft(key)
    if draft is None:
        return None
    return json.loads(draft.content) if draft.is_json else draft.content


def discard_draft(clinic: Clinic, actor: Actor, key: str) -> None:
    with audited(clinic, actor, "discard draft") as tx:
        tx.discard_draft(key)
