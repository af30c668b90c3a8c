import re
from datetime import timedelta

from playwright.sync_api import expect

from tests.browser import touch_stroke
from tests.records.builders import (
    NURSE,
    TODAY,
    add_patient,
    add_visit,
    add_wound,
    ago,
    chart,
    upload,
)
from woundtrack.core.wording import format_day
from woundtrack.dashboard.wound.visits import STRIP_PHOTOS
from woundtrack.records.history import void
from woundtrack.records.patients import get_patient

MARKUP = "<b>x</b> **y** [z](/z)"


def choose_action(nurse, title):
    nurse.from_menu("More", title)
    nurse.arrives_at(title)


def pointer_at(mark):
    """Plotly takes the pointer on a layer above its marks."""
    mark.scroll_into_view_if_needed()
    box = mark.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_figures_charts_and_the_way_to_each_visit(clinic, site, page, nurse):
    wound = add_wound(clinic, site=MARKUP, notes=MARKUP)
    first, second = add_visit(clinic, wound, ago(28), 40), add_visit(clinic, wound, TODAY, 20)
    void(clinic, NURSE, "visit", add_visit(clinic, wound, ago(3), 90).id, MARKUP)
    upload(clinic, wound, 10)
    page.goto(f"{site}/wound?wound={wound.id}")

    expect(page.get_by_role("heading", level=1)).to_contain_text(MARKUP)
    expect(page.locator(".wt-headlines b")).to_have_text(
        ["4.00 cm²", "75% smaller", "Met", re.compile(r"1\.0\d cm inward")]
    )
    expect(page.locator(".wt-visits tbody tr")).to_contain_text(
        ["Draft", "75% smaller", MARKUP, "Baseline"]
    )
    expect(page.locator(".wt-strip img")).to_have_count(2)
    nurse.sees("awaits confirmation")
    nurse.click(page.get_by_role("radio", name="cm²"))
    expect(page.locator(".ytitle")).to_have_text(["cm²", "cm²"])

    page.mouse.click(*pointer_at(page.locator(".scatterlayer .point").nth(1)))
    expect(page).to_have_url(f"{site}/visit?visit={second.id}")
    nurse.arrives_at("Visit of")
    page.go_back()
    expect(page.locator(".wt-visits")).to_be_visible()
    nurse.waits()
    bars = page.locator(".barlayer .trace").first.locator(".point")
    for _ in range(2):  # A finger that scrolls over a bar opens nothing.
        x, y = pointer_at(bars.last)
        touch_stroke(page, [(x, y), (x - 30, y), (x - 60, y), (x, y)])
    page.touchscreen.tap(*pointer_at(bars.first))
    expect(page).to_have_url(f"{site}/visit?visit={first.id}")


def test_a_long_history_on_a_phone_and_a_new_baseline_after_debridement(clinic, site, page, nurse):
    wound = add_wound(clinic)
    for days in range(STRIP_PHOTOS, -1, -1):
        add_visit(clinic, wound, ago(days), 30 if days else 40, debrided=days == 0)
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{site}/wound?wound={wound.id}")

    expect(page.locator(".wt-strip img")).to_have_count(STRIP_PHOTOS)
    nurse.click(page.get_by_text(f"Show all {STRIP_PHOTOS + 1}"))
    expect(page.locator(".wt-strip img")).to_have_count(STRIP_PHOTOS + 1)
    assert page.locator(".stMain").evaluate("main => main.scrollWidth <= main.clientWidth")

    nurse.press("Start a new baseline")
    nurse.press("Save baseline")
    nurse.sees("Since the first baseline")
    assert [one.point.day for one in chart(clinic, wound).progress.traced.baselines] == [
        ago(STRIP_PHOTOS),
        TODAY,
    ]
    choose_action(nurse, "Change the baseline")
    nurse.click(page.get_by_text("Remove the baseline of"))
    nurse.press("Save baseline")
    expect(page.get_by_role("button", name="Start a new baseline")).to_be_visible()


def test_stage_heal_reopen_end_void_and_restore(clinic, site, page, nurse):
    wound, today = add_wound(clinic, wound_type="pressure"), format_day(clinic.today())
    page.goto(f"{site}/wound?wound={wound.id}")
    nurse.sees("No confirmed visit yet")

    choose_action(nurse, "Record a stage")
    nurse.press("Save stage")
    nurse.sees("This is required")
    nurse.click(page.get_by_role("radio", name="Stage 3"))
    nurse.press("Save stage")
    nurse.sees(f"Pressure · Stage 3 on {today}")

    choose_action(nurse, "Mark as healed")
    page.get_by_role("button", name="Mark as healed").dblclick()
    nurse.sees(f"Healed on {today}")
    nurse.press("Reopen")
    nurse.press("Reopen the wound")
    nurse.sees(f"Next review {format_day(clinic.today() + timedelta(7))}")

    choose_action(nurse, "End for another reason")
    nurse.click(page.get_by_role("radio", name="Transferred"))
    nurse.press("End the wound")
    nurse.sees(f"Transferred on {today}")

    choose_action(nurse, "Void this wound")
    nurse.press("Void wound")
    nurse.sees("Say why this is voided")
    page.get_by_label("Reason").fill("Entered twice")
    nurse.waits()
    expect(page.get_by_text("Say why this is voided")).to_have_count(0)
    page.reload()
    expect(page.get_by_label("Reason")).to_have_value("Entered twice")
    nurse.press("Void wound")
    nurse.sees("Voided wound")
    nurse.press("Restore wound")
    expect(page.get_by_text("Voided wound")).to_have_count(0)
    nurse.click(page.get_by_text("History of this wound"))
    expect(page.locator(".wt-history tbody tr")).to_have_count(7)
    assert chart(clinic, wound).wound.void_reason is None


def test_edit_merge_and_split(clinic, site, page, nurse):
    patient = add_patient(clinic)
    wound, _ = add_wound(clinic, patient), add_wound(clinic, patient, site="Shin")
    nurse.open(f"/wound?wound={wound.id}&action=edit", "Edit")
    nurse.fill({"Site": "Calf"})
    nurse.press("Save wound")
    nurse.arrives_at("Calf")

    choose_action(nurse, "Merge with another wound")
    nurse.click(page.get_by_text("Shin"))
    nurse.press("Merge the wounds")
    nurse.sees(re.compile("Took in.* Shin"))

    choose_action(nurse, "Split into parts")
    page.get_by_role("button", name="Split the wound").dblclick()
    expect(page.get_by_role("link", name="Split into")).to_have_count(2)
    nurse.waits()
    wounds = [one.wound for one in get_patient(clinic, NURSE, patient.id).wounds]
    assert {one.details.name: one.state for one in wounds} == {
        "Calf A": "open",
        "Calf B": "open",
        "Calf": "split",
        "Shin": "merged",
    }
    assert len(wounds) == 4
    page.goto(f"{site}/wound?wound={wound.id}&action=split")
    nurse.sees("no longer applies")
