from contextlib import ExitStack, closing
from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests import services
from tests.browser import new_page, serve, serve_command, sign_in
from tests.pages.nurse import Nurse
from tests.records.builders import (
    NURSE,
    TODAY,
    add_patient,
    add_visit,
    add_wound,
    ago,
    chart,
    confirm,
    jpeg,
    upload,
)
from woundtrack.records.clinic import open_clinic
from woundtrack.records.files import checksum_of
from woundtrack.records.photos import read_photo
from woundtrack.records.storage import Storage


@pytest.fixture
def lost(clinic):
    """A visit whose photo is gone. It is noise, so that no other photo shares its files."""
    wound, content = add_wound(clinic, add_patient(clinic, family_name="Lostphoto")), BytesIO()
    add_visit(clinic, wound, ago(7), 80)
    Image.effect_noise((160, 120), 50).convert("RGB").save(content, "JPEG")
    visit = upload(clinic, wound, 40, content=content.getvalue())
    for size in ("original", "display"):  # So small a photo is its own thumbnail.
        clinic.files.remove(checksum_of(read_photo(clinic, NURSE, visit.main_photo.id, size)))
    return confirm(clinic, visit, TODAY, pain=3)


def test_a_lost_photo_leaves_the_worklist_the_wound_and_the_comparison(lost, nurse):
    nurse.open("/", "Worklist")
    nurse.fill({"Search": "Lostphoto"})
    nurse.sees("Lostphoto")
    nurse.open(f"/wound?wound={lost.wound_id}", "Ankle")
    nurse.sees("16.0 cm²")
    expect(nurse.page.locator(f'a[href*="{lost.id}"]').first).to_be_visible()
    nurse.open(f"/compare?wound={lost.wound_id}", "Compare")
    nurse.sees("missing or damaged")
    nurse.sees("75% smaller")


def test_a_lost_photo_leaves_its_visits_figures_and_findings(lost, nurse):
    nurse.open(f"/visit?visit={lost.id}", "Visit of")
    for words in ("missing or damaged", "16.0 cm²", "Anything not listed"):
        nurse.sees(words)


def test_two_servers_see_each_others_visits_and_outlast_an_outage(hospital, browser, tmp_path):
    with ExitStack() as running:
        cable = running.enter_context(closing(services.Cable(hospital.database().port)))
        url = services.changed(hospital.database(), port=cable.port)
        environment = services.environment_for(
            Storage(database_url=url, files_url=hospital.files_url)
        )
        nurses = []
        for name in ("first", "second"):
            clinic = open_clinic(tmp_path / name, storage=hospital)
            site = running.enter_context(serve(serve_command(clinic), environment))
            page = running.enter_context(new_page(browser))
            sign_in(page, site, clinic, NURSE)
            nurses.append(Nurse(page, site, clinic))

        for saver, reader in (nurses, nurses[::-1]):
            wound = add_wound(clinic)
            saver.open(f"/new-visit?wound={wound.id}", "New visit")
            saver.upload(jpeg((640, 480)))
            expect(saver.button("Correct outline")).to_be_visible()
            (visit,) = chart(clinic, wound).all_visits
            reader.open(f"/visit?visit={visit.id}", "New visit")
            expect(reader.page.get_by_alt_text("The photo")).to_have_js_property(
                "naturalWidth", 640
            )
        assert not [*tmp_path.glob("*/records.sqlite"), *tmp_path.glob("*/files")]

        cable.close()
        reader.page.get_by_text("Overlay").click()
        reader.sees("The database is not available")
        cable.plug_in()
        reader.open(f"/visit?visit={visit.id}", "New visit")
