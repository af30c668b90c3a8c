"""What is entered in a form is what gets stored."""

from datetime import date

from playwright.sync_api import expect

from tests.browser import wait_until
from tests.dashboard.editor_driver import EditorDriver
from tests.records.builders import NURSE, TODAY, add_visit, add_wound, ago, chart, jpeg, upload
from woundtrack.core.healing.findings import Findings, WoundType
from woundtrack.core.healing.push import push_score
from woundtrack.records.inputs import VisitDetails
from woundtrack.records.patients import search_patients

PAIN = "Pain, 0 to 10"


def confirmed(nurse, clinic, wound):
    nurse.press("Confirm visit")
    nurse.arrives_at("Ankle")
    return chart(clinic, wound).visits[-1]


def test_findings_outlast_leaving_the_form(nurse, page, clinic):
    wound = add_wound(clinic)
    visit = upload(clinic, wound, 40)
    nurse.open(f"/visit?visit={visit.id}", "New visit")
    nurse.fill_day(TODAY)
    nurse.choose("Signs of infection", "Pus")
    nurse.choose(PAIN, "7")
    nurse.fill({"Depth (cm)": "0.5", "Notes": "Kept"})
    nurse.press("Add photo")
    nurse.arrives_at("Add or retake")
    nurse.press("Cancel")
    nurse.arrives_at("New visit")
    expect(nurse.field("Notes")).to_have_value("Kept")
    nurse.from_menu("More", "Move")
    nurse.arrives_at("Move")
    page.go_back()
    nurse.arrives_at("New visit")
    findings = Findings(infection_signs=("pus",), pain=7, depth_cm=0.5, notes="Kept")
    assert confirmed(nurse, clinic, wound).details == VisitDetails(day=TODAY, findings=findings)


def test_a_photo_after_debridement_erases_nothing(nurse, clinic):
    wound = add_wound(clinic)
    visit = add_visit(clinic, wound, TODAY, 40, pain=0, odour="faint", depth_cm=1, notes="Kept")
    nurse.open(f"/visit?visit={visit.id}&action=edit", "Edit findings")
    nurse.press("Cancel")
    nurse.press("Add photo")
    nurse.choose("This photo is", "After debridement")
    nurse.has_draft(f"new-photo/{visit.id}", "role")
    nurse.upload(jpeg())
    nurse.choose("Odour", "Faint")  # A saved choice can still be cleared.
    findings = confirmed(nurse, clinic, wound).details.findings
    assert findings == Findings(pain=0, depth_cm=1, notes="Kept")


def test_a_ruler_visit_takes_commas_and_refuses_what_is_no_number_or_day(nurse, page, clinic):
    wound = add_wound(clinic)
    add_visit(clinic, wound, ago(1), pain=1)
    nurse.open(f"/new-visit?wound={wound.id}", "New visit")
    nurse.press("Go on without a photo")
    expect(page.get_by_role("heading", level=2).first).to_have_text("By ruler and probe")
    nurse.field("Depth (cm)").tap()
    expect(nurse.field("Depth (cm)")).to_have_attribute("inputmode", "decimal")
    page.keyboard.type("0,5")
    nurse.fill({"Ruler length (cm)": "2.5", "Ruler width (cm)": "1e1"})
    nurse.fill({"Date of the visit": "2025-11-31"})
    nurse.press("Confirm visit")
    nurse.sees("Type a number")
    nurse.sees("There is no such date")
    nurse.fill({"Ruler width (cm)": "1,25"})
    nurse.fill_day(ago(1))
    nurse.sees("already has a visit on 30 Mar 2026")
    nurse.fill_day(TODAY)
    findings = Findings(length_cm=2.5, width_cm=1.25, depth_cm=0.5)
    assert confirmed(nurse, clinic, wound).details == VisitDetails(day=TODAY, findings=findings)


def test_an_impossible_birth_date_and_the_first_tap_after_a_date(nurse, page, clinic):
    nurse.open("/new-patient", "Add a patient")
    nurse.fill({"Family name": "Leapling", "Record number": "L-1", "Date of birth": "1950-02-31"})
    nurse.button("Save patient").tap()
    nurse.sees("There is no such date")
    nurse.field("Date of birth").fill("1952-02-29")
    nurse.sees("Friday 29 Feb 1952")
    nurse.button("Save patient").tap()
    nurse.arrives_at("Add a wound")
    (patient,) = search_patients(clinic, NURSE, "leapling")
    assert patient.details.born_on == date(1952, 2, 29)


def test_an_unsaved_correction_comes_before_confirming_and_the_head_takes_one_tap(
    nurse, page, clinic
):
    wound = add_wound(clinic, wound_type=WoundType.PRESSURE)
    visit, editor = upload(clinic, wound, 40), EditorDriver(page)
    nurse.open(f"/visit?visit={visit.id}", "New visit")
    nurse.press("Correct outline")
    editor.press("Eschar")
    editor.draw((20, 40), (40, 40))
    nurse.has_draft(f"outline/{visit.main_photo.id}", "drawing")
    page.go_back()
    expect(nurse.button("Finish the correction")).to_be_visible()
    expect(nurse.button("Confirm visit")).to_have_count(0)
    nurse.press("Finish the correction")
    editor.press("Save")

    nurse.press("The head is at the top of the photo")
    wait_until(lambda: chart(clinic, wound).all_visits[0].main_photo.latest.number == 2)
    expect(nurse.button("The head is at the top")).to_have_count(0)
    nurse.fill_day(TODAY)
    seen = confirmed(nurse, clinic, wound)
    assert seen.main_photo.confirmed.result.head_degrees == 0
    assert push_score(seen.observation).size == 9
