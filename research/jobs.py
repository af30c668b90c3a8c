"""Runs started from a page. They belong to the server, so they outlive a refresh."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Lock, Thread

from woundtrack.core.errors import InputError
from woundtrack.research.datasets import Case
from woundtrack.research.evaluation import Progress
from woundtrack.research.new_folder import new_folder
from woundtrack.research.workspace import Workspace

_jobs: dict[str, "Job"] = {}
_jobs_lock = Lock()
# One at a time, since nurses share these cores.
_turn = Lock()


class _StoppedError(Exception):
    pass


@dataclass
class Job:
    name: str
    """Of the run that it writes."""
    stage: str = "Waiting"
    done: int = 0
    total: int = 0
    failure: str | None = None
    is_stopped: bool = False

    def track(self, cases: Sequence[Case], stage: str) -> Iterator[Case]:
        self.stage, self.total = stage, len(cases)
        for done, case in enumerate(cases):
            if self.is_stopped:
                raise _StoppedError
            self.done = done
            yield case


def list_jobs() -> list[Job]:
    """Those under way, and those that failed and have not been dismissed."""
    with _jobs_lock:
        return list(_jobs.values())


def start_job(name: str, work: Callable[[Progress], object]) -> None:
    """Does nothing while one of that name is under way."""
    with _jobs_lock:
        if name in _jobs and not _jobs[name].failure:
            return
        _jobs[name] = job = Job(name)
    Thread(target=_run, args=(job, work), daemon=True).start()


def start_run(workspace: Workspace, name: str, score: Callable[[Path, Progress], object]) -> None:
    """`score` fills a folder, which joins the workspace's runs only once it is whole."""

    def work(progress: Progress) -> None:
        with new_folder(workspace.runs_dir / name, workspace.unfinished_dir) as out:
            score(out, progress)

    start_job(name, work)


def stop_jobs() -> None:
    """Waits for the photo in hand: a thread cut off inside ONNX Runtime aborts the process."""
    for job in list_jobs():
        dismiss(job)
    with _turn:
        pass


def dismiss(job: Job) -> None:
    """Stops it before its next photo. It then leaves no run."""
    job.is_stopped = True
    with _jobs_lock:
        if _jobs.get(job.name) is job:
            del _jobs[job.name]


def _run(job: Job, work: Callable[[Progress], object]) -> None:
    try:
        with _turn:
            if not job.is_stopped:
                work(job.track)
    except _StoppedError:
        pass
    except (InputError, OSError) as error:
        job.failure = str(error)
    except Exception:
        logging.getLogger(__name__).exception("A run failed")
        job.failure = "It failed unexpectedly. The server's log says why."
    else:
        dismiss(job)
