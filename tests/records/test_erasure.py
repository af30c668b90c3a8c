import sqlite3
from contextlib import closing
from io import BytesIO
from unittest.mock import Mock

import numpy as np
import pytest
from PIL import Image
from sqlalchemy import select

from tests.records.builders import (
    ADMINISTRATOR,
    NURSE,
    OTHER_NURSE,
    TODAY,
    add_patient,
    add_visit,
    add_wound,
    ago,
    areas,
    confirm,
    person,
    upload,
)
from woundtrack.records import drafts, history, patients, photos, visits
from woundtrack.records.audit import AuditQuery, read_audit
from woundtrack.records.erasure import OWNED_THROUGH, erase_patient, holdings_of
from woundtrack.records.errors import (
    ConflictError,
    FilesDownError,
    FilesLeftError,
    InvalidError,
    NotFoundError,
)
from woundtrack.records.folder import BEFORE_MIGRATION, DataFolder
from woundtrack.records.inputs import VisitDetails
from woundtrack.records.named_files import file_columns
from woundtrack.records.schema import METADATA

NAME, NUMBER, FORMER_NAME = "Quillfeather", "ZX990417", "Maidenwick"

MATCHED_BY_CONTENT = {"draft", "inbox"}
WITHOUT_PATIENT_DATA = {
    *("settings", "discarded", "account", "sign_in", "attempt", "setup_link"),
    *("rating_round", "rating", "rating_seen"),
}


def noise(seed):
    """A photo whose small copies are its own too."""
    pixels = np.random.default_rng(seed).integers(0, 255, (120, 160, 3), np.uint8)
    Image.fromarray(pixels).save(content := BytesIO(), "JPEG")
    return content.getvalue()


def everything(clinic):
    """All rows but the audit's, by table."""
    with clinic.engine.connect() as connection:
        return {
            name: sorted(map(repr, connection.execute(select(table))))
            for name, table in METADATA.tables.items()
            if name != "audit"
        }


def named_files(clinic):
    with clinic.engine.connect() as connection:
        return {one for column in file_columns() for one in connection.scalars(select(column))}


def traces_of(clinic, *words):
    """In the rows, and in the bytes of every file in the data folder."""
    files = (path for path in clinic.data_dir.rglob("*") if path.is_file())
    held = b"".join([repr(everything(clinic)).encode(), *(path.read_bytes() for path in files)])
    return [word for word in words if word.lower().encode() in held.lower()]


def erase(clinic, patient):
    erase_patient(clinic, ADMINISTRATOR, patient.id, patient.details.record_number)


@pytest.fixture
def patient(clinic):
    first = add_patient(clinic, family_name=FORMER_NAME, record_number=NUMBER)
    details = person(family_name=NAME, record_number=NUMBER, notes=f"{NAME} " * 900)
    return patients.update_patient(clinic, NURSE, first.id, details, first.version)


def test_every_table_has_an_erasure_rule():
    """A new table goes in `OWNED_THROUGH`, or else in one of the sets above."""
    rules = {*OWNED_THROUGH, *MATCHED_BY_CONTENT, *WITHOUT_PATIENT_DATA, "audit"}
    assert set(METADATA.tables) == rules
    for name in WITHOUT_PATIENT_DATA:
        assert not {key.column.table.name for key in METADATA.tables[name].foreign_keys} & set(
            OWNED_THROUGH
        )


