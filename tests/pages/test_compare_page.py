import re

import pytest
from playwright.sync_api import expect

from tests.browser import mouse_stroke, touch_stroke
from tests.records.builders import (
    NURSE,
    TODAY,
    add_visit,
    add_wound,
    ago,
    assessment,
    confirm,
    jpeg,
    upload,
)
from woundtrack.records.inputs import PhotoRole, new_id
from woundtrack.records.photos import add_photo


def test_three_views_at_one_scale_that_need_no_server(clinic, site, page, nurse):
    wound = add_wound(clinic)
    add_visit(clinic, wound, ago(14), 80)
    middle, last = add_visit(clinic, wound, ago(7), 60), add_visit(clinic, wound, TODAY, 40)
    page.goto(f"{site}/compare?wound={wound.id}")
    sentence = page.locator(".st-key-sentence")
    expect(sentence).to_contain_text("After 14 days the traced area is 75% smaller")
    expect(page.locator(".wt-changes tbody tr").first.locator("td")).to_have_text(
        ["64.0 cm²", "16.0 cm²", "75% smaller"]
    )

    nurse.click(page.get_by_role("radio", name="Outlines"))
    page.reload()
    expect(page.get_by_role("radio", name="Outlines")).to_be_checked()
    nurse.waits()
    edges = page.locator(".edge:not(.halo)")
    widths = edges.evaluate_all("edges => edges.map((edge) => edge.getBBox().width)")
    assert widths[0] / widths[1] == pytest.approx(2, 0.03)

    nurse.select("From", "24 Mar 2026")
    for part in (f"a={middle.id}&b={last.id}", "view=outlines"):
        expect(page).to_have_url(re.compile(part))
    expect(page.locator("figcaption")).to_have_text(["24 Mar 2026", "31 Mar 2026"])
    expect(page.get_by_role("radio", name="Outlines")).to_be_checked()
    page.go_back()
    expect(page.locator("figcaption")).to_have_text(["17 Mar 2026", "31 Mar 2026"])
    expect(page.get_by_role("combobox", name="From")).to_have_value("17 Mar 2026")

    nurse.waits()
    page.context.set_offline(True)
    page.get_by_role("radio", name="Swipe").click()
    handle = page.get_by_role("slider")
    box = handle.bounding_box()
    left, centre, right = (
        (box["x"] + share * box["width"], box["y"] + 50) for share in (0.2, 0.5, 0.8)
    )
    mouse_stroke(page, [centre, left])
    expect(handle).to_have_attribute("aria-valuenow", "20")
    touch_stroke(page, [left, centre, right])
    expect(handle).to_have_attribute("aria-valuenow", "80")
    handle.press("ArrowLeft")
    expect(handle).to_have_attribute("aria-valuenow", "75")


def test_it_says_what_cannot_be_compared(clinic, site, page, nurse):
    wound = add_wound(clinic)
    debrided = upload(clinic, wound, 20, role=PhotoRole.BEFORE_DEBRIDEMENT)
    after = upload(clinic, wound, 30, visit_id=debrided.id, role=PhotoRole.AFTER_DEBRIDEMENT)
    page.goto(f"{site}/compare?wound={wound.id}")
    nurse.sees("Comparing takes two confirmed visits")

    confirm(clinic, after, ago(7))
    ids = new_id(), new_id(), wound.id
    confirm(clinic, add_photo(clinic, NURSE, *ids, jpeg(), assessment(20, scale=None)))
    add_visit(clinic, wound, TODAY, length_cm=2, width_cm=2)
    foreign = add_visit(clinic, add_wound(clinic), TODAY, 10)
    page.goto(f"{site}/compare?wound={wound.id}&b={foreign.id}")
    nurse.sees("not among this wound's confirmed visits")
    nurse.sees("31 Mar 2026, visit 2 has no measured photo")

    nurse.select("To", re.compile("31 Mar 2026$"))
    nurse.sees("31 Mar 2026 has no scale")
    expect(page.locator(".ruler")).to_have_text(["1 cm", "Not to scale"])
    expect(page.get_by_role("radio", name="Swipe")).to_be_disabled()
    nurse.sees("Size cannot be compared")

    nurse.select("To", "24 Mar 2026")
    expect(page.locator("figcaption")).to_contain_text(["before debridement", "after debridement"])
    expect(page.locator(".st-key-sentence")).to_contain_text("125% larger")
