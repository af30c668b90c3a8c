"""From a new patient to the comparison, whatever outline the model proposes."""

from datetime import date, datetime, time, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser import mouse_stroke, touch_stroke
from tests.dashboard.editor_driver import EditorDriver
from tests.records.builders import NURSE
from woundtrack.core.healing.comparison import compare_visits
from woundtrack.core.labels import Tissue
from woundtrack.core.wording import format_area
from woundtrack.records.patients import get_patient, search_patients
from woundtrack.records.revisions import load_correction
from woundtrack.synthetic import SceneSpec, WoundSpec, render

# Bare skin, well clear of the wound and the card.
STROKE = ((300, 90), (400, 90), (500, 90))


def scene(size_cm, day):
    taken_at = day and datetime.combine(day, time(9))
    wounds = (WoundSpec(size_cm=size_cm),)
    return render(SceneSpec(wounds=wounds, size=(960, 720), taken_at=taken_at))


def paint(nurse, tissue, stroke):
    nurse.press("Correct outline")
    editor = EditorDriver(nurse.page)
    editor.press("Fit the whole photo", "Brush", tissue)
    editor.editor.get_by_label("Stay inside the outline").uncheck()
    editor.draw(*STROKE, stroke=stroke)
    editor.press("Save")
    nurse.sees("Revision shown")


def test_from_a_new_patient_to_the_comparison(nurse, page, clinic):
    last_week = clinic.today() - timedelta(7)
    dated, undated = scene(4, last_week), scene(3, None)
    nurse.open("/new-patient", "Add a patient")
    nurse.fill({"Given name": "Joan", "Family name": "Journey", "Record number": "J-1"})
    nurse.fill_day(date(1950, 2, 3))
    nurse.button("Save patient").dblclick()

    nurse.arrives_at("Add a wound")
    nurse.tap_body("back", 0.4, 0.97)
    expect(nurse.field("Site")).to_have_value("Heel")
    nurse.choose("Wound type", "Pressure")
    nurse.button("Save wound").dblclick()
    nurse.arrives_at("Wounds")

    nurse.press("New visit")
    nurse.arrives_at("New visit: Left heel")
    nurse.upload(dated.jpeg())
    paint(nurse, "Eschar", mouse_stroke)
    nurse.choose("Exudate", "Light")
    nurse.button("Confirm visit").dblclick()
    nurse.arrives_at("Left heel")
    expect(page.locator(".js-plotly-plot").first.locator(".point")).to_have_count(1)

    nurse.click(page.get_by_role("link", name="Worklist"))
    nurse.fill({"Search": "journey"})
    expect(page.locator(".wt-row")).to_have_count(1)
    nurse.click(page.get_by_role("link", name="New visit"))
    nurse.sees("Copy its angle")
    nurse.upload(undated.jpeg())
    paint(nurse, "Slough", touch_stroke)
    nurse.sees("date is missing or wrong")
    nurse.press("Today")
    expect(nurse.field("Date of the visit")).to_have_value(clinic.today().isoformat())
    nurse.press("Confirm visit")
    area_chart = page.locator(".js-plotly-plot").first
    expect(area_chart.locator(".point")).to_have_count(2)

    (patient,) = search_patients(clinic, NURSE, "Journey")
    (chart,) = get_patient(clinic, NURSE, patient.id).wounds
    first, second = chart.all_visits
    assert [visit.details.day for visit in chart.visits] == [last_week, clinic.today()]
    assert first.details.findings.model_dump(exclude_defaults=True) == {"exudate": "light"}
    assert second.details.findings.model_dump(exclude_defaults=True) == {}
    areas = []
    for visit, truth, tissue in ((first, dated, Tissue.ESCHAR), (second, undated, Tissue.SLOUGH)):
        photo = visit.main_photo
        model, saved = (load_correction(clinic, NURSE, photo.id, number) for number in (0, 2))
        before, after = model.labels.to_array(), saved.labels.to_array()
        assert [after[y, x] for x, y in STROKE] == [tissue] * len(STROKE)
        assert (before == after)[2 * STROKE[0][1] :].all()
        cm2_per_pixel = truth.area_cm2 / truth.labels.astype(bool).sum()
        areas.append(photo.confirmed.result.measurement.total.area_cm2)
        assert areas[-1] == pytest.approx(after.astype(bool).sum() * cm2_per_pixel, rel=0.05)
    drawn = area_chart.evaluate("plot => plot._fullData.flatMap(trace => [...trace.y])")
    assert all(any(y == pytest.approx(area, abs=0.01) for y in drawn) for area in areas)

    nurse.press("Compare")
    nurse.sees(compare_visits(chart.course, first.id, second.id).sentence.split(".")[0])
    for area in areas:
        expect(page.get_by_role("table")).to_contain_text(format_area(area))
    assert "Journey" not in page.url
