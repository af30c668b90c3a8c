"""Ending, reopening, merging and splitting wounds."""

from collections.abc import Mapping, Sequence
from datetime import date

from woundtrack.core.errors import InputError
from woundtrack.core.wording import format_day
from woundtrack.records.access import Actor
from woundtrack.records.charts import view_of
from woundtrack.records.clinic import Clinic
from woundtrack.records.dates import Present, check_day, check_within_wound, start_of, visit_days
from woundtrack.records.inputs import WoundDetails, WoundState
from woundtrack.records.tables import WoundRow
from woundtrack.records.transaction import Transaction, audited
from woundtrack.records.views import Wound
from woundtrack.records.wounds import check_in_care, new_wound

ENDINGS = (
    WoundState.HEALED,
    WoundState.AMPUTATED,
    WoundState.SURGICALLY_CLOSED,
    WoundState.TRANSFERRED,
    WoundState.LOST_TO_FOLLOW_UP,
)
"""What `end_wound` takes. The other states come from a merge, a split or the end of care."""


def end_wound(
    clinic: Clinic, actor: Actor, wound_id: str, state: WoundState, day: date, note: str = ""
) -> Wound:
    if state not in ENDINGS:
        raise ValueError(f"{state} is not among the ENDINGS")
    with audited(clinic, actor, "end wound") as tx:
        row = tx.editable(WoundRow, wound_id)
        if (row.state, row.ended_on) != (state, day):
            close(tx, row, state, day, note)
        return view_of(Wound, row)


def reopen_wound(clinic: Clinic, actor: Actor, wound_id: str, day: date) -> Wound:
    """After healing, trends start afresh from `day`. The day it ended undoes a mistaken end."""
    with audited(clinic, actor, "reopen wound") as tx:
        row = tx.editable(WoundRow, wound_id)
        if row.state is not WoundState.OPEN:
            check_in_care(tx.patient_of(row))
            check_day(tx, "day", day, {"the wound ended": row.ended_on})
            open_again(tx, row, day)
        return view_of(Wound, row)


def merge_wounds(
    clinic: Clinic, actor: Actor, wound_ids: Sequence[str], into_id: str, day: date
) -> Wound:
    """The others end and keep their visits. The sizes of `into_id` start afresh from `day`."""
    with audited(clinic, actor, "merge wounds") as tx:
        into = tx.editable(WoundRow, into_id)
        others = [tx.editable(WoundRow, one) for one in dict.fromkeys(wound_ids) if one != into_id]
        if not others or any(other.patient_id != into.patient_id for other in others):
            raise InputError("Choose two or more wounds of the same patient.")
        _check_open(into)
        check_within_wound(tx, day, into)
        for other in others:
            if other.merged_into != into_id:
                other.merged_into = into_id
                close(tx, other, WoundState.MERGED, day, f"Into: {into.details.name}.")
                tx.save(into, f"Took in {other.details.name} on {format_day(day)}.")
        return view_of(Wound, into)


def split_wound(
    clinic: Clinic, actor: Actor, wound_id: str, parts: Mapping[str, WoundDetails], day: date
) -> tuple[Wound, ...]:
    """The wound ends, so that no part looks like its healing. `parts` maps new ids to wounds."""
    if len(parts) < 2:
        raise InputError("A wound splits into two or more.")
    with audited(clinic, actor, "split wound") as tx:
        whole = tx.editable(WoundRow, wound_id)
        made = [tx.existing(WoundRow, part_id, split_from=wound_id) for part_id in parts]
        if any(made):
            return tuple(view_of(Wound, row) for row in made if row)
        close(tx, whole, WoundState.SPLIT, day)
        check_in_care(tx.patient_of(whole))
        rows = [new_wound(tx, i, tx.patient_of(whole), part, day) for i, part in parts.items()]
        for row in rows:
            row.split_from = wound_id
        return tuple(tx.saved_wound(row, f"Split from: {whole.details.name}.") for row in rows)


def close(tx: Transaction, row: WoundRow, state: WoundState, day: date, note: str = "") -> None:
    set_ending(tx, row, state, day, visit_days(tx, row))
    tx.save(row, f"{view_of(Wound, row).ending}. {note}".strip())


def set_ending(tx: Present, row: WoundRow, state: WoundState, day: date, seen: list[date]) -> None:
    """`seen` are the days of its visits."""
    _check_open(row)
    earliest = {
        **start_of(tx, row),
        "the wound reopened": row.reopened_on,
        "the wound's last visit": max(seen, default=None),
    }
    check_day(tx, "day", day, earliest)
    row.state, row.ended_on, row.ended_at = state, day, tx.now


def open_again(tx: Transaction, row: WoundRow, day: date) -> None:
    if row.state in (WoundState.HEALED, WoundState.SURGICALLY_CLOSED) and day != row.ended_on:
        row.reopened_on = day
    row.state, row.opened_on = WoundState.OPEN, day
    row.ended_on = row.ended_at = row.merged_into = None
    tx.save(row, f"Reopened on {format_day(day)}.")


def _check_open(row: WoundRow) -> None:
    if row.state is not WoundState.OPEN:
        raise InputError("This wound has already ended. Reopen it first.")
