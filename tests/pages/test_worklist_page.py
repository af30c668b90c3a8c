from datetime import timedelta

from playwright.sync_api import expect

from tests.records.builders import ADMINISTRATOR, add_patient, add_visit, add_wound
from woundtrack.records.settings import update_settings


def test_order_reasons_filters_and_pages(nurse, page, clinic):
    today, rows = clinic.today(), page.locator(".wt-row")

    def wound_of(name, **details):
        return add_wound(clinic, add_patient(clinic, family_name=name, ward="Listed"), **details)

    for number in range(19):
        wound_of(f"Calm {number}")
    growing, infected = wound_of("Grówing", wound_type="arterial"), wound_of("Infected")
    add_visit(clinic, growing, today - timedelta(7), 20)
    add_visit(clinic, growing, today - timedelta(1), 30)
    add_visit(clinic, infected, today, infection_signs=("pus",))

    nurse.open("/?ward=Listed", "Worklist")
    nurse.sees("21 open wounds")
    expect(rows.nth(0)).to_contain_text("New signs of infection")
    expect(rows.nth(0)).to_contain_text("Seen today")
    expect(rows.nth(1)).to_contain_text("Traced area grew 125%")
    expect(rows.nth(1).get_by_role("img")).to_have_count(2)
    nurse.click(page.get_by_role("button", name="Page 2"))
    expect(rows).to_have_count(1)
    page.reload()
    nurse.waits()
    expect(rows).to_have_count(1)

    page.get_by_role("searchbox").fill("GROWING")
    expect(rows).to_contain_text(["Grówing"])
    nurse.waits()
    assert "growing" not in page.url.lower()
    page.get_by_role("searchbox").fill("")
    expect(rows).to_have_count(20)
    nurse.select("Wound type", "Arterial")
    expect(rows).to_have_count(1)
    nurse.click(rows.get_by_role("link", name="New visit"))
    nurse.arrives_at("New visit")
    page.go_back()
    nurse.sees("1 open wound")
    nurse.select("Seen today", "Not seen today")
    nurse.click(rows.get_by_role("link", name="Grówing"))
    nurse.arrives_at("Wounds")
    nurse.click(page.get_by_role("link", name="Worklist"))
    nurse.sees("1 open wound")
    expect(rows).to_contain_text(["Grówing"])


def test_settings(nurse, clinic):
    before = clinic.settings
    nurse.open("/administration?section=clinic", "Administration")
    nurse.choose("Colours of granulation, slough and eschar", "Red, green, blue")
    nurse.fill({"Venous ulcer (%)": "140"})
    nurse.press("Save settings")
    nurse.sees("This cannot be more than 100")
    nurse.fill({"Venous ulcer (%)": "45"})
    nurse.press("Save settings")
    nurse.sees("Settings saved")
    after = clinic.settings
    update_settings(clinic, ADMINISTRATOR, before)
    assert (after.palette, after.rules.venous_target_pct) == ("study", 45)
    assert after.time_zone == before.time_zone
