"""One patient's results on their way out, and what has changed since they first left."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlmodel import col, or_, select

from woundtrack.core.errors import InputError
from woundtrack.records.access import Actor, Right
from woundtrack.records.charts import view_of
from woundtrack.records.clinic import Clinic
from woundtrack.records.files import FileStore
from woundtrack.records.inputs import Correction, VisitDetails
from woundtrack.records.matching import record_key
from woundtrack.records.photo_views import FiledPhoto
from woundtrack.records.revisions import correction_of
from woundtrack.records.tables import (
    AuditRow,
    ChangeRow,
    PatientRow,
    PhotoRow,
    RevisionRow,
    VisitRow,
    WoundRow,
)
from woundtrack.records.transaction import Transaction, audited
from woundtrack.records.views import Patient, PatientChart, Visit, VisitChart

_MOVED = "move visit"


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


@dataclass(frozen=True)
class Stale:
    """What a receiver of earlier exports may hold in an older form."""

    wound_ids: frozenset[str]
    visits: Mapping[str, frozenset[VisitDetails]]
    """By id, all the details that each has had while confirmed."""


def stale_since_export(clinic: Clinic, actor: Actor, action: str, chart: PatientChart) -> Stale:
    """Whatever changed after the patient first left under `action`. Call it after their export.

    A visit that was moved may have left with another patient, so it always counts.
    """
    patient_id, wound_ids = chart.patient.id, [one.wound.id for one in chart.wounds]
    visits = [visit for one in chart.wounds for visit in one.all_visits if visit.confirmed_at]
    photo_ids = [photo.id for visit in visits for photo in (*visit.photos, *visit.voided_photos)]
    left = select(AuditRow.at).where(AuditRow.patient_id == patient_id, AuditRow.action == action)
    with audited(clinic, actor, "view patient history") as tx:
        tx.get(PatientRow, patient_id)
        since = tx.session.exec(left.order_by(col(AuditRow.id)).limit(1)).one()
        ids = [patient_id, *wound_ids, *(visit.id for visit in visits), *photo_ids]
        changes = select(ChangeRow.subject_id).where(
            col(ChangeRow.subject_id).in_(ids),
            or_(ChangeRow.saved_at >= since, ChangeRow.action == _MOVED),
        )
        changed = set(tx.session.exec(changes))
        if patient_id in changed:
            changed.update(wound_ids)
        stale = [visit.id for visit in visits if _has_changed(visit, changed, since)]
        return Stale(frozenset(changed.intersection(wound_ids)), _confirmed_details(tx, stale))


def _has_changed(visit: Visit, changed: set[str], since: datetime) -> bool:
    return bool({visit.id, visit.wound_id} & changed) or any(
        photo.id in changed or photo.latest.saved_at >= since
        for photo in (*visit.photos, *visit.voided_photos)
    )


def _confirmed_details(tx: Transaction, visit_ids: list[str]) -> dict[str, frozenset[VisitDetails]]:
    found = defaultdict(set)
    for row in tx.session.exec(select(ChangeRow).where(col(ChangeRow.subject_id).in_(visit_ids))):
        if (snapshot := json.loads(row.snapshot))["confirmed_at"]:
            found[row.subject_id].add(VisitDetails.model_validate(snapshot["details"]))
    return {visit_id: frozenset(details) for visit_id, details in found.items()}
