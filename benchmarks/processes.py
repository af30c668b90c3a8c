"""Running a job in a new process, so that its peak memory is its own."""

import resource
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

Result = TypeVar("Result")

COMMAND = Path(sysconfig.get_path("scripts")) / "woundtrack"
# A command runs under a small launcher, since a child's peak memory starts at its parent's.
_LAUNCHER = """import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def cost_of(*command: object) -> tuple[float, float]:
    """Seconds from start to end, and peak megabytes."""
    printed = subprocess.check_output([sys.executable, "-c", _LAUNCHER, *map(str, command)])
    seconds, peak = map(float, printed.split())
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def apart(job: Callable[[], Result]) -> tuple[Result, float]:
    """Its result, and the process's peak memory in megabytes."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(job).result(), pool.submit(_peak_megabytes).result()


def _peak_megabytes() -> float:
    """Linux's own count, since `ru_maxrss` there starts from the parent's."""
    if sys.platform != "linux":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
