from tests.browser import wait_until
from woundtrack.research.jobs import dismiss, list_jobs, start_job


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
