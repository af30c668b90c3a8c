from datetime import date

from playwright.sync_api import expect

from tests.records.builders import NURSE, TODAY, add_patient, add_visit, add_wound, chart
from woundtrack.records.inputs import BodyPosition, WoundState
from woundtrack.records.patients import get_patient, search_patients

HOSTILE = "**b** ![i](/i.png) www.a.example :smile: :red[r] <img src=/i.png>"


def test_a_likely_duplicate_and_a_taken_record_number(nurse, page, clinic):
    add_patient(clinic, given_name="Zoë", family_name="Twice", record_number="TW-1")
    nurse.open("/new-patient", "Add a patient")
    nurse.fill({"Given name": "Zoe", "Family name": "Twice", "Record number": "tw-1"})
    nurse.fill_day(date(1950, 2, 3))
    page.reload()
    nurse.press("Save patient")
    nurse.sees("Open Zoë Twice")
    nurse.click(page.get_by_text("This is a different person", exact=True))
    nurse.press("Save patient")
    nurse.sees("Another patient already has this record number")
    nurse.fill({"Record number": "TW-2"})
    nurse.press("Save patient")
    nurse.arrives_at("Add a wound")
    page.go_back()
    nurse.arrives_at("Add a patient")
    expect(nurse.field("Family name")).to_have_value("")
    assert len(search_patients(clinic, NURSE, "twice")) == 2


def test_what_is_typed_for_one_patient_stays_with_them(nurse, page, clinic):
    one, other = (add_patient(clinic, family_name=f"Apart {name}") for name in ("One", "Other"))

    def edit(patient):
        nurse.click(page.get_by_role("link", name="Worklist"))
        page.get_by_role("searchbox").fill("apart")
        nurse.click(page.get_by_role("link", name=patient.details.name))
        nurse.from_menu("Patient", "Edit details")
        expect(nurse.field("Family name")).to_have_value(patient.details.family_name)

    nurse.open("/", "Worklist")
    edit(one)
    nurse.fill({"Notes": "Only for one"})
    nurse.has_draft(f"patient/{one.id}", "notes")
    edit(other)
    expect(nurse.field("Notes")).to_have_value("")
    edit(one)
    nurse.press("Save patient")
    nurse.arrives_at("Wounds")
    notes = [get_patient(clinic, NURSE, each.id).patient.details.notes for each in (one, other)]
    assert notes == ["Only for one", ""]


def test_the_body_map_discharge_and_return(nurse, page, clinic):
    patient = add_patient(clinic)
    wound = add_wound(clinic, patient, position=BodyPosition(view="front", x=0.4, y=0.9))
    nurse.open(f"/patient?patient={patient.id}", "Wounds")
    nurse.tap_body("soles", 0.3, 0.35)
    expect(nurse.field("Site")).to_have_value("Forefoot")
    nurse.choose("Wound type", "Diabetic foot")
    nurse.press("Save wound")
    nurse.sees("2. Right forefoot")

    nurse.from_menu("Patient", "Discharge or death")
    nurse.choose("Reason", "Discharged")
    nurse.press("End care")
    nurse.sees("Resume care to add a wound")
    states = [one.wound.state for one in get_patient(clinic, NURSE, patient.id).wounds]
    assert states == [WoundState.DISCHARGED] * 2
    nurse.press("Resume care and reopen wounds")
    nurse.sees("Review due")
    assert chart(clinic, wound).wound.state is WoundState.OPEN
    nurse.click(page.get_by_label("Body map").get_by_role("link", name="Ankle"))
    nurse.arrives_at("Ankle")


def test_peoples_words_stay_words(nurse, page, clinic):
    patient = add_patient(clinic, family_name=HOSTILE, ward=HOSTILE, notes=HOSTILE)
    wound = add_wound(clinic, patient, site=HOSTILE)
    visit = add_visit(clinic, wound, TODAY, 20, notes=HOSTILE)

    def shown_as_written(times):
        assert page.locator(".stMain").inner_text().replace("\u2060", "").count(HOSTILE) >= times
        assert not page.locator('img[src$="i.png"], a[href*="a.example"]').count()

    nurse.open("/", "Worklist")
    nurse.fill({"Search": "smile"})
    expect(page.locator(".wt-row")).to_have_count(1)
    shown_as_written(3)
    nurse.click(page.locator("a.wt-name"))
    shown_as_written(4)
    nurse.press("New visit")
    nurse.arrives_at("New visit")
    shown_as_written(3)
    nurse.open(f"/visit?visit={visit.id}", "Visit of")
    shown_as_written(4)
    nurse.from_menu("More", "Void")
    nurse.fill({"Reason": HOSTILE})
    nurse.press("Void visit")
    nurse.sees("Voided visit")
    shown_as_written(6)


def test_an_unknown_id_is_a_calm_dead_end(nurse, page, site):
    page.goto(f"{site}/patient?patient=nobody")
    nurse.sees("There is no such patient")
    nurse.click(page.get_by_role("link", name="Back to the worklist"))
    nurse.arrives_at("Worklist")
