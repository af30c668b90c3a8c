from playwright.sync_api import expect

from woundtrack.core import analyze, wording
from woundtrack.synthetic import SceneSpec, render


def test_a_dropped_photo_shows_its_figures_and_a_bad_one_its_cause(nurse, page):
    photo = render(SceneSpec(size=(900, 675))).jpeg()
    nurse.open("/analyse", "Analyse a photo")
    with page.expect_download() as download:
        page.get_by_role("button", name="Cards to print").click()
    assert download.value.path().read_bytes().startswith(b"%PDF")

    def drop(name, content):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        page.locator("input[type=file]").set_input_files(file)
        nurse.waits()

    drop("*cut*.jpg", photo[:5000])
    expect(page.get_by_role("alert")).to_contain_text("*cut*")
    drop("heel", photo)
    expect(page.get_by_test_id("stMetricValue")).to_have_text(
        wording.amount(analyze(photo).area_cm2, "cm²")
    )
    expect(page.get_by_alt_text("The photo")).to_be_visible()
