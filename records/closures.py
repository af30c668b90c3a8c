"""How a wound had closed before each reopening. Its row keeps only the last reopening's day."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from itertools import pairwise
from typing import TypeAlias

from sqlmodel import Session, col, select

from woundtrack.core.healing.outcomes import Ending, Fate
from woundtrack.records.inputs import WoundState
from woundtrack.records.tables import ChangeRow, WoundRow

Closures: TypeAlias = Mapping[str, tuple[Ending, ...]]
"""By wound id, the oldest first."""


def closures_of(session: Session, wounds: Iterable[WoundRow]) -> Closures:
    return {row.id: tuple(_in_history(session, row.id)) for row in wounds if row.reopened_on}


def past_states(row: WoundRow, closures: Sequence[Ending]) -> Iterator[WoundRow]:
    """The history that an imported wound needs before its own row, to have had these closures."""
    reopened_on = None
    for one in closures:
        then = WoundRow(**dict(row))
        then.state, then.ended_on = WoundState(one.fate.value), one.day
        then.reopened_on = reopened_on
        yield then
        reopened_on = one.reopened_on


def _in_history(session: Session, wound_id: str) -> Iterator[Ending]:
    history = select(ChangeRow.snapshot).where(ChangeRow.subject_id == wound_id)
    for old, new in pairwise(map(json.loads, session.exec(history.order_by(col(ChangeRow.id))))):
        if old["ended_on"] and old["reopened_on"] != new["reopened_on"]:
            days = map(date.fromisoformat, (old["ended_on"], new["reopened_on"]))
            yield Ending(Fate(old["state"]), *days)