def test_the_clinic_is_as_if_the_patient_had_never_been(clinic, wound, request):
    add_visit(clinic, wound, TODAY, 20)
    drafts.save_draft(clinic, NURSE, f"wound/{wound.id}", {"changes": {"notes": "Keep me"}})
    drafts.save_draft(clinic, OTHER_NURSE, "new-patient", {"changes": {"record_number": "B2"}})
    before, their_files = everything(clinic), named_files(clinic)

    patient = request.getfixturevalue("patient")
    first, voided = (add_wound(clinic, patient, notes=NAME) for _ in range(2))
    visit = confirm(clinic, upload(clinic, first, 20, content=noise(1)), notes=NAME)
    upload(clinic, voided, 30, content=noise(2))
    history.void(clinic, NURSE, "wound", voided.id, f"Not {NAME}'s")
    for actor, key, changes in (
        (NURSE, f"visit/{visit.id}", {"notes": NAME}),
        (OTHER_NURSE, f"others/{visit.main_photo.id}/0", {}),
        (NURSE, "new-patient", {"record_number": NUMBER.lower(), "family_name": "Q"}),
        (ADMINISTRATOR, "new-patient", {"record_number": "", "family_name": NAME}),
        (NURSE, "move/another-visit", {"search": NAME}),
        (OTHER_NURSE, "move/another-visit", {"patient": patient.id}),
    ):
        drafts.save_draft(clinic, actor, key, {"changes": changes})
    DataFolder(clinic.data_dir).new_backup(BEFORE_MIGRATION).write_text(NAME)
    held, all_files = holdings_of(clinic, ADMINISTRATOR, patient.id), named_files(clinic)
    assert (len(held.wounds), len(held.visits), len(held.photos)) == (2, 2, 2)
    assert traces_of(clinic, NAME, NUMBER, FORMER_NAME) == [NAME, NUMBER, FORMER_NAME]

    erase(clinic, patient)
    assert everything(clinic) == before
    # Both patients have the outline of side 20, which is one file.
    assert set(filter(clinic.files.has, all_files)) == their_files != all_files
    assert traces_of(clinic, NAME, NUMBER, FORMER_NAME) == []
    page = read_audit(clinic, ADMINISTRATOR, AuditQuery(patient.id))
    assert (page.lines[0].user, page.lines[0].action) == ("Administrator A", "erase patient")
    assert not page.patients


def test_no_scrap_stays_in_the_unused_parts_of_the_database_file(clinic, patient):
    if clinic.engine.dialect.name != "sqlite":
        pytest.skip("only SQLite keeps its rows in the data folder")
    # SQLite leaves such scraps by itself now and then, as it moves rows between pages.
    with closing(sqlite3.connect(clinic.engine.url.database)) as connection:
        connection.executescript(
            f"PRAGMA secure_delete=OFF; CREATE TABLE scrap AS SELECT '{NAME * 9000}' AS words;"
            "DROP TABLE scrap"
        )
    erase(clinic, patient)
    assert traces_of(clinic, NAME) == []


def test_no_name_stays_though_the_photos_cannot_be_removed_yet(clinic, patient, monkeypatch):
    upload(clinic, add_wound(clinic, patient), 20)
    DataFolder(clinic.data_dir).new_backup(BEFORE_MIGRATION).write_text(NAME)
    monkeypatch.setattr(clinic.files, "remove", Mock(side_effect=FilesDownError("no answer")))
    with pytest.raises(FilesLeftError):
        erase(clinic, patient)
    assert traces_of(clinic, NAME, NUMBER) == []


def test_it_takes_the_record_number(clinic, patient):
    before = everything(clinic)
    for typed in ("", NUMBER[:-1], add_patient(clinic).details.record_number):
        with pytest.raises(InvalidError):
            erase_patient(clinic, ADMINISTRATOR, patient.id, typed)
    assert set(before["patient"]) < set(everything(clinic)["patient"])
    history.void(clinic, NURSE, "patient", patient.id, "Twice")
    erase_patient(clinic, ADMINISTRATOR, patient.id, f" {NUMBER.lower()}")
    with pytest.raises(NotFoundError):
        erase(clinic, patient)


def test_a_photo_that_another_patient_has_stays(clinic, wound, patient):
    kept = upload(clinic, wound, 20, content=noise(1)).main_photo
    upload(clinic, add_wound(clinic, patient), 20, content=noise(1))
    erase(clinic, patient)
    assert photos.read_photo(clinic, NURSE, kept.id, "original") == noise(1)
    assert all(map(clinic.files.has, named_files(clinic)))


def test_a_moved_visit_goes_with_the_patient_who_has_it_now(clinic, wound, patient):
    theirs = add_wound(clinic, patient)
    came, left = add_visit(clinic, wound, ago(1), 20), add_visit(clinic, theirs, TODAY, 30)
    visits.move_visit(clinic, NURSE, came.id, theirs.id, f"This is {NAME}")
    visits.move_visit(clinic, NURSE, left.id, wound.id, f"This is not {NAME}")
    erase(clinic, patient)
    assert areas(clinic, wound) == [9]
    assert traces_of(clinic, NAME) == []
    assert not [one for one in (came.id, theirs.id) if one in repr(everything(clinic))]
    (change,) = history.list_changes(clinic, NURSE, "visit", left.id)
    assert change.action == "move visit"
    with pytest.raises(ConflictError):
        visits.save_visit(clinic, NURSE, left.id, VisitDetails(day=ago(2)), based_on=0)
