import re

import pytest
from playwright.sync_api import expect
from sqlalchemy import text

from tests.browser import WOUNDTRACK, new_page, running, serve_command, sign_in
from tests.dashboard.editor_driver import EditorDriver
from tests.pages.nurse import Nurse
from tests.records.builders import (
    ADMINISTRATOR,
    NURSE,
    TODAY,
    add_patient,
    add_visit,
    add_wound,
    upload,
)
from woundtrack.records import accounts
from woundtrack.records.access import Role
from woundtrack.records.clinic import open_clinic
from woundtrack.records.folder import DEMO_NOTICE

PASSWORD = "three odd words"
IDLE_SECONDS = 9


def submit(page, entries):
    for label, words in entries.items():
        page.get_by_label(label, exact=True).fill(words)
    page.keyboard.press("Enter")


def from_account_menu(page, item):
    page.locator(".wt-account summary").click()
    page.get_by_role("button", name=item).click()


def is_signed_out(page):
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


@pytest.fixture
def visit_url(clinic):
    return f"/visit?visit={add_visit(clinic, add_wound(clinic), TODAY, 30).id}"


@pytest.fixture(scope="module")
def new_clinic(tmp_path_factory):
    clinic = open_clinic(tmp_path_factory.mktemp("new"))
    with running(serve_command(clinic, "--idle-minutes", str(IDLE_SECONDS / 60))) as server:
        yield clinic, server
    clinic.engine.dispose()


def test_signing_in_returns_to_the_page_and_signing_out_ends_every_tab(
    signed_in, site, clinic, visit_url
):
    accounts.add_account(clinic, ADMINISTRATOR, "Inês Faria", Role.NURSE, PASSWORD)
    nurse = signed_in(None)
    page = nurse.page
    page.goto(site + visit_url)
    submit(page, {"Name": '"><i>', "Password": "a wrong guess"})
    nurse.sees("name or password is wrong")
    expect(page.get_by_label("Name")).to_have_value('"><i>')
    submit(page, {"Name": "ines faria", "Password": PASSWORD})
    nurse.arrives_at("Visit of")
    (ours,) = (one for one in page.context.cookies() if one["name"].startswith("woundtrack"))
    assert (ours["httpOnly"], ours["sameSite"]) == (True, "Lax")

    from_account_menu(page, "Change password")
    new = dict.fromkeys(("New password", "New password again"), "four odder words")
    submit(page, {"Current password": PASSWORD, **new})
    nurse.sees("Your password is changed")
    other = Nurse(page.context.new_page(), site, clinic)
    for tab in (nurse, other):
        tab.open(visit_url, "Visit of")
    from_account_menu(page, "Sign out")
    is_signed_out(page)
    is_signed_out(other.page)
    page.go_back()
    is_signed_out(page)


def test_a_photo_or_download_opens_only_for_whoever_was_shown_it(signed_in, visit_url, site):
    nurse = signed_in(Role.NURSE)
    nurse.open(visit_url, "Visit of")
    photo = nurse.page.locator(".stImage img").first.evaluate("image => image.src")
    others = [signed_in(role).page.request for role in (None, Role.RESEARCHER, Role.CLINICIAN)]

    def is_private(url):
        assert nurse.page.request.get(url).headers["cache-control"] == "no-store"
        assert nurse.page.request.get(url).status == 200
        for address in (url, f"{site}/media/{url.rpartition('/')[2]}"):
            assert [other.get(address).status for other in others] == [401, 404, 404]

    is_private(photo)
    nurse.open("/analyse", "Analyse")
    with nurse.page.expect_download() as download:
        nurse.press("Cards to print")
    is_private(download.value.url)


def test_a_new_role_or_disabling_reaches_an_open_tab(signed_in, clinic, visit_url):
    tab = signed_in(Role.NURSE, "Moving on")
    tab.open(visit_url, "Visit of")
    accounts.change_role(clinic, ADMINISTRATOR, "Moving on", Role.RESEARCHER)
    tab.sees("Your role does not allow this")
    expect(tab.page.locator(".wt-patient")).to_have_count(0)
    with tab.page.expect_websocket() as opened:
        tab.open("/analyse", "Analyse")
    # Even a tab that does not ask loses its connection.
    tab.page.route("**/sign-in/state", lambda route: route.abort())
    with opened.value.expect_event("close"):
        accounts.set_enabled(clinic, ADMINISTRATOR, "Moving on", False)
    tab.page.unroute("**/sign-in/state")
    is_signed_out(tab.page)


