import csv
from io import BytesIO, StringIO
from zipfile import ZipFile

from playwright.sync_api import expect
from sqlmodel import Session, col, select

from tests.browser import wait_until
from tests.exchange.outputs import AREA, coded, pages_of, redraw, resources_of
from tests.records import builders as make
from woundtrack.core.labels import Tissue
from woundtrack.core.scale import Scale
from woundtrack.records.access import Role
from woundtrack.records.tables import AuditRow

# Awkward, so that a second way of rounding would show.
SCALE = Scale("ruler", ((0.0937, 0, 0), (0, 0.0811, 0), (0, 0, 1)), ((0, 0), (10, 0)))
TISSUES = ("Granulation", "Slough", "Eschar", "Other wound bed")


def download(nurse, name):
    with nurse.page.expect_download() as arriving:
        nurse.page.get_by_role("button", name=name).click()
    return arriving.value.path().read_bytes()


def exports_of(clinic, patient_id):
    found = select(AuditRow).where(
        AuditRow.patient_id == patient_id, col(AuditRow.action).startswith("export")
    )
    with Session(clinic.engine) as session:
        return [(row.actor, row.action) for row in session.exec(found.order_by(AuditRow.id))]


def test_a_visit_has_the_same_figures_on_its_page_and_in_every_export(signed_in, clinic):
    wound = make.add_wound(clinic)
    visit = make.upload(clinic, wound, 47)
    redraw(clinic, visit, 47, {Tissue.SLOUGH: 11, Tissue.ESCHAR: 3, Tissue.OTHER: 7}, scale=SCALE)
    make.confirm(clinic, visit, clinic.today())
    nurse = signed_in(Role.NURSE)

    nurse.open(f"/visit?visit={visit.id}", "Visit of")
    nurse.sees("Perimeter")
    rows = [row.split("\t") for row in nurse.page.locator(".wt-table tr").all_inner_texts()]
    shown = {name.strip(): ", ".join(cells) for name, *cells in rows}
    shown["Traced area"] = nurse.page.get_by_test_id("stMetricValue").inner_text()
    assert (len(shown), shown["Traced area"]) == (10, "16.8 cm²")
    nurse.press("Copy note")
    nurse.arrives_at("Note of this visit")
    nurse.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    nurse.page.locator("pre code").tap()
    nurse.page.get_by_role("button", name="Copy to clipboard").tap()
    wait_until(lambda: nurse.page.evaluate("navigator.clipboard.readText()"))
    note = nurse.page.evaluate("navigator.clipboard.readText()")
    nurse.open(f"/wound?wound={wound.id}", "Ankle")
    nurse.press("Export")
    assert exports_of(clinic, wound.patient_id) == [("Test nurse", "export note")]
    report = pages_of(download(nurse, "PDF report"))[0]
    (row,) = csv.DictReader(StringIO(download(nurse, "CSV").decode("utf-8-sig")))
    sent = resources_of(download(nurse, "FHIR bundle"))

    for name, words in shown.items():
        assert f"{name}: {words}\n" in note
        assert f"{name} {words} " in report
    sizes = {
        "Traced area": ("Traced area (cm²)", AREA),
        "Length, head to toe": ("Traced length (cm)", "39126-8"),
        "Width, across": ("Traced width (cm)", "39125-0"),
    }
    for name, (column, code) in sizes.items():
        digits = shown[name].split()[0]
        assert round(float(row[column]), len(digits.partition(".")[2])) == float(digits)
        assert coded(sent, code)[0]["valueQuantity"]["value"] == float(digits)
    beds = {one["valueCodeableConcept"]["text"]: one["component"] for one in coded(sent, "72371-8")}
    for name in TISSUES:
        *_, share, area = (part["valueQuantity"]["value"] for part in beds[name])
        assert shown[name].replace(" of the rest", "") == f"{share}%, {area:.2f} cm²"
        assert round(float(row[f"{name} (%)"])) == share
    actions = {action for _, action in exports_of(clinic, wound.patient_id)}
    assert actions >= {"export pdf", "export csv", "export fhir"}


def test_a_patient_is_exported_on_letter_paper_from_a_phone(signed_in, clinic):
    patient = make.add_patient(clinic)
    for site in ("Heel", "Shin"):
        make.add_wound(clinic, patient, site=site)
    nurse = signed_in(Role.NURSE, width=390)
    nurse.open(f"/patient?patient={patient.id}", "Wounds")
    nurse.press("Export")
    nurse.choose("Paper", "Letter")
    report = download(nurse, "PDF report")
    assert b"/MediaBox [ 0 0 612 792 ]" in report
    assert "2 wounds 1. Heel" in pages_of(report)[0]


def test_the_caseload_is_made_only_when_asked_for(signed_in, clinic):
    patient = make.add_patient(clinic, record_number="Export/1")
    clinician = signed_in(Role.CLINICIAN)
    clinician.open("/export", "Export")
    assert exports_of(clinic, patient.id) == []
    clinician.press("Make the file")
    assert "xl/workbook.xml" in ZipFile(BytesIO(download(clinician, "Download"))).namelist()
    assert exports_of(clinic, patient.id) == [("Test clinician", "export excel")]

    clinician.click(clinician.page.get_by_text("CSV", exact=True))
    expect(clinician.button("Download")).to_have_count(0)
    clinician.press("Make the file")
    assert b"Export/1" in download(clinician, "Download")
