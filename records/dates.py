"""The order that dates must keep: birth, onset, visits, the wound's end, today."""

from datetime import date, datetime
from typing import Protocol

from sqlmodel import select

from woundtrack.core.wording import format_day
from woundtrack.records.errors import InvalidError
from woundtrack.records.inputs import EARLIEST_DAY
from woundtrack.records.tables import Filed, PatientRow, VisitRow, WoundRow
from woundtrack.records.transaction import Transaction

Bounds = dict[str, date | None]
"""Days, each under the words that name it."""


class Present(Protocol):
    """All that these rules need of a `Transaction`. An import applies them before it has one."""

    @property
    def now(self) -> datetime: ...
    @property
    def today(self) -> date: ...
    def patient_of(self, row: Filed) -> PatientRow: ...


def check_day(
    tx: Present,
    field: str,
    day: date | None,
    not_before: Bounds | None = None,
    not_after: Bounds | None = None,
) -> None:
    if day is None:
        return
    if day > tx.today:
        raise InvalidError({field: f"This is in the future: today is {format_day(tx.today)}."})
    if day < EARLIEST_DAY:
        raise InvalidError({field: f"This is before {EARLIEST_DAY.year}."})
    for name, bound in (not_before or {}).items():
        if bound and day < bound:
            raise InvalidError({field: f"This is before {name}, {format_day(bound)}."})
    for name, bound in (not_after or {}).items():
        if bound and day > bound:
            raise InvalidError({field: f"This is after {name}, {format_day(bound)}."})


def birth_of(patient: PatientRow) -> Bounds:
    return {"the patient's birth": patient.details.born_on}


def start_of(tx: Present, wound: WoundRow) -> Bounds:
    return {**birth_of(tx.patient_of(wound)), "the wound's onset": wound.details.onset}


def check_within_wound(tx: Present, day: date | None, wound: WoundRow) -> None:
    check_day(tx, "day", day, start_of(tx, wound), {"the wound ended": wound.ended_on})


def visit_days(tx: Transaction, wound: WoundRow) -> list[date]:
    """Of its confirmed visits."""
    visits = tx.session.exec(select(VisitRow).where(VisitRow.wound_id == wound.id))
    return [v.details.day for v in visits if v.details.day and v.confirmed_at and not v.void_reason]
