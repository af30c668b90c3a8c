"""Time spreadsheet imports and exports. Each runs in a new process, which gives its peak memory."""

from collections.abc import Sequence
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from sqlalchemy import event

from benchmarks.processes import apart
from woundtrack.exchange.sheets.export import write_csv, write_excel
from woundtrack.exchange.sheets.importer import SheetImport
from woundtrack.exchange.sheets.photos import beside
from woundtrack.exchange.sheets.report import Answers
from woundtrack.records.access import Actor, Role
from woundtrack.records.caseload import export_caseload
from woundtrack.records.clinic import open_clinic

ACTOR = Actor("Benchmark", Role.ADMINISTRATOR)
VISITS_EACH = 10
_FORMATS = {"CSV": ("csv", write_csv), "Excel": ("xlsx", write_excel)}
_HEADER = (
    "Record number,Family name,Date of birth,Site,Wound type,Visit date,Length (cm),Width (cm),"
    "Traced area (cm2),Granulation (%),Slough (%),Pain,Exudate,Notes"
)


def _sheet(visits: int) -> bytes:
    rows = [_HEADER]
    for number in range(visits):
        patient, week = divmod(number, VISITS_EACH)
        day, length = date(2025, 1, 6) + timedelta(7 * week), 6 - week / 3 + patient / 1e4
        rows.append(
            f"{patient:06},Example {patient},1950-02-03,Left heel,venous,{day},{length:.4f},2,"
            f"{1.5 * length:.4f},{60 + week},{40 - week},2,light,Note {number}"
        )
    return "\n".join(rows).encode()


def _measure(data: Path, file: Path, export_as: str | None) -> tuple[float, float, int]:
    """Seconds, the longest transaction, and the visits that were added."""
    clinic, began, lengths, added = open_clinic(data), [0.0], [0.0], 0
    event.listen(clinic.engine, "begin", lambda _: began.append(perf_counter()))
    event.listen(clinic.engine, "checkin", lambda *_: lengths.append(perf_counter() - began[-1]))
    start = perf_counter()
    if export_as:
        with file.open("wb") as out:
            _FORMATS[export_as][1](export_caseload(clinic, ACTOR, "export csv"), out)
    else:
        report = SheetImport(clinic, ACTOR, file.read_bytes(), beside(file), Answers()).run()
        assert not report.blocked, report.errors[:3]
        added = report.new["visit"]
    return perf_counter() - start, max(lengths), added


def main(sizes: Sequence[int] = (1000, 10_000), formats: Sequence[str] = tuple(_FORMATS)) -> None:
    print("| job | visits | time | longest lock | peak memory |\n|---|---|---|---|---|")
    for size in sizes:
        with TemporaryDirectory() as name:
            folder = Path(name)
            source = open_clinic(folder / "source")
            SheetImport(source, ACTOR, _sheet(size), beside(folder / "x"), Answers()).run()
            for kind in formats:
                file = folder / f"visits.{_FORMATS[kind][0]}"
                for job, data in (("export", source.data_dir), ("import", folder / kind)):
                    work = partial(_measure, data, file, kind if job == "export" else None)
                    (seconds, lock, added), peak = apart(work)
                    assert added == (size if job == "import" else 0)
                    figures = f"{seconds:.1f} s | {lock:.2f} s | {peak:.0f} MB"
                    print(f"| {job}, {kind} | {size:,} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
