import shutil

import pytest
from playwright.sync_api import expect

from tests.records.builders import ADMINISTRATOR, NURSE, add_patient, add_wound, jpeg
from tests.records.test_erasure import traces_of
from tests.records.test_model_sets import add_model_set
from woundtrack.records import accounts, patients
from woundtrack.records.access import Role
from woundtrack.records.audit import LINES_A_PAGE
from woundtrack.records.model_sets import active_name, switch_model_set

PASSWORD = "lilac tractor humming"


def open_section(nurse, title):
    nurse.open("/administration", "Administration")
    nurse.click(nurse.page.get_by_role("link", name=title))
    expect(nurse.page.locator(".wt-open")).to_have_text(title)


def choose_patient(nurse, patient):
    nurse.page.get_by_role("searchbox", name="Patient").fill(patient.details.record_number)
    nurse.click(nurse.page.get_by_label("Patients").get_by_role("link", name=patient.details.name))
    expect(nurse.page.locator(".wt-patient")).to_contain_text(patient.details.name)


def test_a_patients_log_is_grouped_paged_and_outlasts_a_refresh(nurse, clinic):
    patient = add_patient(clinic, family_name="<b>Logged</b> *here*")
    for _ in range(LINES_A_PAGE):
        patients.get_patient(clinic, NURSE, patient.id)
    open_section(nurse, "Audit log")
    choose_patient(nurse, patient)
    nurse.page.reload()
    nurse.sees(f"View patient ×{LINES_A_PAGE}")
    nurse.select("User", NURSE.name)
    rows = nurse.page.locator(".wt-log tbody tr")
    expect(rows).to_have_count(2)
    nurse.click(nurse.page.get_by_text("Every entry"))
    expect(rows).to_have_count(LINES_A_PAGE)
    nurse.press("Older")
    expect(rows).to_contain_text(["Add patient"])
    expect(nurse.button("Older")).to_be_disabled()
    nurse.press("Newer")
    expect(rows).to_have_count(LINES_A_PAGE)


def test_an_account_is_added_and_changed_and_its_password_is_kept_nowhere(nurse, clinic):
    open_section(nurse, "Accounts")
    nurse.fill({"Name": "Nurse Added", "Password": PASSWORD, "Password again": PASSWORD[1:]})
    nurse.press("Add account")
    nurse.sees("The two passwords differ")
    assert traces_of(clinic, PASSWORD) == []
    nurse.fill({"Password again": PASSWORD})
    nurse.press("Add account")
    nurse.sees("Account added")
    expect(nurse.field("Password")).to_have_value("")

    nurse.select("Account", "Nurse Added")
    nurse.click(nurse.page.get_by_label("Their role").get_by_text("Researcher"))
    nurse.press("Change role")
    nurse.sees("Role changed")
    nurse.fill({"New password": PASSWORD.upper(), "New password again": PASSWORD.upper()})
    nurse.press("Set password")
    nurse.sees("Password set")
    nurse.press("Disable account")
    nurse.sees("Enable account")
    added = {one.name: one for one in accounts.list_accounts(clinic, ADMINISTRATOR)}["Nurse Added"]
    assert (added.role, added.enabled) == (Role.RESEARCHER, False)
    assert traces_of(clinic, PASSWORD) == []


@pytest.fixture
def own_set(clinic):
    folder = add_model_set(clinic, "ours")
    yield folder
    switch_model_set(clinic, ADMINISTRATOR, "shipped")
    shutil.rmtree(folder, ignore_errors=True)


def test_photos_go_to_the_chosen_model_set_and_to_no_other(nurse, clinic, own_set):
    open_section(nurse, "Model set")
    nurse.select("Model set", "ours")
    nurse.press("Try it and switch")
    nurse.sees("tuned-")
    assert active_name(clinic) == "ours"
    shutil.rmtree(own_set)
    nurse.page.reload()
    nurse.sees("“ours” is not on this server")
    nurse.open("/analyse", "Analyse a photo")
    nurse.upload(jpeg())
    nurse.sees("“ours” is not on this server")


def test_erasing_takes_the_record_number_and_leaves_a_trace(nurse, clinic):
    patient = add_patient(clinic, family_name="Vanishwood", record_number="GONE-4471")
    add_wound(clinic, patient)
    open_section(nurse, "Erase a patient")
    choose_patient(nurse, patient)
    nurse.press("Erase for good")
    nurse.sees("This is not this patient's record number")
    nurse.fill({"Type the record number to confirm": "GONE-4471"})
    nurse.press("Erase for good")
    expect(nurse.page.locator(".wt-log tbody tr").first).to_contain_text("Erase patient")
    nurse.sees("This patient was erased")
    expect(nurse.page.get_by_text("Vanishwood")).to_have_count(0)
    assert traces_of(clinic, "Vanishwood", "GONE-4471") == []
