"""Every patient in turn, by record number, for exports and totals."""

from collections.abc import Iterator

from sqlmodel import col, select

from woundtrack.records.access import Actor, Right
from woundtrack.records.charts import view_of
from woundtrack.records.clinic import Clinic
from woundtrack.records.tables import PatientRow
from woundtrack.records.transaction import audited
from woundtrack.records.views import Patient, PatientChart

PATIENTS_AT_A_TIME = 20


def export_caseload(clinic: Clinic, actor: Actor, action: str) -> Iterator[PatientChart]:
    """Without voided patients. A few at a time, so that the clinic works on and memory stays level.

    Each is audited under `action`, such as "export csv", before it is handed out.
    """
    in_order = select(PatientRow.id).where(col(PatientRow.void_reason).is_(None))
    with audited(clinic, actor, action, Right.CASELOAD) as tx:
        ids = tx.session.exec(in_order.order_by(col(PatientRow.record_key))).all()
    for start in range(0, len(ids), PATIENTS_AT_A_TIME):
        batch = in_order.where(col(PatientRow.id).in_(ids[start : start + PATIENTS_AT_A_TIME]))
        with audited(clinic, actor, action, Right.CASELOAD) as tx:
            found = tx.session.exec(batch.order_by(col(PatientRow.record_key))).all()
            rows = [tx.get(PatientRow, patient_id) for patient_id in found]
            charts = [PatientChart(view_of(Patient, row), tuple(tx.charts(row))) for row in rows]
        yield from charts
