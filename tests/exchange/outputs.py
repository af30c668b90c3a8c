"""Exports, read back as their receivers would."""

import json
from io import BytesIO

from fhirclient.models.bundle import Bundle
from pypdf import PdfReader

from tests.records.builders import ADMINISTRATOR, NURSE, SCALE, squares
from woundtrack.exchange.exports import exported_charts, write_export
from woundtrack.exchange.formats import Format, Request
from woundtrack.records.exports import Subject
from woundtrack.records.inputs import Correction
from woundtrack.records.revisions import save_revision

AREA, DEPTH, ASSESSMENT = "89260-4", "39127-6", "39135-9"


def exported(clinic, kind, patient_id=None, actor=ADMINISTRATOR, **options):
    subject, out = patient_id and Subject("patient", patient_id), BytesIO()
    charts = exported_charts(clinic, actor, kind, subject)
    write_export(clinic, actor, Request(kind, **options), charts, out)
    return out.getvalue()


def pages_of(pdf):
    return [" ".join(page.extract_text().split()) for page in PdfReader(BytesIO(pdf)).pages]


def resources_of(content):
    """Of a bundle that is valid R4, and whose every reference resolves within it."""
    bundle = json.loads(content)
    assert Bundle(bundle).as_json() == bundle
    entries = bundle.get("entry", [])
    urls = [entry["fullUrl"] for entry in entries]
    assert len(set(urls)) == len(urls)
    assert set(_references(bundle)) <= set(urls)
    for entry in entries:
        path = "{resourceType}/{id}".format(**entry["resource"])
        assert entry["request"] == {"method": "PUT", "url": path}
    return [entry["resource"] for entry in entries]


def _references(value):
    assert value not in (None, "", [], {})
    if isinstance(value, dict):
        yield from [value["reference"]] if "reference" in value else []
        value = list(value.values())
    for one in value if isinstance(value, list) else ():
        yield from _references(one)


def fhir(clinic, patient_id=None, **options):
    return resources_of(exported(clinic, Format.FHIR, patient_id, **options))


def coded(resources, code):
    return [r for r in resources if r.get("code", {}).get("coding", [{}])[0].get("code") == code]


def of_type(resources, kind):
    return [resource for resource in resources if resource["resourceType"] == kind]


def redraw(clinic, visit, side, rows=None, confirm=False, scale=SCALE, **more):
    """`rows` gives how many of the square's rows each tissue takes from granulation."""
    labels = squares(side)
    top = 0
    for tissue, count in (rows or {}).items():
        labels.values[top : top + count] = tissue
        top += count
    photo = visit.photos[0]
    correction = Correction(labels, scale, **more)
    return save_revision(clinic, NURSE, photo.id, correction, photo.latest.number, confirm)
