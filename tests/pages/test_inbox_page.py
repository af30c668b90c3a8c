import re
from datetime import date, datetime, time, timedelta

from playwright.sync_api import expect

from tests.records.builders import NURSE, add_patient, add_visit, add_wound, chart, jpeg
from woundtrack.core.healing.findings import WoundType
from woundtrack.core.wording import format_day
from woundtrack.records.access import Role
from woundtrack.records.inbox import list_waiting
from woundtrack.records.inputs import WoundState
from woundtrack.records.patients import get_patient
from woundtrack.records.wound_states import end_wound
from woundtrack.synthetic import SceneSpec, render


def photo(day, hour):
    return render(SceneSpec(size=(640, 480), taken_at=datetime.combine(day, time(hour)))).jpeg()


def drop(nurse, files):
    nurse.page.locator("input[type=file]").set_input_files(
        [{"name": name, "mimeType": "image/jpeg", "buffer": data} for name, data in files.items()]
    )
    nurse.sees(re.compile(r"^\d+ added"))


def tick(nurse, action, *names):
    for name in names:
        nurse.click(nurse.page.locator(".card", has_text=name))
    nurse.press(action)


def find(nurse, patient):
    nurse.field("Whose are they?").fill(patient.details.record_number)
    nurse.click(nurse.page.get_by_role("link", name=patient.details.name))


def test_photos_are_dropped_assigned_corrected_and_confirmed_in_turn(signed_in, clinic):
    nurse, today = signed_in(Role.NURSE, "Inbox nurse"), clinic.today()
    wound = add_wound(clinic, patient := add_patient(clinic, family_name="Backlog"))
    early, late = today - timedelta(9), today - timedelta(2)
    files = {"c.jpg": photo(late, 10), "b.jpg": photo(late, 9), "<b>.txt": b"words"}
    nurse.open("/inbox", "Inbox")
    drop(nurse, files | {"a.jpg": photo(early, 15), "copy.jpg": files["c.jpg"]})
    nurse.sees("3 added, 1 already here, 1 could not be read.")
    nurse.sees("<b>.txt: not a JPEG")
    expect(nurse.page.locator(".card")).to_have_count(3)
    nurse.open("/inbox", "Inbox")
    expect(nurse.page.locator(".card")).to_have_text(["15:00a.jpg", "09:00b.jpg", "10:00c.jpg"])

    nurse.click(nurse.page.get_by_text("All on this page"))
    nurse.press("Assign to a wound")
    find(nurse, patient)
    expect(nurse.choice(f"{format_day(late)} has 2 photos", "One visit")).to_be_checked()
    nurse.press("Assign 3 photos")
    nurse.sees("0 to assign · 2 to confirm")
    nurse.press("Start confirming")
    nurse.sees("1 more to confirm")
    expect(nurse.page.locator(".wt-patient")).to_contain_text("Backlog")
    nurse.press("Correct outline")
    nurse.press("Discard changes")
    nurse.press("Confirm visit, then next")
    nurse.sees("the last to confirm")
    nurse.press("Confirm visit")
    nurse.sees("The inbox is empty")
    visits = chart(clinic, wound).visits
    assert [(one.details.day, len(one.photos)) for one in visits] == [(early, 1), (late, 2)]
    drop(nurse, {"c.jpg": files["c.jpg"]})
    nurse.sees("c.jpg: already filed under Backlog")


def test_an_undated_photo_goes_to_a_new_wound_comes_back_and_is_discarded(nurse, clinic):
    patient, day = add_patient(clinic, family_name="Stray"), clinic.today() - timedelta(4)
    nurse.open("/inbox", "Inbox")
    drop(nurse, {"scan.jpg": jpeg()})
    tick(nurse, "Assign to a wound", "scan.jpg")
    nurse.fill_day(day)
    nurse.press("Save dates")
    find(nurse, patient)
    nurse.press("New wound")
    nurse.choose("Wound type", "Venous")
    nurse.fill({"Site": "Shin"})
    nurse.press("Save wound")
    nurse.press("Assign 1 photo")
    nurse.press("Start confirming")
    nurse.press("Undo assignment")
    nurse.sees("1 to assign · 0 to confirm")
    ((visit,),) = (one.all_visits for one in get_patient(clinic, NURSE, patient.id).wounds)
    assert (visit.details.day, visit.void_reason) == (day, "Sent back to the inbox.")
    tick(nurse, "Discard", "scan.jpg")
    nurse.press("Discard 1 photo")
    nurse.sees("The inbox is empty")
    assert not list_waiting(clinic, NURSE)


def test_a_photo_from_before_the_first_visit_has_its_date_checked(nurse, clinic):
    wound = add_wound(clinic, patient := add_patient(clinic, family_name="Clock"))
    add_visit(clinic, wound, start := clinic.today() - timedelta(30), 20)
    nurse.open("/inbox", "Inbox")
    drop(nurse, {"reset.jpg": photo(date(2019, 1, 1), 0)})
    tick(nurse, "Assign to a wound", "reset.jpg")
    find(nurse, patient)
    nurse.sees(f"is dated 1 Jan 2019, before this wound’s first visit on {format_day(start)}")
    nurse.press("Assign 1 photo")
    nurse.sees("Check the date, and tick this")
    assert len(chart(clinic, wound).all_visits) == 1
    nurse.click(nurse.page.get_by_text("The earlier date is right").first)
    nurse.press("Assign 1 photo")
    nurse.press("Start confirming")
    nurse.press("Confirm visit")
    nurse.sees("The inbox is empty")
    assert [one.details.day for one in chart(clinic, wound).visits] == [date(2019, 1, 1), start]


def test_a_researcher_sees_outcomes_that_name_nobody(signed_in, clinic):
    kind, start = WoundType.TRAUMATIC, clinic.today() - timedelta(900)
    for state in (WoundState.HEALED, WoundState.AMPUTATED):
        wound = add_wound(clinic, add_patient(clinic, family_name="Counted"), wound_type=kind)
        add_visit(clinic, wound, start, 20)
        end_wound(clinic, NURSE, wound.id, state, start + timedelta(30))
    researcher = signed_in(Role.RESEARCHER)
    researcher.open(f"/outcomes?type=Traumatic&period={start.year}", "Outcomes")
    researcher.sees("50% (1 of 2)")
    main = researcher.page.locator(".stMain")
    expect(main.locator('td[data-name="Amputated"]')).to_have_text("1")
    expect(main.locator(".js-plotly-plot")).to_have_count(2)
    expect(main).not_to_contain_text("Counted")
    expect(main.locator('a[href^="/"]')).to_have_count(0)
    researcher.select("Period", str(start.year - 1))
    researcher.sees("No wound matches")
