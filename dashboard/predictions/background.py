"""What the research pages need done as the server starts and stops."""

from collections.abc import Iterator
from contextlib import contextmanager
from shutil import rmtree
from threading import Thread

from woundtrack.records.clinic import Clinic
from woundtrack.records.serving import is_served
from woundtrack.research.workspace import Workspace


def clear_unfinished_runs(clinic: Clinic) -> None:
    """Those of a server that was killed. One that still runs on this folder keeps its own."""
    if not is_served(clinic.data_dir):
        rmtree(Workspace(clinic.data_dir).unfinished_dir, ignore_errors=True)


@contextmanager
def research_jobs(clinic: Clinic, is_demo: bool) -> Iterator[None]:
    """Imports come late, so that the server answers no later for them."""
    filling = Thread(target=_fill_demo if is_demo else None, args=(clinic,))
    filling.start()
    yield
    filling.join()
    from woundtrack.research.jobs import stop_jobs

    stop_jobs()


def _fill_demo(clinic: Clinic) -> None:
    from woundtrack.research.agreement.demo import start_demo_raters
    from woundtrack.research.demo import start_demo_runs

    start_demo_runs(Workspace(clinic.data_dir))
    start_demo_raters(clinic)
