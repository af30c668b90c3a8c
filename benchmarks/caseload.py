"""Fill a clinic with a large caseload quickly, and time the reads that pages make.

A few patients go through the real calls. The rest are copies of their rows, without the history.
"""

import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import date, timedelta
from functools import partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from PIL import Image
from sqlalchemy import MetaData

from woundtrack.core.assessment import Assessment
from woundtrack.core.healing.findings import Findings, WoundType
from woundtrack.core.labels import LabelMap, Tissue
from woundtrack.core.measurement import measure
from woundtrack.core.scale import Scale
from woundtrack.records import matching, patients, photos, visits, wounds
from woundtrack.records.access import Actor, Role
from woundtrack.records.clinic import Clinic, open_clinic
from woundtrack.records.inputs import PatientDetails, VisitDetails, WoundDetails, new_id
from woundtrack.records.settings import update_settings
from woundtrack.records.worklist import get_worklist

ACTOR = Actor("Benchmark", Role.ADMINISTRATOR)
VISITS_EACH = 20
# Each original's wound type, weekly change in width in pixels, and days since its last visit.
_ORIGINALS = (
    (WoundType.VENOUS, -8, 0),
    (WoundType.DIABETIC_FOOT, -1, 3),
    (WoundType.PRESSURE, 5, 5),
    (WoundType.SURGICAL, -3, 12),
    (WoundType.ARTERIAL, -2, 2),
)
_SCALE = Scale("ruler", ((0.02, 0, 0), (0, 0.02, 0), (0, 0, 1)), ((0, 0), (50, 0)))
_COPIED = ("patient", "wound", "visit", "photo", "revision", "summary", "outcome", "correction")
_ID = re.compile(r"\b[0-9a-f]{8}([0-9a-f]{24})\b")


def fill(clinic: Clinic, patient_count: int) -> None:
    """Each patient of an empty clinic gets one wound with 20 weekly photo visits.

    All but the first five are copies, whose original photos cannot be opened.
    """
    for number, original in enumerate(_ORIGINALS):
        add_original(clinic, number, *original)
    tables = MetaData()
    tables.reflect(clinic.engine)  # Reflected columns pass JSON through as text.
    with clinic.engine.begin() as connection:
        for name in _COPIED:
            table = tables.tables[name]
            rows = [dict(row) for row in connection.execute(table.select()).mappings()]
            for copy in range(1, patient_count // len(_ORIGINALS)):
                connection.execute(table.insert(), [_copied(row, copy) for row in rows])


def _person(number: int) -> PatientDetails:
    return PatientDetails(
        family_name=f"Example {number}",
        born_on=date(1940, 1, 1) + timedelta(number),
        record_number=f"B{number:06}",
        ward=f"Ward {number % len(_ORIGINALS) + 1}",
    )


def add_original(
    clinic: Clinic, number: int, kind: WoundType, step: int, days_ago: int, weeks: int = VISITS_EACH
) -> str:
    """Returns the wound's id."""
    patient = patients.add_patient(clinic, ACTOR, new_id(), _person(number))
    details = WoundDetails(wound_type=kind, site="Lower leg")
    wound = wounds.add_wound(clinic, ACTOR, new_id(), patient.id, details)
    for week in range(weeks):
        values = np.zeros((480, 640), np.uint8)
        values[100:200, 100 : 260 + step * week] = Tissue.GRANULATION
        labels, original = LabelMap.from_array(values), BytesIO()
        pixels = np.array([(214, 170, 140), (190, 50, 50)], np.uint8)[values]
        Image.fromarray(pixels).save(original, "JPEG")
        found = Assessment(labels, measure(labels, _SCALE), _SCALE, (), "benchmark", None)
        ids = (new_id(), new_id(), wound.id)
        visit = photos.add_photo(clinic, ACTOR, *ids, original.getvalue(), found)
        day = clinic.today() - timedelta(days_ago + 7 * (weeks - 1 - week))
        filled = VisitDetails(day=day, findings=Findings(pain=2, depth_cm=0.3))
        visits.confirm_visit(clinic, ACTOR, visit.id, filled, visit.version)
    return wound.id


def _copied(row: dict[str, object], copy: int) -> dict[str, object]:
    row = row | {
        column: _ID.sub(rf"{copy:08x}\1", value)
        for column, value in row.items()
        if isinstance(value, str) and column.endswith(("id", "glance"))
    }
    if "original_file" in row:  # Or every visit would warn that its photo is filed elsewhere.
        row["original_file"] = f"{copy:08x}{str(row['original_file'])[8:]}"
    if "record_key" not in row:
        return row
    person = _person(copy * len(_ORIGINALS) + int(str(row["record_key"])[1:]))
    return row | {
        "details": person.model_dump_json(),
        "record_key": matching.record_key(person.record_number),
        "name_key": matching.name_key(person.name),
        "born_on": person.born_on,
        "search_text": matching.search_text(person.name, person.record_number),
    }


def _reads(clinic: Clinic) -> dict[str, Callable[[], object]]:
    worklist = partial(get_worklist, clinic, ACTOR, page_size=10)
    item = worklist().items[0]
    visit = wounds.get_wound(clinic, ACTOR, item.wound.id).visits[-1]
    return {
        "worklist": worklist,
        "worklist, one ward": partial(worklist, ward="Ward 1"),
        "worklist, search": partial(worklist, search="b000042"),
        "worklist, all match": partial(worklist, search="example"),
        "patient": partial(patients.get_patient, clinic, ACTOR, item.patient.id),
        "wound": partial(wounds.get_wound, clinic, ACTOR, item.wound.id),
        "visit": partial(visits.get_visit, clinic, ACTOR, visit.id),
    }


def _seconds(call: Callable[[], object]) -> float:
    start = perf_counter()
    call()
    return perf_counter() - start


def _time_new_settings(clinic: Clinic) -> None:
    """With someone reading the worklist meanwhile."""
    changed = clinic.settings.model_copy(update={"review_days": 5})
    start, waits = perf_counter(), []
    with ThreadPoolExecutor() as pool:
        applying = pool.submit(update_settings, clinic, ACTOR, changed)
        while not wait([applying], timeout=0.5).done:
            waits.append(1000 * _seconds(partial(get_worklist, clinic, ACTOR)))
        applying.result()
    print(f"new settings applied in {perf_counter() - start:.0f} s")
    print(f"worklist meanwhile: median {np.median(waits):.0f} ms, slowest {max(waits):.0f} ms")


def main() -> None:
    with TemporaryDirectory() as folder:
        reads = []
        for count in (50, 5000):
            clinic = open_clinic(Path(folder, str(count)))
            print(f"{count} patients filled in {_seconds(partial(fill, clinic, count)):.0f} s")
            reads.append(_reads(clinic))
        for name in reads[0]:
            # In turns, and the fastest of each, so that other load on the machine drops out.
            turns = [[_seconds(each[name]) for each in reads] for _ in range(41)]
            small, large = (1000 * min(times) for times in zip(*turns, strict=True))
            print(f"{name:20} {small:5.1f} ms {large:5.1f} ms  × {large / small:.2f}")
        _time_new_settings(clinic)


if __name__ == "__main__":
    main()
