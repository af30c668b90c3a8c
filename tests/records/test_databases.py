"""What holds on SQLite and PostgreSQL alike."""

import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from sqlalchemy import text
from sqlalchemy.exc import IntegrityError

from tests.records.builders import NURSE, TODAY, add_patient, confirm, person, upload
from woundtrack.records import history, patients, worklist
from woundtrack.records.errors import ConflictError, DuplicateRecordError, NotFoundError
from woundtrack.records.inputs import new_id


def test_the_audit_can_only_grow(clinic, wound):
    wipe = {
        "sqlite": "REPLACE INTO audit SELECT * FROM audit",
        "postgresql": "TRUNCATE audit",
    }[clinic.engine.dialect.name]
    for statement in ("UPDATE audit SET actor = 'x'", "DELETE FROM audit", wipe):
        with (
            pytest.raises(IntegrityError, match="append-only"),
            clinic.engine.begin() as connection,
        ):
            connection.exec_driver_sql(statement)


def test_of_rival_saves_exactly_one_wins(clinic, wound):
    details, visit = person(), upload(clinic, wound, 20)

    def add(_):
        with suppress(DuplicateRecordError):
            return patients.add_patient(clinic, NURSE, new_id(), details)

    def save(pain):
        with suppress(ConflictError):
            return confirm(clinic, visit, TODAY, pain=pain)

    with ThreadPoolExecutor(6) as pool:
        assert [len([*filter(None, pool.map(act, range(6)))]) for act in (add, save)] == [1, 1]


def test_names_sort_by_their_key_whatever_the_servers_language(clinic):
    names = ["Aa Zz", "Aab", "Zz", "Ɓa"]
    for name in reversed(names):
        add_patient(clinic, family_name=name)
    assert [one.details.name for one in patients.search_patients(clinic, NURSE)] == names


def test_a_nul_in_text_breaks_nothing(clinic, wound):
    history.void(clinic, NURSE, "wound", wound.id, "a\0b")
    assert history.list_changes(clinic, NURSE, "wound", wound.id)[-1].note == "a\ufffdb"
    assert worklist.get_worklist(clinic, NURSE, "\0", ward="\0").total == 0
    with pytest.raises(NotFoundError):
        patients.get_patient(clinic, NURSE, "\0")


def test_moments_come_back_as_they_were_saved(clinic):
    moment = datetime(2026, 4, 4, 13, 30, 0, 1, UTC)  # In an hour that Auckland repeats.
    patient = add_patient(replace(clinic, clock=lambda: moment))
    assert history.list_changes(clinic, NURSE, "patient", patient.id)[0].saved_at == moment


def test_a_database_error_quotes_no_row(clinic):
    number = new_id()
    add_patient(clinic, record_number=number)
    add_patient(clinic)
    with pytest.raises(IntegrityError) as error, clinic.engine.begin() as connection:
        connection.execute(text("UPDATE patient SET record_key = :key"), {"key": number})
    assert number not in "".join(traceback.format_exception(error.value))
