"""One person's two tabs, which share a name and its drafts."""

import pytest
from playwright.sync_api import expect

from tests.records.builders import SCALE, TODAY, add_visit, add_wound, areas, chart, squares, upload
from woundtrack.core.healing.findings import Findings
from woundtrack.records.access import system_actor
from woundtrack.records.drafts import save_draft
from woundtrack.records.inputs import Correction
from woundtrack.records.revisions import save_revision

PAIN = "Pain, 0 to 10"


@pytest.fixture
def other(signed_in):
    """In a window of its own, since a tab behind another draws slowly."""
    return signed_in(system_actor().role, system_actor().name)


def findings(clinic, wound):
    return chart(clinic, wound).visits[0].details.findings


def test_the_second_to_confirm_is_told_and_restored_work_is_announced(nurse, other, clinic):
    wound = add_wound(clinic)
    visit = upload(clinic, wound, 40)
    for tab in (nurse, other):
        tab.open(f"/visit?visit={visit.id}", "New visit")
    nurse.press("Today")
    nurse.choose("Worst tissue present", "Slough")
    nurse.fill({"Notes": "From A"})
    other.press("Today")
    other.choose(PAIN, "9")
    other.fill({"Notes": "From B"})
    nurse.press("Confirm visit")
    nurse.arrives_at("Ankle")
    other.press("Confirm visit")
    other.sees("confirmed this visit while you had it open")
    other.sees("You both changed “Notes”")
    expect(other.field("Notes")).to_have_value("From B")
    assert findings(clinic, wound) == Findings(worst_tissue="slough", notes="From A")

    nurse.page.go_back()
    nurse.sees("changes to these findings that are not saved")
    nurse.press("Edit findings")
    expect(nurse.field("Notes")).to_have_value("From B")
    nurse.press("Discard them")
    expect(nurse.field("Notes")).to_have_value("From A")

    other.press("Confirm visit")
    other.arrives_at("Ankle")
    assert findings(clinic, wound) == Findings(worst_tissue="slough", pain=9, notes="From B")


def test_only_ones_own_changes_go_on_top(nurse, other, clinic):
    wound = add_wound(clinic)
    visit = add_visit(clinic, wound, TODAY, pain=9)
    spent = {"based_on": visit.version, "new_id": "x", "changes": {"pain": 9}}
    for tab in (nurse, other):
        save_draft(clinic, system_actor(), f"visit/{visit.id}", spent)  # Saved since by another.
        tab.open(f"/visit?visit={visit.id}&action=edit", "Edit findings")
    nurse.choose(PAIN, "2")
    nurse.press("Save changes")
    nurse.arrives_at("Visit of")
    other.field("Dressing").fill("Foam")
    other.press("Save changes")
    other.sees("saved a change")
    expect(other.page.get_by_text("You both changed")).to_have_count(0)
    other.press("Save changes")
    other.arrives_at("Visit of")
    assert findings(clinic, wound) == Findings(pain=2, dressing="Foam")


def test_an_outline_from_another_tab_is_not_confirmed_unseen(nurse, clinic):
    wound = add_wound(clinic)
    visit = upload(clinic, wound, 40)
    nurse.open(f"/visit?visit={visit.id}", "New visit")
    nurse.press("Today")
    nurse.has_draft(f"visit/{visit.id}", "day")
    save_revision(clinic, system_actor(), visit.main_photo.id, Correction(squares(30), SCALE), 0)
    nurse.press("Confirm visit")
    nurse.sees("saved a change while you were working")
    nurse.sees("9.00 cm²")
    assert areas(clinic, wound) == []
    nurse.press("Confirm visit")
    nurse.arrives_at("Ankle")
    assert areas(clinic, wound) == [9]
