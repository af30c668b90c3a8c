from playwright.sync_api import expect

from tests.exchange.sheets.files import as_csv
from tests.records import builders as b
from woundtrack.records.patients import get_patient, search_patients

PATIENT = {"Record number": "0077-import", "Family name": "Imported *<b>"}


def _choose(nurse, place, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    nurse.page.locator("input[type=file]").nth(place).set_input_files(file)
    nurse.waits()


def test_a_sheet_is_asked_about_previewed_imported_and_shown_as_imported(nurse, clinic):
    traced = {"Traced area (cm²)": "3,5", "Granulation (%)": "70", "Slough (%)": "30"}
    content = as_csv(
        PATIENT | traced | {"Visit date": "03/01/2026", "Shoe size": "9"},
        PATIENT | {"Visit date": "04/02/2026", "Photo": "b.jpg"},
        separator=";",
    )
    nurse.open("/import-sheet", "Import")
    nurse.click(nurse.page.get_by_text("Templates to fill in"))
    with nurse.page.expect_download() as download:
        nurse.press("Visits, CSV")
    assert "Visit date" in download.value.path().read_text("utf-8-sig")

    _choose(nurse, 0, "visits.csv", content)
    nurse.click(nurse.page.get_by_text("3 Jan 2026"))
    nurse.sees("is not among the uploaded photos")
    expect(nurse.button("Import 1")).to_have_count(0)
    _choose(nurse, 1, "B.JPG", b.jpeg())
    expect(nurse.button("Import 1 patient, 1 wound, 2 visits, 1 photo")).to_be_visible()
    nurse.sees("Shoe size")
    assert not search_patients(clinic, b.NURSE, "0077-import")
    nurse.press("Import 1")
    nurse.sees("Added 1 patient, 1 wound, 2 visits, 1 photo.")

    nurse.press("Import another file")
    nurse.sees("Templates to fill in")
    expect(nurse.page.get_by_role("heading", name="Preview")).to_have_count(0)
    _choose(nurse, 0, "next.csv", as_csv({"Record number": "0078-import", "Photo": "b.jpg"}))
    nurse.sees("is not among the uploaded photos")

    [patient] = search_patients(clinic, b.NURSE, "0077-import")
    visit = get_patient(clinic, b.NURSE, patient.id).wounds[0].visits[0]
    nurse.open(f"/visit?visit={visit.id}", "Visit of 3 Jan 2026")
    for words in ("Imported figures", "3.50 cm²", "70%, 2.45 cm²"):
        nurse.sees(words)
    nurse.open(f"/wound?wound={visit.wound_id}", "Left heel")
    expect(nurse.page.locator(".wt-visits")).to_contain_text("3.50 cm²Imported")
