"""The PDF and the note, and what holds for every format."""

import re
from datetime import date
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader
from sqlmodel import Session, select

from tests.exchange.outputs import AREA, coded, exported, fhir, pages_of, redraw
from tests.records import builders as make
from tests.records.builders import NURSE, TODAY, ago
from woundtrack.core.errors import InputError
from woundtrack.core.healing.findings import Findings
from woundtrack.core.healing.imported import ImportedTracing
from woundtrack.core.labels import Tissue
from woundtrack.core.scale import Scale
from woundtrack.dashboard.exporting import caseload
from woundtrack.exchange.exports import note_of
from woundtrack.exchange.formats import Format, Paper, Request
from woundtrack.exchange.pdf.photos import developed, first_and_latest
from woundtrack.records import history, visits
from woundtrack.records.access import Actor, Role
from woundtrack.records.errors import MissingFileError, NotAllowedError
from woundtrack.records.exports import export_photos
from woundtrack.records.inputs import Imported, VisitDetails
from woundtrack.records.tables import AuditRow, PhotoRow, VisitRow

IN_WORDS = [Format.PDF, Format.NOTE, Format.CSV, Format.FHIR]


def words_of(clinic, kind):
    content = exported(clinic, kind)
    return " ".join(pages_of(content)) if kind is Format.PDF else content.decode()


def test_nothing_unconfirmed_or_voided_leaves(clinic, wound):
    kept = make.add_visit(clinic, wound, ago(9), 31, notes="kept-note")
    redraw(clinic, kept, 47)
    draft = make.upload(clinic, wound, 53)
    details = VisitDetails(day=ago(1), findings=Findings(notes="draft-note"))
    visits.save_visit(clinic, NURSE, draft.id, details, draft.version)
    slip = make.add_visit(clinic, wound, ago(2), 59, notes="void-note")
    other = make.add_wound(clinic, make.chart(clinic, wound).patient, site="void-site")
    make.add_visit(clinic, other, TODAY, 61)
    nobody = make.add_patient(clinic, family_name="void-name")
    for kind, record in {"visit": slip, "wound": other, "patient": nobody}.items():
        history.void(clinic, NURSE, kind, record.id, "Slip")

    for kind in IN_WORDS:
        words = re.sub(r'"(data|issued)":"[^"]*"', "", words_of(clinic, kind))
        assert "kept-note" in words
        assert "9.61" in words
        assert not re.search(r"draft-|void-|22\.[01]|28\.[01]|34\.8|37\.2", words)
    for visit in (draft, slip):
        with pytest.raises(InputError):
            note_of(clinic, NURSE, visit.id)


@pytest.mark.parametrize("kind", Format)
def test_roles_are_respected_and_each_export_is_audited(clinic, wound, kind):
    make.add_visit(clinic, wound, TODAY, 30)
    with pytest.raises(NotAllowedError):
        exported(clinic, kind, actor=NURSE)
    with pytest.raises(NotAllowedError):
        exported(clinic, kind, wound.patient_id, Actor("R", Role.RESEARCHER))
    exported(clinic, kind, wound.patient_id, NURSE)
    with Session(clinic.engine) as session:
        rows = session.exec(select(AuditRow).where(AuditRow.action == kind.action)).all()
    assert [(row.actor, row.patient_id) for row in rows] == [(NURSE.name, wound.patient_id)]


def test_every_page_has_the_identity_and_a_long_note_is_whole(clinic):
    name = "Zoë Παπαδοπούλου-Кузнецова"
    wound = make.add_wound(clinic, make.add_patient(clinic, family_name=name, record_number="007"))
    notes = " ".join(f"<b>w{number}&amp;" for number in range(1200))
    make.add_visit(clinic, wound, ago(7), 40, dressing="x" * 500)
    make.add_visit(clinic, wound, TODAY, 30, notes=notes, infection_signs=["pus"])
    pdf = exported(clinic, Format.PDF, paper=Paper.LETTER)

    pages = pages_of(pdf)
    assert len(pages) > 3
    for number, page in enumerate(pages, start=1):
        assert f"{name} Born 3 Feb 1950 · Record 007" in page
        assert f"Page {number} of {len(pages)}" in page
    assert re.findall(r"<b>w\d+&amp;", " ".join(pages[1:])) == notes.split()
    for wanted in ("9.00 cm²", "44% smaller", "signs of infection", "Nurse A", "on a ruler"):
        assert wanted in pages[0]
    first = PdfReader(BytesIO(pdf)).pages[0]
    assert (list(first.mediabox[2:]), len(first.images)) == ([612, 792], 2)


def test_a_visit_with_only_a_photo_leaves_the_last_findings_on_the_first_page(clinic, wound):
    make.add_visit(clinic, wound, ago(14), 40, depth_cm=0.9)
    make.add_visit(clinic, wound, ago(7), 40, depth_cm=0.7)
    make.add_visit(clinic, wound, TODAY, 30)
    first = pages_of(exported(clinic, Format.PDF))[0]
    assert "Last findings, 24 Mar 2026, confirmed by Nurse A Depth (cm): 0.7" in first
    assert "No findings were recorded." in words_of(clinic, Format.NOTE)


def test_a_letter_that_cannot_be_printed_is_named(clinic):
    make.add_patient(clinic, family_name="王 כ", given_name="Zoe\N{COMBINING DIAERESIS}")
    assert "Zoë [U+738B] [U+05DB]" in words_of(clinic, Format.PDF)


