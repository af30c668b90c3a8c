"""What the pages say where a person could count a wound twice, or lose sight of one."""

from playwright.sync_api import expect

from tests.records.builders import NURSE, TODAY, add_patient, add_visit, add_wound, upload
from woundtrack.records import patients, wound_states
from woundtrack.records.inputs import PatientState, new_id
from woundtrack.records.regions import choose_regions


def test_a_filed_region_says_where_it_went(nurse, page, clinic):
    patient = add_patient(clinic)
    wound, other = add_wound(clinic, patient), add_wound(clinic, patient, site="shin")
    visit = upload(clinic, wound, 40, 30, 20)
    choose_regions(clinic, NURSE, visit.main_photo.id, [0, 2], 0, {1: other.id})
    nurse.open(f"/visit?visit={visit.id}", "New visit")
    nurse.sees("Region 2 is filed under Shin")
    nurse.sees("Lengths and widths are of the largest")
    expect(page.get_by_role("button", name="Region 2")).to_be_disabled()
    expect(page.get_by_role("combobox", name="File 2")).to_have_count(0)


def test_merging_and_reopening_name_what_is_left_behind(nurse, page, clinic):
    patient = add_patient(clinic)
    wound, other = add_wound(clinic, patient), add_wound(clinic, patient, site="shin")
    upload(clinic, other, 20)
    nurse.open(f"/wound?wound={wound.id}&action=merge", "Merge")
    nurse.click(page.locator(".stCheckbox", has_text="Shin").locator("label"))
    nurse.sees("Shin has a visit that awaits confirmation")

    parts = {new_id(): wound.details.model_copy(update={"site": site}) for site in "AB"}
    wound_states.split_wound(clinic, NURSE, wound.id, parts, TODAY)
    nurse.open(f"/wound?wound={wound.id}&action=reopen", "Reopen")
    nurse.sees("Its parts stay open")


def test_a_patient_who_has_died_is_offered_no_visit(nurse, page, clinic):
    wound = add_wound(clinic)
    patients.end_care(clinic, NURSE, wound.patient_id, PatientState.DIED, TODAY)
    nurse.open(f"/new-visit?wound={wound.id}", "New visit")
    nurse.sees("takes no new visits")
    expect(page.locator("input[type=file]")).to_have_count(0)
    nurse.press("Go to the patient")
    nurse.sees("Venous · Patient died on 31 Mar 2026")


def test_a_phone_shows_every_column_of_a_visit(nurse, page, clinic):
    wound = add_wound(clinic)
    add_visit(clinic, wound, TODAY, 20, length_cm=2, width_cm=2, depth_cm=0.3)
    page.set_viewport_size({"width": 390, "height": 800})
    nurse.open(f"/wound?wound={wound.id}", "Ankle")
    nurse.sees("Depth 0.3 cm")
    assert page.locator(".wt-visits").evaluate("sheet => sheet.scrollWidth <= sheet.clientWidth")
