from datetime import timedelta

import pytest
from playwright.sync_api import expect

from tests.browser import wait_until
from tests.dashboard.editor_driver import EditorDriver
from tests.records.builders import (
    NURSE,
    OTHER_NURSE,
    SCALE,
    TODAY,
    add_patient,
    add_visit,
    add_wound,
    areas,
    chart,
    jpeg,
    squares,
    upload,
)
from woundtrack.core.healing.findings import Findings, Pocket
from woundtrack.core.labels import Tissue
from woundtrack.records.inputs import Correction, PhotoRole, VisitDetails
from woundtrack.records.revisions import load_correction, save_revision
from woundtrack.records.visits import get_visit, save_visit

KEEP_SOCKETS = """
window.sockets = [];
window.WebSocket = class extends WebSocket {
  constructor(...parts) { super(...parts); sockets.push(this); }
};
"""


def stored(clinic, visit):
    return get_visit(clinic, NURSE, visit.id).visit


def test_a_half_filled_visit_outlasts_everything_and_refuses_the_impossible(nurse, page, clinic):
    wound = add_wound(clinic)
    page.add_init_script(KEEP_SOCKETS)
    nurse.open(f"/new-visit?wound={wound.id}", "New visit")
    nurse.press("Go on without a photo")
    nurse.choose("Pain, 0 to 10", "0")
    (visit,) = chart(clinic, wound).all_visits
    nurse.has_draft(f"visit/{visit.id}", "pain")
    page.go_back()
    nurse.sees("still awaits confirmation")
    nurse.press("Go on without a photo")

    nurse.choose("Signs of infection", "None seen")
    nurse.choose("Tunnels: how many", "1")
    nurse.fill({"Reach (cm)": "1.5", "From o’clock": "3", "Depth (cm)": "-1"})
    nurse.fill({"Ruler length (cm)": "2", "Ruler width (cm)": "3"})
    nurse.field("Notes").fill("Still typing")
    nurse.waits()
    nurse.has_draft(f"visit/{visit.id}", "notes", "width_cm")
    page.reload()
    expect(nurse.field("Notes")).to_have_value("Still typing")
    page.evaluate("sockets.at(-1).close()")
    # A bare expression would be evaluated anew at each look, which the pages' policy forbids.
    page.wait_for_function("() => sockets.slice(1).at(-1)?.readyState === WebSocket.OPEN")

    nurse.press("Confirm visit")
    nurse.sees("This cannot be less than 0")
    nurse.fill({"Depth (cm)": "0.4"})
    nurse.fill_day(clinic.today() + timedelta(2))
    nurse.press("Confirm visit")
    nurse.sees("This is in the future")
    nurse.fill_day(TODAY)
    nurse.press("Confirm visit")
    nurse.arrives_at("Ankle")
    tunnels = (Pocket(depth_cm=1.5, from_clock=3),)
    sizes = {"length_cm": 2, "width_cm": 3, "depth_cm": 0.4, "tunnels": tunnels}
    findings = Findings(**sizes, pain=0, infection_signs=(), notes="Still typing")
    assert [seen.details for seen in chart(clinic, wound).visits] == [
        VisitDetails(day=TODAY, findings=findings)
    ]


def test_the_second_to_save_is_told_and_keeps_their_findings(nurse, clinic):
    visit = add_visit(clinic, add_wound(clinic), TODAY, pain=2)
    nurse.open(f"/visit?visit={visit.id}&action=edit", "Edit findings")
    theirs = VisitDetails(day=TODAY, findings=Findings(pain=3, dressing="Foam"))
    save_visit(clinic, OTHER_NURSE, visit.id, theirs, visit.version)
    nurse.choose("Pain, 0 to 10", "7")
    nurse.press("Save changes")
    nurse.sees("Nurse B saved a change")
    assert stored(clinic, visit).details == theirs
    nurse.press("Save changes")
    nurse.sees("Pain, 0 to 10: 3 → 7")
    assert stored(clinic, visit).details.findings == Findings(pain=7, dressing="Foam")


