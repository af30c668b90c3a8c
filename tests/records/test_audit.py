from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from itertools import product

import pytest
from sqlalchemy import event

from benchmarks import audit as benchmark
from benchmarks import caseload
from tests.records.builders import (
    ADMINISTRATOR,
    NURSE,
    OTHER_NURSE,
    add_patient,
    add_wound,
    ago,
    jpeg,
    upload,
)
from woundtrack.core.healing.findings import WoundType
from woundtrack.records import audit, drafts, patients, photos
from woundtrack.records.audit import AuditQuery, list_audited_users, read_audit
from woundtrack.records.errors import InvalidError
from woundtrack.records.inputs import ClinicSettings
from woundtrack.records.settings import update_settings
from woundtrack.records.sightings import SITTING
from woundtrack.records.worklist import get_worklist


def log(clinic, **query):
    lines = read_audit(clinic, ADMINISTRATOR, AuditQuery(**query)).lines
    return [(line.user, line.action, line.entries) for line in lines]


def test_repeats_share_a_line_and_bury_nothing(clinic):
    patient = add_patient(clinic)
    for _ in range(audit.LINES_A_PAGE):
        patients.get_patient(clinic, NURSE, patient.id)
        drafts.save_draft(clinic, NURSE, "note", "typing")
    assert log(clinic, user=NURSE.name) == [
        ("Nurse A", "save draft", 50),
        ("Nurse A", "view patient", 50),
        ("Nurse A", "add patient", 1),
    ]


def test_a_patients_log_is_theirs_alone_and_shows_who_read_it(clinic):
    patient, other = add_patient(clinic), add_patient(clinic)
    patients.get_patient(clinic, OTHER_NURSE, patient.id)
    patients.get_patient(clinic, OTHER_NURSE, other.id)
    assert log(clinic, patient_id=patient.id, user="Nurse B") == [("Nurse B", "view patient", 1)]
    assert log(clinic, patient_id=patient.id) == [
        ("Administrator A", "view audit log of Nurse B", 1),
        ("Nurse B", "view patient", 1),
        ("Nurse A", "add patient", 1),
    ]
    assert list_audited_users(clinic, ADMINISTRATOR) == ("Administrator A", "Nurse A", "Nurse B")


def test_days_are_the_clinics(clinic):
    update_settings(clinic, ADMINISTRATOR, ClinicSettings(time_zone="Pacific/Auckland"))
    # The clocks go back on 5 April, which lasts from 11:00 UTC on the 4th to 12:00 on the 5th.
    for day, hour, minute in ((4, 10, 59), (4, 11, 0), (5, 11, 59), (5, 12, 0)):
        clinic.clock.now = datetime(2026, 4, day, hour, minute, tzinfo=UTC)
        patients.list_wards(clinic, NURSE)
    assert [entries for *_, entries in log(clinic, user=NURSE.name)] == [1, 2, 1]
    day = date(2026, 4, 5)
    (line,) = read_audit(clinic, ADMINISTRATOR, AuditQuery(None, NURSE.name, day, day)).lines
    assert f"{line.first_at:%d %H:%M} {line.last_at:%d %H:%M}" == "05 00:00 05 23:59"
    with pytest.raises(InvalidError, match="before the first"):
        log(clinic, first_day=day, last_day=day - timedelta(1))


@pytest.mark.parametrize("grouped", [True, False])
def test_pages_hold_every_row_once_while_the_log_grows(clinic, monkeypatch, grouped):
    monkeypatch.setattr(audit, "LINES_A_PAGE", 2)
    monkeypatch.setattr(audit, "ROWS_A_PAGE", 5)
    added = [add_patient(clinic).id for _ in range(12)]
    seen, start = [], None
    for _ in range(3 if grouped else 6):
        page = read_audit(clinic, ADMINISTRATOR, AuditQuery(user="Nurse A", grouped=grouped), start)
        seen += [patient_id for line in page.lines for patient_id in line.patient_ids]
        start = page.older
        add_patient(clinic)
    assert (seen, start) == (added[::-1], None)


def test_pages_follow_the_time_when_servers_clocks_differ(clinic, monkeypatch):
    monkeypatch.setattr(audit, "LINES_A_PAGE", 1)
    noon, added = clinic.clock.now, {}
    for seconds in (2, 0, 3, 1):
        clinic.clock.now = noon + timedelta(seconds=seconds)
        added[seconds] = add_patient(clinic).id
    seen, start = [], None
    for _ in added:
        page = read_audit(clinic, ADMINISTRATOR, AuditQuery(user="Nurse A", grouped=False), start)
        seen, start = [*seen, *page.lines[0].patient_ids], page.older
    assert (seen, start) == ([added[seconds] for seconds in (3, 2, 1, 0)], None)


def test_no_view_reads_or_sorts_the_whole_log(clinic):
    if clinic.engine.dialect.name != "sqlite":
        pytest.skip("PostgreSQL plans by the size of the table")
    plans, day = [], ago(9)

    @event.listens_for(clinic.engine, "before_cursor_execute", named=True)
    def explain(cursor, statement, parameters, **_):
        if "FROM audit" in statement:
            steps = cursor.connection.execute(f"EXPLAIN QUERY PLAN {statement}", parameters)
            plans.extend(words for *_, words in steps)

    for filters in product((None, "id"), (None, "Nurse A"), (None, day), (None, day)):
        read_audit(clinic, ADMINISTRATOR, AuditQuery(*filters), start=None)
        read_audit(clinic, ADMINISTRATOR, AuditQuery(*filters), start=1)
    # With no filter, the newest page is the end of an index.
    assert [plan for plan in plans if not plan.startswith("SEARCH")] == [
        "SCAN audit USING INDEX ix_audit_at"
    ]


def test_a_list_names_those_it_shows_once_a_sitting(clinic):
    shown = add_wound(clinic, add_patient(clinic, ward="North"))
    hidden = add_wound(clinic, add_patient(clinic, ward="South"))
    for wait, entries in ((timedelta(), 1), (SITTING / 2, 1), (SITTING / 2, 2)):
        clinic.clock.now += wait
        get_worklist(clinic, OTHER_NURSE, ward="North")
        seen = log(clinic, patient_id=shown.patient_id, user="Nurse B")
        assert seen == [("Nurse B", "view worklist", entries)]
    assert log(clinic, patient_id=hidden.patient_id, user="Nurse B") == []
    get_worklist(clinic, replace(NURSE, name="Nurse C"))
    assert log(clinic, user="Nurse C") == [("Nurse C", "view worklist", 1)]


@pytest.mark.parametrize("action", ["view thumbnails", "find photo"])
def test_a_photo_is_not_shown_without_naming_its_patient(clinic, wound, action):
    content = jpeg()
    photo = upload(clinic, wound, 20, content=content).main_photo
    if action == "find photo":
        photos.filed_elsewhere(clinic, OTHER_NURSE, content)
    else:
        photos.read_thumbnails(clinic, OTHER_NURSE, [photo.id])
    assert log(clinic, patient_id=wound.patient_id, user="Nurse B") == [("Nurse B", action, 1)]


def test_the_benchmark_runs(capsys, monkeypatch):
    monkeypatch.setattr(caseload, "_ORIGINALS", [(WoundType.VENOUS, -8, 0, 1)])
    monkeypatch.setattr(benchmark, "DAYS", 2)
    benchmark.main(rows=100, patient_count=2)
    assert "| erasing a patient |" in capsys.readouterr().out
