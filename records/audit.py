"""Reading the audit log, newest first. Every reading is itself in the log."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time
from itertools import islice

from sqlalchemy import ColumnElement
from sqlmodel import col, func, select

from woundtrack.records.access import Actor, Right
from woundtrack.records.charts import view_of
from woundtrack.records.clinic import Clinic
from woundtrack.records.dates import check_day
from woundtrack.records.errors import InvalidError
from woundtrack.records.sightings import note_listed
from woundtrack.records.tables import AuditRow, PatientRow
from woundtrack.records.transaction import Transaction, audited
from woundtrack.records.views import Patient

LINES_A_PAGE = 50
ROWS_A_PAGE = 10_000
"""A page ends here however few its lines, so that its time does not grow with the log."""
PATIENTS_A_LINE = 3


@dataclass(frozen=True)
class AuditQuery:
    patient_id: str | None = None
    user: str | None = None
    first_day: date | None = None
    last_day: date | None = None
    """Both days are the clinic's, and are included."""
    grouped: bool = True
    """One line for each thing that a person did on a day, however often they did it."""


@dataclass
class AuditLine:
    user: str
    action: str
    first_at: datetime
    last_at: datetime
    """Both are on the clinic's clock."""
    entries: int = 1
    """One call that names several patients counts once."""
    patient_ids: dict[str, None] = field(default_factory=dict)
    """A set that keeps its order, the latest first."""

    @property
    def named_ids(self) -> list[str]:
        return list(islice(self.patient_ids, PATIENTS_A_LINE))


@dataclass(frozen=True)
class AuditPage:
    lines: tuple[AuditLine, ...]
    patients: Mapping[str, Patient]
    """The query's, and each line's `named_ids`. One who is not here has been erased."""
    older: int | None
    """Give this as `start` for the next page. New rows do not shift it."""


def read_audit(
    clinic: Clinic, actor: Actor, query: AuditQuery, start: int | None = None
) -> AuditPage:
    action = f"view audit log of {query.user}" if query.user else "view audit log"
    with audited(clinic, actor, action, Right.ADMINISTER) as tx:
        newest_first = (
            select(AuditRow.id, AuditRow.at, AuditRow.actor, AuditRow.action)
            .add_columns(col(AuditRow.patient_id))
            .where(*_conditions(tx, query, start))
            .order_by(col(AuditRow.at).desc(), col(AuditRow.id).desc())
            .limit(ROWS_A_PAGE + 1)
        )
        with tx.session.connection().execute(newest_first) as rows:
            lines, older = _page_of(tx, rows, query.grouped)
        wanted = {query.patient_id, *(one for line in lines for one in line.named_ids)}
        found = tx.session.exec(select(PatientRow).where(col(PatientRow.id).in_(wanted))).all()
        patients = {row.id: view_of(Patient, row) for row in found}
        if query.patient_id in patients:
            tx.get(PatientRow, query.patient_id)
        else:
            note_listed(tx, patients)
        return AuditPage(lines, patients, older)


def list_audited_users(clinic: Clinic, actor: Actor) -> tuple[str, ...]:
    """With those who have no account, such as whoever ran a command."""
    with audited(clinic, actor, "list users", Right.ADMINISTER) as tx:
        # One step in the index for each name, where DISTINCT would read every row.
        first, names = select(func.min(AuditRow.actor)), [""]
        while name := tx.session.exec(first.where(AuditRow.actor > names[-1])).one():
            names.append(name)
        return tuple(sorted(names[1:], key=str.casefold))


def note_refusal(clinic: Clinic, actor: Actor, title: str) -> None:
    """`title` is our own name for the page: nothing from the request goes in the log."""
    with audited(clinic, actor, f"fail to open the {title} page", Right.OWN_WORK):
        pass


def _conditions(tx: Transaction, query: AuditQuery, start: int | None) -> list[ColumnElement[bool]]:
    def moment(name: str, day: date, clock: time) -> datetime:
        check_day(tx, name, day)
        return datetime.combine(day, clock, tx.zone).astimezone(UTC)

    conditions = []
    first, last = query.first_day, query.last_day
    if first and last and first > last:
        raise InvalidError({"last_day": "The last day is before the first."})
    if first:
        conditions.append(col(AuditRow.at) >= moment("first_day", first, time.min))
    if start is not None:
        at = tx.session.get_one(AuditRow, start).at
        conditions.append(col(AuditRow.at) <= at)
        conditions.append((col(AuditRow.at) < at) | (col(AuditRow.id) <= start))
    elif last and last < tx.today:
        conditions.append(col(AuditRow.at) <= moment("last_day", last, time.max.replace(fold=1)))
    if query.patient_id:
        conditions.append(col(AuditRow.patient_id) == query.patient_id)
    if query.user:
        # Joined to "", the name cannot use its index, and a patient's is far the shorter.
        user = col(AuditRow.actor).concat("") if query.patient_id else col(AuditRow.actor)
        conditions.append(user == query.user)
    return conditions


def _page_of(
    tx: Transaction, rows: Iterable[tuple[int, datetime, str, str, str | None]], grouped: bool
) -> tuple[tuple[AuditLine, ...], int | None]:
    lines: dict[object, AuditLine] = {}
    zone = tx.zone
    for number, (row_id, moment, user, action, patient_id) in enumerate(rows):
        at = moment.astimezone(zone)
        key = (at.date(), user, action) if grouped else row_id
        if number == ROWS_A_PAGE or (len(lines) == LINES_A_PAGE and key not in lines):
            return tuple(lines.values()), row_id
        line = lines.setdefault(key, AuditLine(user, action, at, at))
        line.entries += at != line.first_at
        line.first_at, line.last_at = min(line.first_at, at), max(line.last_at, at)
        if patient_id:
            line.patient_ids[patient_id] = None
    return tuple(lines.values()), None
