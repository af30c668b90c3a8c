"""Every patient in turn, for exports and totals."""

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
    in_order = in_order.order_by(PatientRow.id).limit(PATIENTS_AT_A_TIME)
    after = ""
    while True:
        with audited(clinic, actor, action, Right.CASELOAD) as tx:
            ids = tx.session.exec(in_order.where(PatientRow.id > after)).all()
            rows = [tx.get(PatientRow, patient_id) for patient_id in ids]
            charts = [PatientChart(view_of(Patient, row), tuple(tx.charts(row))) for row in rows]
        yield from charts
        if len(ids) < PATIENTS_AT_A_TIME:
            return
        after = ids[-1]
