from tests.browser import wait_until
from woundtrack.records.folder import DEMO_NOTICE
from woundtrack.research import demo
from woundtrack.research.jobs import dismiss, list_jobs, start_job
from woundtrack.research.runs import read_run
from woundtrack.research.workspace import Workspace


def test_only_the_demo_gets_synthetic_runs(tmp_path, monkeypatch):
    monkeypatch.setattr(demo, "PHOTO_COUNT", 1)
    workspace = Workspace(tmp_path)
    demo.start_demo_runs(workspace)
    assert not list_jobs()
    (tmp_path / DEMO_NOTICE).touch()
    demo.start_demo_runs(workspace)
    wait_until(lambda: not list_jobs())
    first, second = map(read_run, workspace.runs.values())
    assert first.pairs_with(second) == {0: 0}


def test_a_stopped_job_goes_no_further():
    seen, ended = [], []

    def work(progress):
        try:
            for case in progress([1, 2, 3], "Scoring"):
                seen.append(case)
                dismiss(*list_jobs())
        finally:
            ended.append(True)

    start_job("stopped", work)
    wait_until(lambda: ended)
    assert (seen, list_jobs()) == ([1], [])
