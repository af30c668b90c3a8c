"""Time the outcomes and the inbox at sizes ten times apart, each in a process of its own."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from timeit import repeat

from benchmarks.caseload import ACTOR, VISITS_EACH, fill
from benchmarks.processes import apart
from woundtrack.core.healing.findings import WoundType
from woundtrack.records.clinic import open_clinic
from woundtrack.records.inbox import list_waiting, receive_photo
from woundtrack.records.inbox_filing import assign_photos
from woundtrack.records.inputs import PatientDetails, WoundDetails, new_id
from woundtrack.records.model_sets import active_models
from woundtrack.records.outcomes import get_outcomes
from woundtrack.records.patients import add_patient
from woundtrack.records.wounds import add_wound
from woundtrack.synthetic import SceneSpec, render

_TAKEN_AT = datetime(2025, 6, 1, 9)


def time_outcomes(folder: Path, visit_count: int) -> dict[str, float]:
    clinic = open_clinic(folder)
    counted = sum(edits.photos for edits in get_outcomes(clinic, ACTOR).corrections.values())
    assert counted == visit_count
    seconds = min(repeat(lambda: get_outcomes(clinic, ACTOR), number=1, repeat=5))
    return {f"outcomes, {visit_count:,} visits": seconds}


def time_inbox(folder: Path, photo: bytes, count: int) -> dict[str, float]:
    clinic = open_clinic(folder)
    models = active_models(clinic)
    person = PatientDetails(family_name="Example", born_on="1950-01-01", record_number="1")
    details = WoundDetails(wound_type=WoundType.VENOUS, site="Lower leg")
    patient = add_patient(clinic, ACTOR, new_id(), person)
    wound = add_wound(clinic, ACTOR, new_id(), patient.id, details)
    start = perf_counter()
    for number in range(count):  # Bytes after its end make each copy a new file.
        assert receive_photo(clinic, ACTOR, photo + b"%d" % number, "photo.jpg", models).is_new
    added = perf_counter()
    assign_photos(clinic, ACTOR, [one.id for one in list_waiting(clinic, ACTOR)], wound.id)
    return {
        f"inbox, add {count} photos": added - start,
        f"inbox, list and assign {count} photos": perf_counter() - added,
    }


def _print_rows(job: Callable[[], dict[str, float]]) -> None:
    times, peak = apart(job)
    for what, seconds in times.items():
        print(f"| {what} | {seconds:.3f} s | {peak:.0f} MB |", flush=True)


def main(
    visit_counts: Sequence[int] = (1_000, 10_000),
    photo_counts: Sequence[int] = (3, 30),
    photo_size: tuple[int, int] = (4000, 3000),
) -> None:
    photo = render(SceneSpec(size=photo_size, taken_at=_TAKEN_AT)).jpeg()
    print("| job | time | peak memory of the process |\n|---|---|---|")
    with TemporaryDirectory() as scratch:
        for count in visit_counts:
            clinic = open_clinic(Path(scratch, f"visits-{count}"))
            fill(clinic, count // VISITS_EACH)
            clinic.engine.dispose()
            _print_rows(partial(time_outcomes, clinic.data_dir, count))
        for count in photo_counts:
            folder = Path(scratch, f"photos-{count}")
            _print_rows(partial(time_inbox, folder, photo, count))


if __name__ == "__main__":
    main()
