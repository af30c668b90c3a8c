import io
import subprocess
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import select
from typer.testing import CliRunner

from tests.records.builders import (
    ADMINISTRATOR,
    NURSE,
    TODAY,
    add_patient,
    add_visit,
    add_wound,
    ago,
    areas,
)
from woundtrack.cli.main import app
from woundtrack.core.errors import InputError
from woundtrack.records import drafts, photos, wound_states
from woundtrack.records.account_sign_ins import begin_sign_in
from woundtrack.records.accounts import insert_account
from woundtrack.records.backup import back_up
from woundtrack.records.clinic import open_clinic
from woundtrack.records.database import reading
from woundtrack.records.erasure import erase_patient
from woundtrack.records.errors import NotAllowedError
from woundtrack.records.named_files import named_checksums
from woundtrack.records.restore import restore
from woundtrack.records.schema import METADATA
from woundtrack.records.serving import serving
from woundtrack.records.storage import LOCAL
from woundtrack.records.transaction import audited
from woundtrack.records.verify import verify


def run(*words):
    return CliRunner().invoke(app, [str(word) for word in words])


def contents_of_rows(clinic):
    """But for the audit's."""
    with reading(clinic.engine) as rows:
        return {
            table.name: rows.execute(select(table).order_by(*table.primary_key)).all()
            for table in METADATA.sorted_tables
            if table.name != "audit"
        }


def contents(clinic):
    with reading(clinic.engine) as rows:
        return contents_of_rows(clinic), {
            one: clinic.files.get(one) for one in named_checksums(rows)
        }


def audit(clinic):
    table = METADATA.tables["audit"]
    with reading(clinic.engine) as rows:
        return rows.execute(select(table).order_by(table.c.id)).all()


def rewritten(path, change):
    """`change` maps a member's name and content to new ones, or to None."""
    changed = path.with_name("changed.tar")
    with tarfile.open(path) as old, tarfile.open(changed, "w") as new:
        for member in old:
            if found := change(member.name, old.extractfile(member).read()):
                member.name, member.size = found[0], len(found[1])
                new.addfile(member, io.BytesIO(found[1]))
    return changed


@pytest.fixture
def filled(clinic):
    patient = add_patient(clinic, family_name="Żółć \U0001f600", ward="A\0B")
    first, second = add_wound(clinic, patient), add_wound(clinic, patient)
    add_visit(clinic, first, ago(7), 30)
    add_visit(clinic, second, ago(7), 20)
    wound_states.merge_wounds(clinic, NURSE, [first.id], second.id, ago(3))
    drafts.save_draft(clinic, NURSE, "strokes", b"\x00\xff")
    (clinic.data_dir / "models/ours").mkdir(parents=True)
    (clinic.data_dir / "models/ours/set.json").write_text("ours")
    return second


@pytest.fixture
def archive(clinic, filled, tmp_path):
    assert not back_up(clinic, ADMINISTRATOR, tmp_path / "backup.tar").damage
    return tmp_path / "backup.tar"


@pytest.mark.parametrize("target", ["local", "hospital"])
def test_a_restored_clinic_is_the_same_and_works_on(clinic, filled, archive, target, request):
    storage = LOCAL if target == "local" else request.getfixturevalue("hospital")
    (folder := archive.parent / "restored").mkdir(0o755)
    assert not restore(archive, folder, ADMINISTRATOR, storage=storage).kept
    restored = open_clinic(folder, clinic.clock, storage)
    assert contents(restored) == contents(clinic)
    *earlier, last = audit(restored)
    assert (earlier, last.action) == (audit(clinic), "restore backup")
    assert (folder / "models/ours/set.json").read_text() == "ours"
    add_visit(restored, filled, TODAY, 10)
    assert (areas(restored, filled)[-1], verify(restored).damage) == (1, ())
    assert {path.stat().st_mode & 0o077 for path in (archive, folder, folder / "models")} == {0}


def test_restore_replaces_only_when_asked_and_keeps_what_was_there(clinic, archive):
    backed_up = contents(clinic)
    add_visit(clinic, add_wound(clinic), TODAY, 10)
    (clinic.data_dir / "models/ours/set.json").write_text("newer")
    newer = contents(clinic)
    refused = run("restore", archive, "--data", clinic.data_dir)
    assert (refused.exit_code, "--replace" in refused.output, contents(clinic)) == (1, True, newer)
    models, rows = restore(archive, clinic.data_dir, ADMINISTRATOR, replace=True).kept
    assert (contents(clinic), (models / "ours/set.json").read_text()) == (backed_up, "newer")
    assert run("restore", archive, "--data", clinic.data_dir).exit_code == 1
    assert run("restore", rows, "--data", clinic.data_dir, "--replace").exit_code == 0
    assert contents(clinic) == newer