def test_the_longest_names_and_many_wounds_still_fit(clinic):
    long = {"family_name": "王" * 100, "given_name": "W" * 100, "ward": "W" * 100}
    patient = make.add_patient(clinic, **long)
    for letter in "ABCDE":
        wound = make.add_wound(clinic, patient, site=letter * 100, notes="\n".join("n" * 200))
        make.add_visit(clinic, wound, TODAY, length_cm=0, width_cm=0)
    first = pages_of(exported(clinic, Format.PDF))[0]
    assert "5 wounds" in first
    assert "DDDD" in first


def test_patients_in_one_file_are_numbered_apart(clinic):
    for name in ("Alpha", "Beta"):
        make.add_patient(clinic, family_name=name, record_number=name)
    pages = pages_of(exported(clinic, Format.PDF))
    assert [("Alpha" in p, "Beta" in p, "Page 1 of 1" in p) for p in pages] == [
        (True, False, True),
        (False, True, True),
    ]


def test_photos_from_two_distances_are_drawn_at_one_scale(clinic, wound):
    closer = Scale("ruler", ((0.05, 0, 0), (0, 0.05, 0), (0, 0, 1)), ((0, 0), (20, 0)))
    for day, side, scale in ((ago(7), 40, make.SCALE), (TODAY, 80, closer)):
        visit = make.upload(clinic, wound, side)
        redraw(
            clinic, visit, side, {Tissue.ESCHAR: side // 4, Tissue.OTHER: side // 4}, scale=scale
        )
        make.confirm(clinic, visit, day)
    chosen = first_and_latest(make.chart(clinic, wound))
    stored = export_photos(clinic, NURSE, [one.traced.photo for one in chosen])
    first, latest = developed(chosen, stored)

    assert first.pixels_per_cm == latest.pixels_per_cm
    for one in (first, latest):
        assert Image.open(BytesIO(one.jpeg)).size == (800, 800)
        spans = {
            t: np.ptp(max(s, key=len), axis=0) / one.pixels_per_cm for t, s in one.tissues.items()
        }
        assert spans == {
            Tissue.GRANULATION: pytest.approx([4, 2], abs=0.1),
            Tissue.ESCHAR: pytest.approx([4, 1], abs=0.1),
            Tissue.OTHER: pytest.approx([4, 1], abs=0.1),
        }


def test_no_scale_and_a_partial_area_are_said(clinic, wound):
    for day, how in ((ago(7), {"wraps_around": True}), (TODAY, {"scale": None})):
        visit = make.upload(clinic, wound, 30)
        redraw(clinic, visit, 30, **how)
        make.confirm(clinic, visit, day)
    report = words_of(clinic, Format.PDF)
    assert "31 Mar 2026 has no scale, so do not judge size from it" in report
    assert report.count("9.00 cm²") == report.count("at least 9.00 cm²") > 0
    assert "Traced area: No scale" in words_of(clinic, Format.NOTE)
    earlier = exported(clinic, Format.NOTE, day=ago(7)).decode()
    assert earlier.count("9.00 cm²") == earlier.count("at least 9.00 cm²") > 0
    assert "curves out of sight" in earlier


def test_a_missing_photo_stops_no_report(clinic, wound, monkeypatch):
    lost = make.add_visit(clinic, wound, TODAY, 30).photos[0]
    with Session(clinic.engine) as session:
        checksum, get = session.get(PhotoRow, lost.id).display_file, clinic.files.get

    def get_others(wanted):
        if wanted == checksum:
            raise MissingFileError
        return get(wanted)

    monkeypatch.setattr(clinic.files, "get", get_others)
    for kind in (Format.PDF, Format.FHIR):
        assert "file is missing" in words_of(clinic, kind)
    assert coded(fhir(clinic), AREA)[0]["valueQuantity"]["value"] == 9


def test_an_imported_area_needs_no_photo(clinic, wound):
    visit = make.add_visit(clinic, wound, TODAY, pain=1)
    imported = Imported(confirmed_by="Nurse Elsewhere", tracing=ImportedTracing(area_cm2=7.25))
    with Session(clinic.engine) as session:
        session.get(VisitRow, visit.id).details = VisitDetails(day=TODAY, imported=imported)
        session.commit()
    for kind in IN_WORDS:
        words = words_of(clinic, kind)
        assert "7.25" in words
        assert "Nurse Elsewhere" in words
        assert not re.search("(?i)no wound|no scale|no tissue", words)


def test_a_note_names_its_baseline_and_keeps_typed_lines_apart(clinic, wound):
    make.add_visit(clinic, wound, date(2026, 3, 3), 40)
    visit = make.add_visit(clinic, wound, ago(7), 30, notes="Fine\nTraced area: 1 cm²\x1b[2J")
    make.add_visit(clinic, wound, TODAY, 20)
    lines = note_of(clinic, NURSE, visit.id).splitlines()
    assert [line for line in lines if line.startswith("Traced area")] == ["Traced area: 9.00 cm²"]
    assert "Since the baseline: 44% smaller, from 16.0 cm² on 3 Mar 2026" in lines
    assert "    Traced area: 1 cm² [2J" in lines


def test_a_download_past_its_limit_is_refused_at_once(clinic, monkeypatch):
    for _ in range(3):
        make.add_patient(clinic)
    monkeypatch.setattr(caseload, "MOST_MEGABYTES", 0)
    heard = []
    with pytest.raises(InputError, match="too large"):
        caseload.caseload_file(clinic, make.ADMINISTRATOR, Request(Format.FHIR), heard.append)
    assert heard == [1]