def test_the_demo_opens_with_one_button(browser, tmp_path):
    (tmp_path / DEMO_NOTICE).touch()
    open_clinic(tmp_path).engine.dispose()
    demo = [*WOUNDTRACK, "demo", "--data", str(tmp_path), "--port", "{port}"]
    with running(demo) as server, new_page(browser) as page:
        page.goto(f"{server.url}/administration")
        expect(page.locator("input, button, a")).to_have_text(["Enter the demo"])
        page.get_by_role("button").click()
        expect(page.get_by_role("heading", name="Administration", level=1)).to_be_visible()
        assert "token" not in server.log.read_text()


def test_the_printed_link_makes_the_first_administrator_once(browser, new_clinic):
    clinic, server = new_clinic
    link = re.search(r"http\S+token=\S+", server.log.read_text())[0]
    with new_page(browser) as page:
        tab = Nurse(page, server.url, clinic)
        page.goto(server.url)
        tab.sees("Nobody administers this clinic yet")
        page.goto(link)
        submit(page, {"Name": "Ana", "Password": PASSWORD, "Password again": "three odd wards"})
        tab.sees("The two passwords differ")
        submit(page, {"Password": PASSWORD, "Password again": PASSWORD})
        tab.arrives_at("Worklist")
        assert page.goto(link).status == 403


def test_drawing_keeps_a_sign_in_and_idling_ends_it_with_the_draft_kept(browser, new_clinic):
    clinic, server = new_clinic
    accounts.add_account(clinic, ADMINISTRATOR, "Bo", Role.NURSE, PASSWORD)
    visit = upload(clinic, add_wound(clinic), 40)
    with new_page(browser) as page:
        nurse, editor = Nurse(page, server.url, clinic), EditorDriver(page)
        page.goto(f"{server.url}/correct?visit={visit.id}&photo={visit.main_photo.id}")
        submit(page, {"Name": "Bo", "Password": PASSWORD})
        editor.press("Brush")
        for _ in range(IDLE_SECONDS):
            editor.draw((20, 20), (30, 30))
            page.wait_for_timeout(1000)
        nurse.open(f"/visit?visit={visit.id}", "New visit")
        nurse.field("Dressing").fill("Half typ")
        nurse.sees("You will be signed out soon")
        is_signed_out(page)
        submit(page, {"Name": "Bo", "Password": PASSWORD})
        expect(nurse.field("Dressing")).to_have_value("Half typ")


def test_failures_show_and_log_nothing_of_a_patient(browser, new_clinic):
    clinic, server = new_clinic
    patient = add_patient(clinic)
    with clinic.engine.begin() as connection:
        damage = text("UPDATE patient SET details = 'Quillfeather' WHERE id = :id")
        connection.execute(damage, {"id": patient.id})
    with new_page(browser) as page:
        sign_in(page, server.url, clinic, NURSE)
        page.goto(f"{server.url}/patient?patient={patient.id}")
        expect(page.locator(".stException")).to_be_visible()
        log = server.log.read_text()
        assert re.search(r"ValidationError(\n  .*)*\n  .*patients\.py:\d+ in ", log)
        assert "Quillfeather" not in log + page.content()

        tab = Nurse(page, server.url, clinic)
        tab.open("/analyse", "Analyse")
        with (clinic.data_dir / "records.sqlite").open("r+b", buffering=0) as database:
            header = database.read(100)
            database.seek(0)
            database.write(bytes(100))
            page.get_by_role("link", name="Add a patient").click()
            tab.sees("The database is damaged")
            assert page.reload().status == 503
            tab.sees("The database is damaged")
            database.seek(0)
            database.write(header)
        assert page.reload().status == 200
