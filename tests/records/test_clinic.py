import os

import pytest
from alembic import command
from sqlalchemy.exc import IntegrityError
from sqlmodel import Session, select

from tests.records.builders import NURSE, OTHER_NURSE, TODAY, add_wound, chart, upload
from woundtrack.core.errors import InputError
from woundtrack.records import drafts, visits
from woundtrack.records.clinic import open_clinic
from woundtrack.records.errors import InvalidError, NotFoundError
from woundtrack.records.inputs import ClinicSettings, validated
from woundtrack.records.migrating import migrations_on
from woundtrack.records.tables import AuditRow


def audit(clinic):
    with Session(clinic.engine) as session:
        return [
            (row.action, row.patient_id)
            for row in session.exec(select(AuditRow).order_by(AuditRow.id))
        ]


def test_migrations_match_the_tables(clinic):
    with clinic.engine.begin() as connection:
        command.check(migrations_on(connection))


def test_records_of_a_newer_release_are_refused(clinic):
    with clinic.engine.begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = 'later'")
    with pytest.raises(InputError, match="newer"):
        open_clinic(clinic.data_dir)


def test_foreign_keys_hold(clinic, wound):
    with pytest.raises(IntegrityError), clinic.engine.begin() as connection:
        connection.exec_driver_sql("DELETE FROM patient")


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_the_folder_is_its_owners_alone(tmp_path):
    clinic = open_clinic(tmp_path / "new")
    upload(clinic, add_wound(clinic), 20)
    paths = [clinic.data_dir, *clinic.data_dir.rglob("*")]
    assert {path.stat().st_mode & 0o077 for path in paths} == {0}


def test_reads_and_writes_are_audited_for_each_patient(clinic, wound):
    other, visit = add_wound(clinic), upload(clinic, wound, 20)
    start = len(audit(clinic))
    chart(clinic, wound)
    with pytest.raises(NotFoundError):
        visits.move_visit(clinic, NURSE, visit.id, "unknown", "Misfiled")
    visits.move_visit(clinic, NURSE, visit.id, other.id, "Misfiled")
    assert audit(clinic)[start:] == [
        ("view wound", wound.patient_id),
        ("move visit", wound.patient_id),
        ("move visit", other.patient_id),
    ]


def test_drafts_belong_to_one_person_and_outlive_the_process(clinic):
    drafts.save_draft(clinic, NURSE, "form", {"pain": 1})
    drafts.save_draft(clinic, NURSE, "form", {"day": TODAY})
    drafts.save_draft(clinic, NURSE, "strokes", b"\x00\xff")
    again = open_clinic(clinic.data_dir)
    assert drafts.load_draft(again, NURSE, "form") == {"day": "2026-03-31"}
    assert drafts.load_draft(again, NURSE, "strokes") == b"\x00\xff"
    assert drafts.load_draft(again, OTHER_NURSE, "form") is None
    drafts.discard_draft(again, NURSE, "form")
    assert drafts.load_draft(again, NURSE, "form") is None


def test_an_unknown_time_zone_is_refused():
    with pytest.raises(InvalidError) as refusal:
        validated(ClinicSettings, time_zone="Nowhere/Town")
    assert list(refusal.value.fields) == ["time_zone"]
