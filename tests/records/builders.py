"""A small clinic whose numbers can be checked by eye: 10 pixels make a centimetre."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from io import BytesIO
from itertools import count

import numpy as np
from PIL import Image

from woundtrack.core.assessment import Advice, Assessment
from woundtrack.core.healing.findings import Findings, WoundType
from woundtrack.core.labels import LabelMap, Tissue
from woundtrack.core.measurement import measure
from woundtrack.core.scale import Scale
from woundtrack.records import patients, photos, visits, wounds
from woundtrack.records.access import Actor, Role
from woundtrack.records.inputs import PatientDetails, PhotoRole, VisitDetails, WoundDetails, new_id

NURSE, OTHER_NURSE = Actor("Nurse A", Role.NURSE), Actor("Nurse B", Role.NURSE)
ADMINISTRATOR = Actor("Administrator A", Role.ADMINISTRATOR)
TODAY = date(2026, 3, 31)
SCALE = Scale("ruler", ((0.1, 0, 0), (0, 0.1, 0), (0, 0, 1)), ((0, 0), (10, 0)))
_serial = count(1)


@dataclass
class Clock:
    now: datetime = datetime(2026, 3, 31, 12, tzinfo=UTC)

    def __call__(self):
        self.now += timedelta(milliseconds=1)
        return self.now


def ago(days):
    return TODAY - timedelta(days)


def squares(*sides):
    """Side by side, 10 pixels apart."""
    values, left = np.zeros((120, 160), np.uint8), 10
    for side in sides:
        values[10 : 10 + side, left : left + side] = Tissue.GRANULATION
        left += side + 10
    return LabelMap.from_array(values)


def assessment(*sides, scale=SCALE):
    labels = squares(*sides)
    return Assessment(labels, measure(labels, scale), scale, (Advice.GLARE,), "model-1", None)


def jpeg(size=(160, 120), **options):
    """Different bytes each time."""
    content = BytesIO()
    Image.new("RGB", size, "tan").save(content, "JPEG", comment=str(next(_serial)), **options)
    return content.getvalue()


def person(**details):
    usual = {"family_name": "Example", "born_on": date(1950, 2, 3)}
    return PatientDetails(**usual | {"record_number": f"T{next(_serial)}"} | details)


def add_patient(clinic, **details):
    return patients.add_patient(clinic, NURSE, new_id(), person(**details))


def add_wound(clinic, patient=None, **details):
    details = WoundDetails(**{"wound_type": WoundType.VENOUS, "site": "ankle"} | details)
    return wounds.add_wound(clinic, NURSE, new_id(), (patient or add_patient(clinic)).id, details)


def upload(clinic, wound, *sides, visit_id=None, role=PhotoRole.MEASURED, content=None):
    ids = (new_id(), visit_id or new_id(), wound.id)
    return photos.add_photo(clinic, NURSE, *ids, content or jpeg(), assessment(*sides), role)


def confirm(clinic, visit, day=TODAY, **findings):
    details = VisitDetails(day=day, findings=Findings(**findings))
    return visits.confirm_visit(clinic, NURSE, visit.id, details, visit.version)


def add_visit(clinic, wound, day, side=None, **findings):
    if side:
        return confirm(clinic, upload(clinic, wound, side), day, **findings)
    return confirm(clinic, visits.begin_visit(clinic, NURSE, new_id(), wound.id), day, **findings)


def chart(clinic, wound):
    return wounds.get_wound(clinic, NURSE, wound.id)


def areas(clinic, wound):
    points = chart(clinic, wound).progress.traced.points
    return [point.area_cm2 and round(point.area_cm2, 6) for point in points]
