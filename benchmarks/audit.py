"""Time the audit log's views, and an erasure, on a log of millions of rows."""

from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial
from random import Random
from tempfile import TemporaryDirectory
from timeit import repeat

from sqlalchemy import insert

from benchmarks.caseload import ACTOR, fill
from woundtrack.records.audit import AuditQuery, list_audited_users, read_audit
from woundtrack.records.clinic import Clinic, open_clinic
from woundtrack.records.erasure import erase_patient
from woundtrack.records.patients import search_patients
from woundtrack.records.tables import AuditRow
from woundtrack.records.worklist import get_worklist

DAYS, USERS, PATIENTS = 400, 50, 500
_ACTIONS = ("view worklist", "view wound", "view photo", "save draft", "confirm visit")


def _fill_log(clinic: Clinic, rows: int, patient_ids: list[str]) -> None:
    pick, now = Random(0).choice, clinic.clock()
    users = [f"Nurse {number}" for number in range(USERS)]
    with clinic.engine.begin() as connection:
        for days_ago in range(DAYS, 0, -1):
            at = now - timedelta(days_ago)
            day = [
                {"actor": pick(users), "action": pick(_ACTIONS), "patient_id": pick(patient_ids)}
                for _ in range(rows // DAYS)
            ]
            connection.execute(insert(AuditRow).values(at=at), day)


def timings(clinic: Clinic, rows: int, patient_count: int) -> Iterator[tuple[str, float]]:
    fill(clinic, patient_count)
    patients = search_patients(clinic, ACTOR, limit=patient_count)
    _fill_log(clinic, rows, [patient.id for patient in patients])
    patient, day = patients[0], clinic.today() - timedelta(365)
    queries = {
        "everyone": AuditQuery(),
        "a patient": AuditQuery(patient.id),
        "a user": AuditQuery(user="Nurse 1"),
        "a patient and a user": AuditQuery(patient.id, "Nurse 1"),
        "a patient, on a day a year ago": AuditQuery(patient.id, None, day, day),
        "a user, on a day a year ago": AuditQuery(None, "Nurse 1", day, day),
        "everyone, on a day a year ago": AuditQuery(None, None, day, day),
    }
    calls: dict[str, Callable[[], object]] = {
        f"log of {name}": partial(read_audit, clinic, ACTOR, query)
        for name, query in queries.items()
    }
    calls["list of users"] = partial(list_audited_users, clinic, ACTOR)
    calls["worklist"] = partial(get_worklist, clinic, ACTOR)
    for name, call in calls.items():
        yield name, min(repeat(call, number=1, repeat=5))
    erase = partial(erase_patient, clinic, ACTOR, patient.id, patient.details.record_number)
    yield "erasing a patient", min(repeat(erase, number=1, repeat=1))


def main(rows: int = 2_000_000, patient_count: int = PATIENTS) -> None:
    print(f"| call | with {rows:,} audit rows |\n|---|---|")
    with TemporaryDirectory() as folder:
        for name, seconds in timings(open_clinic(folder), rows, patient_count):
            print(f"| {name} | {1000 * seconds:,.0f} ms |")


if __name__ == "__main__":
    main()
