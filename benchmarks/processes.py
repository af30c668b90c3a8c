"""Running a job in a new process, so that its peak memory is its own."""

import resource
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

Result = TypeVar("Result")


def apart(job: Callable[[], Result]) -> tuple[Result, float]:
    """Its result, and the process's peak memory in megabytes."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(job).result(), pool.submit(_peak_megabytes).result()


def _peak_megabytes() -> float:
    """Linux's own count, since `ru_maxrss` there starts from the parent's."""
    if sys.platform != "linux":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
