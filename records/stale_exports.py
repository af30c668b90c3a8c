"""What has changed since a patient's results first left."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import col, or_, select

from woundtrack.records.access import Actor
from woundtrack.records.clinic import Clinic
from woundtrack.records.inputs import VisitDetails
from woundtrack.records.tables import (
    AuditRow,
    ChangeRow,
    PatientRow,
)
from woundtrack.records.transaction import Transaction, audited
from woundtrack.records.views import PatientChart, Visit
from woundtrack.records.visits import MOVE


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
            or_(ChangeRow.saved_at >= since, ChangeRow.action == MOVE),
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
