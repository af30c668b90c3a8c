import shutil
import time
from threading import Event

import pytest

from tests.browser import wait_until
from woundtrack.dashboard.predictions.background import clear_unfinished_runs, research_jobs
from woundtrack.records.clinic import open_clinic
from woundtrack.records.folder import DEMO_NOTICE
from woundtrack.records.serving import serving
from woundtrack.research import demo
from woundtrack.research.jobs import list_jobs, start_run
from woundtrack.research.runs import read_run
from woundtrack.research.workspace import Workspace


@pytest.fixture
def clinic(tmp_path):
    clinic = open_clinic(tmp_path)
    yield clinic
    clinic.engine.dispose()


def test_the_demo_makes_the_runs_that_it_lacks_as_it_starts(clinic, monkeypatch):
    monkeypatch.setattr(demo, "PHOTO_COUNT", 1)
    (clinic.data_dir / DEMO_NOTICE).touch()
    workspace = Workspace(clinic.data_dir)
    for _ in range(2):
        with research_jobs(clinic, is_demo=True):
            wait_until(lambda: len(workspace.runs) == 2)
        first, second = map(read_run, workspace.runs.values())
        assert first.pairs_with(second) == {0: 0}
        shutil.rmtree(second.folder)


def test_a_run_that_is_cut_off_leaves_nothing(clinic):
    workspace, has_begun = Workspace(clinic.data_dir), Event()

    def score(out, progress):
        (out / "preview.jpg").touch()
        has_begun.set()
        for _ in progress(range(6000), "Scoring"):
            time.sleep(0.01)

    def leftovers():
        return [*workspace.runs_dir.iterdir(), *clinic.data_dir.rglob("preview.jpg")]

    with research_jobs(clinic, is_demo=False):
        start_run(workspace, "endless", score)
        wait_until(has_begun.is_set)
        as_if_killed = shutil.copytree(workspace.unfinished_dir, clinic.data_dir / "copy")
        as_if_killed.rename(workspace.unfinished_dir / "killed")
    assert not list_jobs()
    with serving(clinic.data_dir, 8501):
        clear_unfinished_runs(clinic)
    assert len(leftovers()) == 1
    clear_unfinished_runs(clinic)
    assert not leftovers()
