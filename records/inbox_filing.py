"""Assigning the inbox's photos to a wound, as drafts."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date
from enum import auto
from itertools import groupby

from woundtrack.core.errors import InputError
from woundtrack.core.healing.findings import Choice
from woundtrack.core.wording import format_day
from woundtrack.records.access import Actor
from woundtrack.records.clinic import Clinic
from woundtrack.records.dates import check_within_wound
from woundtrack.records.errors import InvalidError
from woundtrack.records.inbox import waiting_rows
from woundtrack.records.inbox_tables import InboxRow
from woundtrack.records.inputs import PhotoRole, VisitDetails, new_id
from woundtrack.records.photos import PreparedPhoto, file_photo
from woundtrack.records.revisions import Prepared
from woundtrack.records.tables import WoundRow
from woundtrack.records.transaction import Transaction, audited
from woundtrack.records.views import Visit, WoundChart
from woundtrack.records.visits import draft_visit


class SameDay(Choice):
    """What one day's photos become, together with any visit that the wound has on that day."""

    ONE_VISIT = auto()
    BEFORE_AND_AFTER_DEBRIDEMENT = auto()
    SEPARATE_VISITS = auto()


def visit_on(chart: WoundChart, day: date) -> Visit | None:
    live = (visit for visit in reversed(chart.all_visits) if not visit.void_reason)
    return next((visit for visit in live if visit.suggested_day == day), None)


def ways_to_file(count: int, visit: Visit | None) -> list[SameDay]:
    """For `count` photos of one day, on which the wound may have a `visit`."""
    if count > 1 and not (visit and visit.measured_photos):
        return list(SameDay)
    return [SameDay.ONE_VISIT, SameDay.SEPARATE_VISITS] if visit else [SameDay.ONE_VISIT]


def roles_for(count: int, visit: Visit | None, way: SameDay) -> list[PhotoRole]:
    """In time order. The last is measured, since a retake follows the photo that it replaces."""
    if way is SameDay.SEPARATE_VISITS:
        return [PhotoRole.MEASURED] * count
    extras = [PhotoRole.EXTRA] * count
    if visit and visit.measured_photos:
        return extras
    if way is SameDay.BEFORE_AND_AFTER_DEBRIDEMENT and count > 1:
        return [PhotoRole.BEFORE_DEBRIDEMENT, *extras[2:], PhotoRole.AFTER_DEBRIDEMENT]
    return [*extras[1:], PhotoRole.MEASURED]


def assign_photos(
    clinic: Clinic,
    actor: Actor,
    ids: Collection[str],
    wound_id: str,
    ways: Mapping[date, SameDay] | None = None,
) -> list[str]:
    """All or none. A day that `ways` leaves out makes one visit. Returns the visits' ids."""
    with audited(clinic, actor, "assign inbox photos") as tx:
        wound, rows = tx.editable(WoundRow, wound_id), waiting_rows(tx, ids)
        chart, visit_ids = tx.chart(wound), []
        for day, of_day in groupby(rows, key=lambda row: row.day):
            same = list(of_day)
            if day is None:
                raise InputError(f"{same[0].name} has no date. Give it one first.")
            _check_fits(tx, wound, same[0].name, day)
            way = (ways or {}).get(day, SameDay.ONE_VISIT)
            visit_ids += _file_day(tx, wound_id, day, same, visit_on(chart, day), way)
        return list(dict.fromkeys(visit_ids))


def _file_day(
    tx: Transaction,
    wound_id: str,
    day: date,
    rows: Sequence[InboxRow],
    visit: Visit | None,
    way: SameDay,
) -> list[str]:
    together = visit.id if visit else new_id()
    visit_ids = [new_id() if way is SameDay.SEPARATE_VISITS else together for _ in rows]
    for row, visit_id, role in zip(rows, visit_ids, roles_for(len(rows), visit, way), strict=True):
        files = row.original_file, row.display_file, row.thumbnail_file
        photo = PreparedPhoto(*files, row.taken_at, Prepared(row.size, row.result, row.labels_file))
        draft_visit(tx, visit_id, wound_id, VisitDetails(day=day))
        file_photo(tx, new_id(), visit_id, wound_id, photo, role)
    return visit_ids


def _check_fits(tx: Transaction, wound: WoundRow, name: str, day: date) -> None:
    try:
        check_within_wound(tx, day, wound)
    except InvalidError as error:
        advice = "choose another wound"
        if wound.ended_on and day > wound.ended_on:
            advice = "reopen the wound on its page, or add a new one"
        elif wound.details.onset and day < wound.details.onset:
            advice = "correct the onset on the wound’s page, or choose another wound"
        raise InputError(
            f"{name} is dated {format_day(day)}. {error} If that date is right, {advice}. "
            "If not, use Set date in the inbox."
        ) from None
