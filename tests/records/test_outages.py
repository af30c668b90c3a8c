import errno
import os
import shutil
import traceback
from contextlib import closing
from time import monotonic, sleep

import pytest
from sqlalchemy import event

from tests import services
from tests.records.builders import ADMINISTRATOR, NURSE, TODAY, add_visit, add_wound, areas, upload
from tests.services import Cable
from woundtrack.records import drafts, photos
from woundtrack.records.backup import back_up
from woundtrack.records.clinic import open_clinic
from woundtrack.records.errors import DatabaseDownError, DiskFullError, FilesDownError
from woundtrack.records.files import S3_REST_SECONDS
from woundtrack.records.storage import Storage
from woundtrack.records.verify import verify


def test_a_full_disk_refuses_a_photo_and_the_rest_works(tmp_path, monkeypatch):
    def no_space(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    clinic = open_clinic(tmp_path / "clinic")
    wound = add_wound(clinic)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", no_space)
        with pytest.raises(DiskFullError):
            upload(clinic, wound, 20)
        with pytest.raises(DiskFullError):
            back_up(clinic, ADMINISTRATOR, tmp_path / "backup.tar")
        add_visit(clinic, wound, TODAY, pain=2)
    assert [*tmp_path.iterdir(), *tmp_path.rglob("*.part")] == [clinic.data_dir]
    assert upload(clinic, wound, 20).photos


def test_a_full_disk_frees_the_reserve_for_the_database(tmp_path, monkeypatch):
    clinic, usage = open_clinic(tmp_path), shutil.disk_usage(tmp_path)
    wound = add_wound(clinic)
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=0))
        assert (areas(clinic, wound), (tmp_path / "reserve").exists()) == ([], False)
        with pytest.raises(DiskFullError):
            upload(clinic, wound, 20)
    assert (areas(clinic, wound), (tmp_path / "reserve").exists()) == ([], True)


def test_a_database_that_cannot_grow_says_so_and_loses_nothing(tmp_path):
    clinic = open_clinic(tmp_path)
    drafts.save_draft(clinic, NURSE, "form", b"small")
    event.listen(clinic.engine, "checkout", lambda db, *_: db.execute("PRAGMA max_page_count=1"))
    with pytest.raises(DiskFullError):
        drafts.save_draft(clinic, NURSE, "form", bytes(10**6))
    assert drafts.load_draft(clinic, NURSE, "form") == b"small"


def test_postgresql_going_down_and_coming_back(hospital, tmp_path):
    with closing(Cable(hospital.database().port)) as cable:
        url = services.changed(hospital.database(), port=cable.port)
        clinic = open_clinic(tmp_path, storage=Storage(database_url=url))
        wound = add_wound(clinic)
        cable.close()
        start = monotonic()
        with pytest.raises(DatabaseDownError, match="no answer"):
            add_visit(clinic, wound, TODAY, 20)
        assert monotonic() - start < 5
        cable.plug_in()
        add_visit(clinic, wound, TODAY, 20)
        with pytest.raises(DatabaseDownError), clinic.engine.begin() as connection:  # noqa: PT012
            cable.close()
            connection.exec_driver_sql("DELETE FROM summary")
        cable.plug_in()
        assert areas(clinic, wound) == [4]


def test_s3_going_down_and_coming_back(hospital, tmp_path):
    with closing(Cable(int(hospital.files().query["endpoint"].rpartition(":")[2]))) as cable:
        url = services.changed(
            hospital.files(), query={"endpoint": f"http://127.0.0.1:{cable.port}"}
        )
        clinic = open_clinic(tmp_path, storage=Storage(files_url=url))
        wound = add_wound(clinic)
        photo_ids = [add_visit(clinic, wound, TODAY, 20).main_photo.id]
        cable.close()
        start = monotonic()
        assert photos.read_thumbnails(clinic, NURSE, photo_ids) == {}
        for call in (lambda: upload(clinic, wound, 20), lambda: verify(clinic)):
            with pytest.raises(FilesDownError):
                call()
        assert (areas(clinic, wound), monotonic() - start < 8) == ([4], True)
        cable.plug_in()
        sleep(S3_REST_SECONDS)
        assert list(photos.read_thumbnails(clinic, NURSE, photo_ids)) == photo_ids


def test_a_wrong_password_is_named_as_the_cause_and_never_shown(hospital, tmp_path):
    wrong = "hunter" + "2"
    database = Storage(database_url=services.changed(hospital.database(), password=wrong))
    with pytest.raises(DatabaseDownError, match="password authentication failed") as first:
        open_clinic(tmp_path / "one", storage=database)
    files = Storage(files_url=services.changed(hospital.files(), password=wrong))
    with pytest.raises(FilesDownError, match="SignatureDoesNotMatch") as second:
        open_clinic(tmp_path / "two", storage=files).files.put(b"photo")
    for error in (first, second):
        assert wrong not in "".join(traceback.format_exception(error.value))
