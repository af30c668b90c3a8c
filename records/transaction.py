"""The one way into the database: a call's work, audit rows and summaries commit together."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from typing import TypeVar
from zoneinfo import ZoneInfo

from sqlalchemy import event
from sqlmodel import Session, col, select

from woundtrack.core.errors import InputError
from woundtrack.core.healing.findings import Form
from woundtrack.records.access import Actor, Right
from woundtrack.records.charts import view_of, visits_from, wound_charts
from woundtrack.records.clinic import Clinic, stored_settings
from woundtrack.records.errors import (
    ConflictError,
    FilesLeftError,
    NotFoundError,
    StorageError,
)
from woundtrack.records.named_files import check_new_files, queue_for_removal, remove_discarded
from woundtrack.records.summaries import replace_summaries
from woundtrack.records.tables import (
    AuditRow,
    ChangeRow,
    Filed,
    PatientRow,
    PhotoRow,
    VisitRow,
    WoundRow,
)
from woundtrack.records.views import Visit, Wound, WoundChart

Row = TypeVar("Row", bound=Filed)

_ID = re.compile(r"[\w-]{1,64}", re.ASCII)


class Transaction:
    def __init__(self, session: Session, clinic: Clinic, actor: Actor, action: str) -> None:
        self.session, self.files, self.actor, self._action = session, clinic.files, actor, action
        self.now = clinic.clock()
        self.settings = stored_settings(session)
        self._subjects: dict[str | None, str | None] = {}
        self._changed_patients: set[str] = set()
        # The session holds rows weakly, and would fetch a dropped one again.
        self._rows: list[Filed] = []
        self._engine, self._discards = clinic.engine, False
        event.listen(session, "before_flush", lambda on, *_: check_new_files(on, clinic.files))

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.settings.time_zone)

    @property
    def today(self) -> date:
        return self.now.astimezone(self.zone).date()

    def get(self, table: type[Row], row_id: str) -> Row:
        """Also names the row's patient in the audit."""
        row = self.session.get(table, row_id)
        if row is None:
            raise NotFoundError(str(table.__tablename__))
        self._rows.append(row)
        self._subjects.setdefault(self.patient_of(row).id, row.id)
        return row

    def editable(self, table: type[Row], row_id: str) -> Row:
        """Refuses what is voided, or is filed under something voided."""
        row = self.get(table, row_id)
        for one in self.lineage(row):
            if one.void_reason:
                raise InputError(f"This {one.__tablename__} is voided. Restore it first.")
        return row

    def existing(self, table: type[Row], row_id: str, **owner: str) -> Row | None:
        """What an earlier try at a creating call made, under the same owner."""
        if not _ID.fullmatch(row_id):
            raise ValueError("an id is 1 to 64 letters, digits, hyphens or underscores")
        if self.session.get(table, row_id) is None:
            return None
        row = self.get(table, row_id)
        if any(getattr(row, column) != value for column, value in owner.items()):
            raise InputError(f"This {table.__tablename__} is already filed elsewhere.")
        return row

    def lineage(self, row: Filed) -> list[Filed]:
        """The row, and each that it is filed under, up to its patient."""
        parent: Filed
        match row:
            case PhotoRow():
                parent = self.session.get_one(VisitRow, row.visit_id)
            case VisitRow():
                parent = self.session.get_one(WoundRow, row.wound_id)
            case WoundRow():
                parent = self.session.get_one(PatientRow, row.patient_id)
            case _:
                return [row]
        self._rows.append(parent)
        return [row, *self.lineage(parent)]

    def patient_of(self, row: Filed) -> PatientRow:
        patient = self.lineage(row)[-1]
        assert isinstance(patient, PatientRow)
        return patient

    def save(self, row: Filed, note: str = "") -> None:
        """Write a new or changed row, and add it to its history."""
        self.session.add(row)
        self.session.flush()
        self.session.add(
            ChangeRow(
                subject_id=row.id,
                version=row.version,
                action=self._action,
                note=note,
                saved_by=self.actor.name,
                saved_at=self.now,
                snapshot=row.model_dump_json(),
            )
        )
        self.changed(row)

    def changes(self, row: Filed) -> Sequence[ChangeRow]:
        """Its history, the oldest first."""
        changes = select(ChangeRow).where(ChangeRow.subject_id == row.id)
        return self.session.exec(changes.order_by(col(ChangeRow.id))).all()

    def changed(self, row: Filed) -> None:
        """Have the summaries of the row's patient rebuilt."""
        patient_id = self.patient_of(row).id
        self._subjects.setdefault(patient_id, row.id)
        self._changed_patients.add(patient_id)

    def revise(self, row: PatientRow | WoundRow | VisitRow, details: Form, based_on: int) -> bool:
        """Take new details, unless someone saved first. False if there is nothing new."""
        if details != row.details and based_on != row.version:
            first_at_version = (
                select(ChangeRow)
                .where(ChangeRow.subject_id == row.id, ChangeRow.version == row.version)
                .order_by(col(ChangeRow.id))
            )
            change = self.session.exec(first_at_version.limit(1)).one()
            raise ConflictError(change.saved_by, change.saved_at, row.version)
        if details == row.details:
            return False
        row.sqlmodel_update({"details": details, "version": row.version + 1})
        return True

    def charts(self, patient: PatientRow, only_wound_id: str | None = None) -> list[WoundChart]:
        return wound_charts(self.session, patient, self.settings, self.today, only_wound_id)

    def chart(self, wound: WoundRow) -> WoundChart:
        return self.charts(self.patient_of(wound), wound.id)[0]

    def visit(self, row: VisitRow) -> Visit:
        return visits_from(self.session, [row])[0]

    def saved_wound(self, row: WoundRow, note: str = "") -> Wound:
        self.save(row, note)
        return view_of(Wound, row)

    def rebuild_summaries(self, patient_id: str) -> None:
        patient = self.session.get_one(PatientRow, patient_id)
        replace_summaries(self.session, patient_id, self.charts(patient))

    def discard_files(self, checksums: Iterable[str]) -> None:
        """Once this commits, remove each of these files that no row names any more."""
        queue_for_removal(self.session, checksums)
        self._discards = True

    def commit(self) -> None:
        for patient_id in self._changed_patients:
            self.rebuild_summaries(patient_id)
        self.session.add_all(
            AuditRow(
                at=self.now,
                actor=self.actor.name,
                action=self._action,
                patient_id=patient,
                subject_id=subject,
            )
            for patient, subject in (self._subjects or {None: None}).items()
        )
        self.session.commit()
        if self._discards:
            try:
                remove_discarded(self._engine, self.files)
            except StorageError as error:
                raise FilesLeftError from error


@contextmanager
def audited(
    clinic: Clinic, actor: Actor, action: str, needs: Right = Right.CARE
) -> Iterator[Transaction]:
    """Writes one audit row for each patient that the call touches, or one with no patient."""
    actor.require(needs)
    with Session(clinic.engine, expire_on_commit=False) as session:
        transaction = Transaction(session, clinic, actor, action)
        yield transaction
        transaction.commit()
