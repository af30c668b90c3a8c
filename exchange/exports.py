"""From a request to a file's bytes, for the dashboard and the commands alike."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from hashlib import sha256
from itertools import chain
from typing import BinaryIO
from zoneinfo import ZoneInfo

from woundtrack.core.errors import InputError
from woundtrack.exchange.confirmed import standing_wounds
from woundtrack.exchange.fhir.bundle import write_bundle
from woundtrack.exchange.formats import Format, Request
from woundtrack.exchange.note import visit_note
from woundtrack.records.access import Actor
from woundtrack.records.caseload import export_caseload
from woundtrack.records.clinic import Clinic
from woundtrack.records.exports import (
    Subject,
    export_subject,
    export_visit,
    export_voided_patients,
)
from woundtrack.records.views import Patient, PatientChart, Visit, WoundChart

_BETWEEN_NOTES = f"\n{'-' * 40}\n\n"


def exported_charts(
    clinic: Clinic, actor: Actor, kind: Format, subject: Subject | None
) -> Iterator[PatientChart]:
    """The whole caseload, without a subject. Each patient is audited as they are handed out."""
    if subject:
        return iter([export_subject(clinic, actor, kind.action, subject)])
    charts = export_caseload(clinic, actor, kind.action)
    if kind is Format.FHIR:
        return chain(charts, export_voided_patients(clinic, actor, kind.action))
    return charts


def write_export(
    clinic: Clinic, actor: Actor, request: Request, charts: Iterable[PatientChart], out: BinaryIO
) -> None:
    # Each page that offers a file imports this module, and should not wait for the writers.
    match request.format:
        case Format.PDF:
            from woundtrack.exchange.pdf.report import write_report

            write_report(clinic, actor, charts, out, request.paper)
        case Format.CSV | Format.EXCEL:
            from woundtrack.exchange.sheets.export import write_csv, write_excel

            (write_csv if request.format is Format.CSV else write_excel)(charts, out)
        case Format.FHIR:
            write_bundle(clinic, actor, charts, out, request.photos)
        case Format.NOTE:
            _write_notes(clinic, charts, request.day, out)


def note_of(clinic: Clinic, actor: Actor, visit_id: str) -> str:
    found = export_visit(clinic, actor, Format.NOTE.action, visit_id)
    return visit_note(found.chart, found.visit, ZoneInfo(clinic.settings.time_zone))


def noted_visits(chart: PatientChart, day: date | None) -> Iterator[tuple[WoundChart, Visit]]:
    for wound in standing_wounds(chart):
        visits = (
            [one for one in wound.visits if one.details.day == day] if day else wound.visits[-1:]
        )
        yield from ((wound, visit) for visit in visits)


def _write_notes(
    clinic: Clinic, charts: Iterable[PatientChart], day: date | None, out: BinaryIO
) -> None:
    zone, written = ZoneInfo(clinic.settings.time_zone), False
    for wound, visit in (found for chart in charts for found in noted_visits(chart, day)):
        out.write((_BETWEEN_NOTES * written + visit_note(wound, visit, zone)).encode())
        written = True
    if not written:
        raise InputError("There is no confirmed visit to write a note of.")


def file_name(kind: Format, patient: Patient) -> str:
    """No name, and only the record number's plain characters. The rest keeps two files apart."""
    number = re.sub(r"[^A-Za-z0-9]+", "-", patient.details.record_number).strip("-")
    parts = ("wounds", number, sha256(patient.id.encode()).hexdigest()[:8])
    return "-".join(part for part in parts if part) + kind.suffix
