"""One patient's results on their way out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from sqlmodel import col, select

from woundtrack.core.errors import InputError
from woundtrack.records.access import Actor, Right
from woundtrack.records.charts import view_of
from woundtrack.records.clinic import Clinic
from woundtrack.records.files import FileStore
from woundtrack.records.inputs import Correction
from woundtrack.records.matching import record_key
from woundtrack.records.photo_views import FiledPhoto
from woundtrack.records.revisions import correction_of
from woundtrack.records.tables import (
    AuditRow,
    PatientRow,
    PhotoRow,
    RevisionRow,
    VisitRow,
    WoundRow,
)
from woundtrack.records.transaction import Transaction, audited
from woundtrack.records.views import Patient, PatientChart, VisitChart


@dataclass(frozen=True)
class Subject:
    """What one patient's export covers."""

    kind: Literal["patient", "wound"]
    id: str


def export_subject(clinic: Clinic, actor: Actor, action: str, subject: Subject) -> PatientChart:
    with audited(clinic, actor, action) as tx:
        if subject.kind == "patient":
            return _chart(tx, tx.editable(PatientRow, subject.id))
        return _chart(tx, tx.patient_of(tx.editable(WoundRow, subject.id)), subject.id)


def export_visit(clinic: Clinic, actor: Actor, action: str, visit_id: str) -> VisitChart:
    with audited(clinic, actor, action) as tx:
        chart = tx.chart(tx.get(WoundRow, tx.editable(VisitRow, visit_id).wound_id))
        visit = chart.visit(visit_id)
        if not (visit and visit.counts):
            raise InputError("This visit is not confirmed yet. Confirm it first.")
        return VisitChart(chart, visit)


def export_voided_patients(clinic: Clinic, actor: Actor, action: str) -> Iterator[PatientChart]:
    """Only those who once left under `action`, so that they can be taken back."""
    left = select(AuditRow.id).where(AuditRow.patient_id == PatientRow.id)
    voided = select(PatientRow.id).where(
        col(PatientRow.void_reason).is_not(None), left.where(AuditRow.action == action).exists()
    )
    with audited(clinic, actor, "list voided patients", Right.CASELOAD) as tx:
        ids = tx.session.exec(voided.order_by(PatientRow.id)).all()
    for patient_id in ids:
        with audited(clinic, actor, action, Right.CASELOAD) as tx:
            chart = _chart(tx, tx.get(PatientRow, patient_id))
        yield chart


def patient_id_of(clinic: Clinic, actor: Actor, record_number: str) -> str:
    with audited(clinic, actor, "search patients") as tx:
        holder = select(PatientRow.id).where(PatientRow.record_key == record_key(record_number))
        if patient_id := tx.session.exec(holder).first():
            return patient_id
        raise InputError(f"No patient has the record number {record_number}.")


def _chart(tx: Transaction, patient: PatientRow, wound_id: str | None = None) -> PatientChart:
    return PatientChart(view_of(Patient, patient), tuple(tx.charts(patient, wound_id)))


@dataclass(frozen=True)
class StoredPhoto:
    """Its files are read only when asked for, and may be missing."""

    _files: FileStore
    _photo: PhotoRow
    _revision: RevisionRow

    def jpeg(self) -> bytes:
        """Upright, and without EXIF."""
        return self._files.get(self._photo.display_file)

    def outline(self) -> Correction:
        return correction_of(self._files, self._photo, self._revision)


def export_photos(
    clinic: Clinic, actor: Actor, photos: Iterable[FiledPhoto]
) -> dict[str, StoredPhoto]:
    """By id, each under its confirmed outline."""
    if not (numbers := {photo.id: photo.confirmed.number for photo in photos if photo.confirmed}):
        return {}
    with audited(clinic, actor, "export photos") as tx:
        rows = select(PhotoRow, RevisionRow).join(RevisionRow).where(col(PhotoRow.id).in_(numbers))
        return {
            photo.id: StoredPhoto(clinic.files, tx.get(PhotoRow, photo.id), revision)
            for photo, revision in tx.session.exec(rows).all()
            if revision.number == numbers[photo.id]
        }
