"""Each person's unsaved work, so that a refresh loses nothing.

Put the id of the patient, wound, visit or photo in the key, so that work cannot cross over.
"""

import json
from typing import Any

from pydantic_core import to_json

from woundtrack.core.errors import InputError
from woundtrack.records.access import Actor, Right
from woundtrack.records.clinic import Clinic
from woundtrack.records.tables import DraftRow
from woundtrack.records.transaction import audited

MAX_DRAFT_MEGABYTES = 20


def save_draft(clinic: Clinic, actor: Actor, key: str, value: object) -> None:
    """Bytes come back as bytes. All else comes back as its JSON, so a date as its ISO text."""
    content, is_json = (value, False) if isinstance(value, bytes) else (to_json(value), True)
    if len(content) > MAX_DRAFT_MEGABYTES * 10**6:
        raise InputError(f"This is too large to keep: over the limit of {MAX_DRAFT_MEGABYTES} MB.")
    with audited(clinic, actor, "save draft", Right.OWN_WORK) as tx:
        name, key = _place(actor, key)
        row = DraftRow(actor=name, key=key, content=content, is_json=is_json, saved_at=tx.now)
        tx.session.merge(row)


def load_draft(clinic: Clinic, actor: Actor, key: str) -> Any:
    """None if there is none."""
    with audited(clinic, actor, "view draft", Right.OWN_WORK) as tx:
        draft = tx.session.get(DraftRow, _place(actor, key))
    if draft is None:
        return None
    return json.loads(draft.content) if draft.is_json else draft.content


def discard_draft(clinic: Clinic, actor: Actor, key: str) -> None:
    with audited(clinic, actor, "discard draft", Right.OWN_WORK) as tx:
        if draft := tx.session.get(DraftRow, _place(actor, key)):
            tx.session.delete(draft)


def _place(actor: Actor, key: str) -> tuple[str, str]:
    """A nurse who becomes a researcher must not get back what they typed about patients."""
    return actor.name, key if actor.may(Right.CARE) else f"outside-care/{key}"
