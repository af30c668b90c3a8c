"""A transaction of PUTs, written one resource at a time."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import BinaryIO

from woundtrack.exchange.confirmed import push_totals, standing_wounds
from woundtrack.exchange.fhir.elements import Json, pruned, url_of
from woundtrack.exchange.fhir.subjects import (
    condition,
    patient_resource,
    record_system,
    withdrawn_condition,
)
from woundtrack.exchange.fhir.visits import visit_resources, withdrawals
from woundtrack.exchange.formats import Format
from woundtrack.records.access import Actor
from woundtrack.records.clinic import Clinic
from woundtrack.records.exports import export_photos
from woundtrack.records.stale_exports import Stale, stale_since_export
from woundtrack.records.views import PatientChart, Visit


def write_bundle(
    clinic: Clinic, actor: Actor, charts: Iterable[PatientChart], out: BinaryIO, photos: bool = True
) -> None:
    """`charts` were exported as FHIR. Each entry has a line to itself."""
    system, empty = record_system(), True
    out.write(b'{"resourceType":"Bundle","type":"transaction"')
    for chart in charts:
        patient = patient_resource(chart.patient, system)
        for resource in chain([patient], _wound_resources(clinic, actor, chart, photos)):
            request = {"method": "PUT", "url": f"{resource['resourceType']}/{resource['id']}"}
            entry = {"fullUrl": url_of(resource["id"]), "resource": resource, "request": request}
            text = json.dumps(pruned(entry), separators=(",", ":"))
            out.write((b',"entry":[\n' if empty else b",\n") + text.encode())
            empty = False
    out.write(b"}\n" if empty else b"\n]}\n")


def _wound_resources(
    clinic: Clinic, actor: Actor, chart: PatientChart, photos: bool
) -> Iterator[Json]:
    stale = stale_since_export(clinic, actor, Format.FHIR.action, chart)
    standing = {one.wound.id: one for one in standing_wounds(chart)}
    counted = (p for one in standing.values() for visit in one.visits for p in visit.counted_photos)
    stored = export_photos(clinic, actor, counted) if photos else {}
    for one in chart.wounds:
        wound, pushes = one.wound, push_totals(one)
        if wound.id in standing:
            yield condition(wound)
        elif wound.id in stale.wound_ids:
            yield withdrawn_condition(wound)
        for visit in one.all_visits:
            stands = wound.id in standing and visit.counts
            if stands:
                push, amended = pushes.get(visit.id), _is_amended(visit, stale)
                yield from visit_resources(wound, visit, push, stored, amended)
            if visit.id in stale.visits:
                yield from withdrawals(wound, visit, stale.visits[visit.id], stands)


def _is_amended(visit: Visit, stale: Stale) -> bool:
    """Confirmed in more than one form, of which a receiver may hold another."""
    return visit.id in stale.visits and (
        len(stale.visits[visit.id]) > 1
        or any(sum(one.confirmed for one in photo.revisions) > 1 for photo in visit.counted_photos)
    )
