import os
import subprocess
import sys

from tests.conftest import REPOSITORY
from woundtrack.records.storage import DATABASE_SETTING, FILES_SETTING


def test_a_benchmark_ignores_the_clinics_own_database_and_bucket(tmp_path):
    code = f"from benchmarks.audit import open_clinic; open_clinic({str(tmp_path)!r})"
    theirs = dict.fromkeys((DATABASE_SETTING, FILES_SETTING), "which it must not even parse")
    subprocess.run(
        [sys.executable, "-c", code], env=os.environ | theirs, cwd=REPOSITORY, check=True
    )
    assert (tmp_path / "records.sqlite").exists()