def test_sign_ins_do_not_come_back(clinic, tmp_path):
    with audited(clinic, ADMINISTRATOR, "test") as tx:
        begin_sign_in(tx, insert_account(tx, NURSE.name, NURSE.role, None), timedelta(hours=1))
    back_up(clinic, ADMINISTRATOR, tmp_path / "backup.tar")
    restore(tmp_path / "backup.tar", clinic.data_dir, ADMINISTRATOR, replace=True)
    assert [len(contents_of_rows(clinic)[name]) for name in ("account", "sign_in")] == [1, 0]


def test_a_restore_that_fails_half_way_changes_no_row(clinic, archive, monkeypatch):
    add_wound(clinic)
    before = contents(clinic), audit(clinic)
    monkeypatch.setattr("woundtrack.records.restore.copy_rows", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        restore(archive, clinic.data_dir, ADMINISTRATOR, replace=True)
    assert (contents(clinic), audit(clinic)) == before


def test_a_bad_archive_is_refused_before_anything_changes(archive, tmp_path):
    def spoil(prefix):
        return lambda name, content: (name, content + b"!" * name.startswith(prefix))

    def drop(prefix):
        return lambda name, content: None if name.startswith(prefix) else (name, content)

    def refusal(path):
        with pytest.raises(InputError) as error:
            restore(path, tmp_path / "new", ADMINISTRATOR, storage=LOCAL)
        assert {one.suffix for one in tmp_path.iterdir()} == {".tar"}
        return str(error.value)

    for prefix in ("files/", "records.sqlite", "models/", "manifest"):
        assert prefix in refusal(rewritten(archive, spoil(prefix)))
        assert prefix in refusal(rewritten(archive, drop(prefix)))
    astray = rewritten(archive, lambda name, content: (name.replace("ours", "../.."), content))
    assert "it holds models/../.." in refusal(astray)
    newer = rewritten(archive, lambda n, content: (n, content.replace(b'sion": "', b'sion": "9')))
    assert "newer" in refusal(newer)
    whole = archive.read_bytes()
    for content in (whole[: len(whole) // 2], b"", b"not an archive"):
        archive.write_bytes(content)
        assert "cut short" in refusal(archive)


def test_saves_and_an_erasure_go_on_during_a_backup(clinic, filled, tmp_path, monkeypatch):
    patient = add_patient(clinic)
    add_visit(clinic, add_wound(clinic, patient), TODAY, 11)
    find, work = clinic.files.find, []

    def carry_on():
        add_visit(clinic, filled, TODAY, 10)
        erase_patient(clinic, ADMINISTRATOR, patient.id, patient.details.record_number)

    def find_after_work(checksum):
        if not work:
            work.append(ThreadPoolExecutor().submit(carry_on).result(timeout=30))
        return find(checksum)

    monkeypatch.setattr(clinic.files, "find", find_after_work)
    assert not back_up(clinic, ADMINISTRATOR, tmp_path / "backup.tar").damage
    restore(tmp_path / "backup.tar", tmp_path / "new", ADMINISTRATOR, storage=LOCAL)
    assert contents(open_clinic(tmp_path / "new", storage=LOCAL)) == contents(clinic)


def test_lost_files_are_named_and_can_be_put_back(clinic, filled, archive, tmp_path):
    photo = contents(clinic)[0]["photo"][0]
    clinic.files.remove(photo.original_file)
    clinic.files._write(photo.display_file, b"rot")
    data = ("--data", clinic.data_dir)
    for result in (run("verify", *data), run("backup", "--out", tmp_path / "later.tar", *data)):
        assert result.exit_code == 1
        assert f"{photo.original_file} is missing: original_file of photo " in result.output
        assert f"{photo.display_file} is damaged" in result.output
    later = restore(tmp_path / "later.tar", tmp_path / "new", ADMINISTRATOR, storage=LOCAL)
    assert later.lost_count == 2
    add_visit(clinic, filled, TODAY, pain=3)
    newer = contents_of_rows(clinic)
    assert "Put back 2 files" in run("restore", archive, "--files-only", *data).output
    assert (run("verify", *data).exit_code, contents_of_rows(clinic)) == (0, newer)
    assert photos.read_photo(clinic, NURSE, photo.id)


def test_verify_names_a_row_that_cannot_be_read(clinic, filled):
    with clinic.engine.begin() as connection:
        connection.exec_driver_sql("UPDATE patient SET details = 'Secret'")
    assert verify(clinic).damage == ("database: a row of patient cannot be read",)


def test_verify_names_a_table_that_is_gone(clinic):
    with clinic.engine.begin() as connection:
        connection.exec_driver_sql("DROP TABLE draft")
    (line,) = verify(clinic).damage
    assert "draft" in line


def test_tidying_removes_only_what_no_row_names(clinic, filled):
    before, stray = contents(clinic), clinic.files.put(b"from a refused save")
    assert (run("verify", "--data", clinic.data_dir).exit_code, clinic.files.has(stray)) == (0, 1)
    assert run("verify", "--tidy", "--data", clinic.data_dir).exit_code == 0
    assert (clinic.files.has(stray), contents(clinic)) == (False, before)


def test_a_backup_overwrites_nothing_and_needs_an_administrator(clinic, archive):
    with pytest.raises(InputError, match="already exists"):
        back_up(clinic, ADMINISTRATOR, archive)
    with pytest.raises(NotAllowedError):
        back_up(clinic, NURSE, archive.with_name("other.tar"))


def test_a_mistyped_folder_is_not_made_into_a_clinic(tmp_path):
    for folder in (tmp_path / "typo", tmp_path):
        for words in (["verify"], ["backup", "--out", tmp_path / "backup.tar"]):
            result = run(*words, "--data", folder)
            assert (result.exit_code, "There is no clinic" in result.output) == (1, True)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("harm", ["header", "pages", "emptied", "foreign key"])
def test_a_damaged_sqlite_file_is_reported_and_replaced(harm, tmp_path):
    clinic, archive = open_clinic(tmp_path / "clinic"), tmp_path / "backup.tar"
    add_visit(clinic, add_wound(clinic), TODAY, 10)
    back_up(clinic, ADMINISTRATOR, archive)
    before, path = contents(clinic), clinic.data_dir / "records.sqlite"
    if harm == "foreign key":
        clinic.engine.raw_connection().executescript("PRAGMA foreign_keys=OFF; DELETE FROM visit")
    clinic.engine.dispose()
    sound = path.read_bytes()
    harmed = {"header": bytes(99) + sound[99:], "pages": sound[:-40960] + b"x" * 40960}
    path.write_bytes((harmed | {"emptied": b"", "foreign key": sound})[harm])
    result = run("verify", "--data", clinic.data_dir)
    assert (result.exit_code, "database" in result.output) == (1, True)
    assert run("restore", archive, "--data", clinic.data_dir).exit_code == int(harm != "emptied")
    assert run("restore", archive, "--data", clinic.data_dir, "--replace").exit_code == 0
    assert contents(open_clinic(clinic.data_dir)) == before


def test_upkeep_loads_no_network_photo_reader_or_page():
    code = (
        "import sys, woundtrack.records.accounts, woundtrack.records.restore; print(*sys.modules)"
    )
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"onnxruntime", "PIL", "scipy", "pandas", "streamlit", "s3fs"} & set(imported)


def test_a_backup_makes_no_folder(tmp_path):
    data = open_clinic(tmp_path / "clinic").data_dir
    result = run("backup", "--out", tmp_path / "disk/b.tar", "--data", data)
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [data])
    assert "mount" in result.output


def test_nothing_is_replaced_under_a_running_server(tmp_path):
    clinic, archive = open_clinic(tmp_path / "clinic"), tmp_path / "b.tar"
    back_up(clinic, ADMINISTRATOR, archive)
    add_patient(clinic)
    before, replace = contents(clinic), ("restore", archive, "--replace", "--data", clinic.data_dir)
    with serving(clinic.data_dir, 8501):
        assert "A server is running" in run(*replace).output
    assert contents(clinic) == before
    assert "patients erased since are back" in run(*replace).output


def test_a_lost_photo_leads_to_the_safe_repair(tmp_path):
    clinic, archive = open_clinic(tmp_path / "clinic"), tmp_path / "b.tar"
    add_visit(clinic, add_wound(clinic), TODAY, 20)
    back_up(clinic, ADMINISTRATOR, archive)
    next(clinic.data_dir.glob("files/*/*")).unlink()
    data = "--data", clinic.data_dir
    for refused in (run("verify", *data), run("restore", archive, *data)):
        assert "woundtrack restore FILE --files-only" in refused.output
    assert "Put back 1 file." in run("restore", archive, "--files-only", *data).output
