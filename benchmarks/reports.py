"""Time the caseload's PDF, FHIR and notes, each in a process of its own for its peak memory."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.caseload import ACTOR, VISITS_EACH, fill
from benchmarks.processes import apart
from woundtrack.exchange.destinations import save_export
from woundtrack.exchange.formats import Format, Request
from woundtrack.records.clinic import open_clinic
from woundtrack.records.storage import LOCAL

VISIT_COUNTS = (1_000, 10_000)
EXPORTS = {
    "PDF, one a patient": (Format.PDF, "reports"),
    "FHIR, one bundle": (Format.FHIR, "bundle.json"),
    "notes, one file": (Format.NOTE, "notes.txt"),
}


def _measure(data: Path, kind: Format, out: Path) -> tuple[float, float]:
    """Seconds, and megabytes written."""
    clinic, start = open_clinic(data, storage=LOCAL), perf_counter()
    save_export(clinic, ACTOR, Request(kind), None, out)
    seconds = perf_counter() - start
    written = sum(path.stat().st_size for path in (out.iterdir() if out.is_dir() else [out]))
    return seconds, written / 1e6


def table(visit_counts: Sequence[int] = VISIT_COUNTS) -> Iterator[str]:
    yield "| export | visits | time | a visit | peak memory | written |"
    yield "|---|---|---|---|---|---|"
    with TemporaryDirectory() as scratch:
        for count in visit_counts:
            fill(open_clinic(Path(scratch, str(count)), storage=LOCAL), count // VISITS_EACH)
        for name, (kind, out) in EXPORTS.items():
            for count in visit_counts:
                paths = Path(scratch, str(count)), Path(scratch, f"{count}-{out}")
                (seconds, written), peak = apart(partial(_measure, paths[0], kind, paths[1]))
                times = f"{seconds:.1f} s | {1000 * seconds / count:.1f} ms"
                yield f"| {name} | {count:,} | {times} | {peak:.0f} MB | {written:.3g} MB |"


if __name__ == "__main__":
    for row in table():
        print(row, flush=True)