def test_the_second_to_correct_is_told_and_keeps_their_strokes(nurse, page, clinic):
    wound = add_wound(clinic)
    visit = add_visit(clinic, wound, TODAY, 40)
    photo, editor = visit.main_photo, EditorDriver(page)
    nurse.open(f"/visit?visit={visit.id}", "Visit of")
    nurse.press("Correct outline")
    editor.press("Eschar")
    save_revision(clinic, OTHER_NURSE, photo.id, Correction(squares(20), SCALE), 1)
    editor.draw((20, 40), (40, 40))
    nurse.has_draft(f"outline/{photo.id}", "drawing")
    page.reload()
    editor.press("Save")
    nurse.sees("Nurse B saved a change")
    nurse.click(page.get_by_text("The wound wraps out of sight"))
    nurse.has_draft(f"outline/{photo.id}", "wraps_around")
    nurse.sees("Not saved. Draft kept.")
    editor.press("Brush", "Save")  # Save straight after Save can count as a double click.
    nurse.sees("at least 16.0 cm²")
    assert load_correction(clinic, NURSE, photo.id).labels.to_array()[40, 30] == Tissue.ESCHAR

    # An outline that arrives while the page is open is not confirmed unseen.
    save_revision(clinic, OTHER_NURSE, photo.id, Correction(squares(30), SCALE), 3)
    nurse.press("Confirm visit")
    nurse.sees("9.00 cm²")
    assert areas(clinic, wound) == [16]
    nurse.press("Confirm visit")
    wait_until(lambda: areas(clinic, wound) == [9])


def test_one_photo_of_two_wounds(nurse, page, clinic):
    patient = add_patient(clinic)
    wound, other = add_wound(clinic, patient), add_wound(clinic, patient, site="shin")
    visit = upload(clinic, wound, 40, 20)
    nurse.open(f"/visit?visit={visit.id}", "New visit")
    nurse.sees("Confirm all 2 as one wound")
    page.get_by_role("button", name="Region 1").tap()
    nurse.select("File 2 (4.00 cm²) under", "Shin")
    nurse.press("File")
    nurse.sees("also filed under Shin")
    nurse.fill_day(TODAY)
    nurse.press("Confirm visit")
    wait_until(lambda: areas(clinic, wound) == [16])
    (filed,) = chart(clinic, other).awaiting
    assert filed.main_photo.latest.result.tracing.area_cm2 == pytest.approx(4)


def test_photos_that_are_bad_filed_elsewhere_or_after_debridement(nurse, page, clinic):
    page.add_init_script(KEEP_SOCKETS)
    content, wound = jpeg(), add_wound(clinic)
    elsewhere = add_wound(clinic, add_patient(clinic, family_name="Elsewhere"))
    upload(clinic, elsewhere, 10, content=content)
    visit = upload(clinic, wound, 40)
    nurse.open(f"/visit?visit={visit.id}&action=add-photo", "Add or retake")
    nurse.choose("This photo is", "After debridement")
    nurse.has_draft(f"new-photo/{visit.id}", "role")
    nurse.upload(b"not a photo")
    nurse.sees("This file")
    page.evaluate("sockets.at(-1).close()")  # as when a tablet opens its camera
    file = {"name": "IMG_0001.jpg", "mimeType": "image/jpeg", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)  # with no wait for the connection
    nurse.sees("already filed under another patient: Elsewhere")
    roles = [photo.role for photo in stored(clinic, visit).photos]
    assert roles == [PhotoRole.BEFORE_DEBRIDEMENT, PhotoRole.AFTER_DEBRIDEMENT]

    nurse.from_menu("Photo", "Void this photo")
    nurse.fill({"Reason": "Another patient’s"})
    nurse.press("Void photo")
    nurse.sees("Voided photo")
    assert stored(clinic, visit).photo(PhotoRole.MEASURED)
    nurse.from_menu("Photo", "Mark as extra")
    wait_until(lambda: stored(clinic, visit).photo(PhotoRole.EXTRA))


def test_move_void_and_restore(nurse, page, clinic):
    right = add_wound(clinic, add_patient(clinic, family_name="Rightful"), site="shin")
    visit = add_visit(clinic, add_wound(clinic), TODAY, 20)
    nurse.open(f"/visit?visit={visit.id}", "Visit of")
    nurse.from_menu("More", "Move")
    nurse.fill({"Find another patient, by name or record number": "rightful"})
    nurse.select("To patient", "Rightful")
    nurse.select("To wound", "Shin")
    nurse.press("Move visit")
    nurse.sees("Moved here")
    expect(page.locator(".wt-patient")).to_contain_text("Rightful")

    nurse.from_menu("More", "Void")
    nurse.press("Void visit")
    nurse.sees("Say why")
    nurse.fill({"Reason": "A test"})
    nurse.press("Void visit")
    nurse.sees("Voided visit")
    assert areas(clinic, right) == []
    nurse.press("Restore visit")
    wait_until(lambda: areas(clinic, right) == [4])
