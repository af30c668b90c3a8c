import os
import shutil
import subprocess
import sys
from time import time

import pytest

from tests import services
from tests.records.builders import ADMINISTRATOR, NURSE, add_wound
from woundtrack.core.errors import InputError
from woundtrack.records import drafts, migrating, patients
from woundtrack.records.clinic import open_clinic
from woundtrack.records.database import reading
from woundtrack.records.errors import DiskFullError, NewerRecordsError
from woundtrack.records.folder import DEMO_NOTICE, UNFINISHED_DEMO, DataFolder
from woundtrack.records.migrating import known_revisions
from woundtrack.records.restore import restore
from woundtrack.records.storage import DATABASE_SETTING, FILES_SETTING, LOCAL, Storage

_NEXT_RELEASE = """
from alembic import op

revision, down_revision = "next", {!r}

def upgrade():
    op.execute("UPDATE draft SET key = key || ', migrated'")
"""


@pytest.fixture
def old(open_empty_clinic, tmp_path, monkeypatch):
    """A clinic of this release and its storage, met by a release with one more migration."""
    with open_empty_clinic.for_a_while() as (clinic, storage):
        drafts.save_draft(clinic, NURSE, "kept", b"x")
        scripts = shutil.copytree(migrating.SCRIPTS, tmp_path / "migrations")
        (scripts / "versions/next.py").write_text(_NEXT_RELEASE.format(known_revisions()[0]))
        monkeypatch.setattr(migrating, "SCRIPTS", scripts)
        known_revisions.cache_clear()
        yield DataFolder(clinic.data_dir), storage, clinic.engine
        known_revisions.cache_clear()


def draft_keys(engine):
    with reading(engine) as rows:
        return rows.exec_driver_sql("SELECT key FROM draft").scalars().all()


def test_a_migration_backs_up_first_and_that_backup_restores(old, tmp_path):
    folder, storage, engine = old
    open_clinic(folder.path, storage=storage)
    open_clinic(folder.path, storage=storage)
    (backup,) = folder.backups("before-migration")
    restore(backup, tmp_path / "new", ADMINISTRATOR, storage=LOCAL)
    restored = open_clinic(tmp_path / "new", storage=LOCAL)
    assert draft_keys(engine) == draft_keys(restored.engine) == ["kept, migrated"]
    assert drafts.load_draft(restored, NURSE, "kept, migrated") == b"x"
    os.utime(backup, (0, time() - 15 * 86400))
    open_clinic(folder.path, storage=storage)
    assert not backup.exists()


def test_no_backup_means_no_migration(old, monkeypatch):
    def full(*_):
        raise DiskFullError

    folder, storage, engine = old
    monkeypatch.setattr("woundtrack.records.archive.take_snapshot", full)
    with pytest.raises(DiskFullError):
        open_clinic(folder.path, storage=storage)
    assert (draft_keys(engine), list(folder.path.glob("backups/*"))) == (["kept"], [])


def test_two_servers_starting_at_once_migrate_once(old):
    folder, storage, engine = old
    script = (
        "from woundtrack.records import clinic, migrating\n"
        f"migrating.SCRIPTS = {str(migrating.SCRIPTS)!r}\n"
        f"print(flush=True); input(); clinic.open_clinic({str(folder.path)!r})"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    environment = os.environ | services.environment_for(storage)
    servers = [
        subprocess.Popen([sys.executable, "-c", script], env=environment, **pipes) for _ in "ab"
    ]
    for server in servers:
        server.stdout.readline()
    for server in servers:
        os.write(server.stdin.fileno(), b"\n")
    assert [server.wait(60) for server in servers] == [0, 0]
    assert (len(folder.backups("before-migration")), draft_keys(engine)) == (1, ["kept, migrated"])


def test_newer_records_are_left_untouched(tmp_path):
    clinic = open_clinic(tmp_path)
    with clinic.engine.begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = 'later'")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    with pytest.raises(NewerRecordsError):
        open_clinic(tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before


def test_an_existing_folder_is_closed_but_a_shared_one_is_refused(tmp_path):
    (tmp_path / "notes.txt").touch()
    for _ in ("new", "in use"):
        tmp_path.chmod(0o755)
        open_clinic(tmp_path)
        assert tmp_path.stat().st_mode & 0o777 == 0o700
    (tmp_path / "srv/www").mkdir(parents=True)
    (tmp_path / "srv").chmod(0o755)
    with pytest.raises(InputError, match="folder of its own"):
        open_clinic(tmp_path / "srv")
    assert (tmp_path / "srv").stat().st_mode & 0o777 == 0o755


def test_the_demo_ignores_the_settings(tmp_path, monkeypatch):
    for name in (DATABASE_SETTING, FILES_SETTING):
        monkeypatch.setenv(name, "refused if it is read")
    (tmp_path / DEMO_NOTICE).touch()
    for folder in (tmp_path, tmp_path / f"{UNFINISHED_DEMO}1"):
        assert open_clinic(folder).engine.dialect.name == "sqlite"


@pytest.mark.parametrize(
    "setting",
    [
        {"database_url": "mysql://user:hunter2@127.0.0.1/clinic"},
        {"database_url": "postgresql://user:my@hunter2@127.0.0.1/clinic"},
        {"database_url": "postgresql://user:hunter2"},
        {"files_url": "hunter2"},
        {"files_url": "s3://key:hunter2@bucket?endpont=http://127.0.0.1"},
    ],
)
def test_a_malformed_setting_is_refused_without_its_password(setting):
    storage = Storage(**setting)
    with pytest.raises(InputError, match="must look like") as refusal:
        storage.database() or storage.files()
    assert "hunter2" not in f"{refusal.value} {storage!r}"


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(InputError, match="hospital extra"):
        Storage(database_url="postgresql://127.0.0.1/clinic").database()


def test_a_folder_is_not_opened_with_other_settings_than_its_own(hospital, tmp_path):
    add_wound(open_clinic(tmp_path / "shared", storage=hospital))
    with pytest.raises(InputError, match=f"Set {DATABASE_SETTING} and {FILES_SETTING}"):
        open_clinic(tmp_path / "shared")
    open_clinic(tmp_path / "local")
    with pytest.raises(InputError, match="back it up"):
        open_clinic(tmp_path / "local", storage=hospital)
    assert patients.search_patients(open_clinic(tmp_path / "second", storage=hospital), NURSE)


def test_a_database_that_cannot_hold_every_name_is_refused(hospital, tmp_path):
    options = "TEMPLATE template0 ENCODING LATIN1 LOCALE_PROVIDER libc LOCALE 'C'"
    with services.hospital_storage(options=options) as old, pytest.raises(InputError, match="UTF8"):
        open_clinic(tmp_path, storage=old)
