"""Time the caseload's PDF and FHIR exports, each in a process of its own for its peak memory."""

import resource
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.caseload import ACTOR, VISITS_EACH, fill
from woundtrack.exchange.destinations import save_export
from woundtrack.exchange.formats import Format, Request
from woundtrack.records.clinic import open_clinic
from woundtrack.records.storage import LOCAL

VISIT_COUNTS = (1_000, 10_000)
EXPORTS = {
    "PDF, one a patient": (Format.PDF, "reports"),
    "FHIR, one bundle": (Format.FHIR, "bundle.json"),
}


def _measure(data: Path, kind: Format, out: Path) -> tuple[float, float, float]:
    """Seconds, megabytes of memory at the peak, and megabytes written."""
    clinic, start = open_clinic(data, storage=LOCAL), perf_counter()
    save_export(clinic, ACTOR, Request(kind), None, out)
    seconds = perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    written = sum(path.stat().st_size for path in (out.iterdir() if out.is_dir() else [out]))
    return seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6, written / 1e6


def _fill(data: Path, visit_count: int) -> None:
    fill(open_clinic(data, storage=LOCAL), visit_count // VISITS_EACH)


def table(visit_counts: Sequence[int] = VISIT_COUNTS) -> Iterator[str]:
    yield "| export | visits | time | a visit | peak memory | written |"
    yield "|---|---|---|---|---|---|"
    # A child starts with its parent's peak, so the parent does none of the work.
    apart = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with TemporaryDirectory() as scratch, apart:
        for count in visit_counts:
            apart.submit(_fill, Path(scratch, str(count)), count).result()
        for name, (kind, out) in EXPORTS.items():
            for count in visit_counts:
                paths = Path(scratch, str(count)), Path(scratch, f"{count}-{out}")
                seconds, peak, written = apart.submit(_measure, paths[0], kind, paths[1]).result()
                times = f"{seconds:.1f} s | {1000 * seconds / count:.1f} ms"
                yield f"| {name} | {count:,} | {times} | {peak:.0f} MB | {written:.1f} MB |"


if __name__ == "__main__":
    for row in table():
        print(row, flush=True)
