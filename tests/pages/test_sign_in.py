import re
from datetime import timedelta

import pytest
from playwright.sync_api import expect
from sqlalchemy import text, update

from tests.browser import WOUNDTRACK, new_page, running, sign_in, wait_until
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
from woundtrack.records.access import Actor, Role
from woundtrack.records.account_names import name_key
from woundtrack.records.account_tables import SignInRow
from woundtrack.records.clinic import open_clinic
from woundtrack.records.drafts import load_draft
from woundtrack.records.folder import DEMO_NOTICE

PASSWORD = "three odd words"
POLL_MS = 5000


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
def demo(tmp_path_factory):
    """With no patients, and apart from the other tests' clinic, so that it can be damaged."""
    folder = tmp_path_factory.mktemp("demo")
    (folder / DEMO_NOTICE).touch()
    clinic = open_clinic(folder)
    with running([*WOUNDTRACK, "demo", "--data", str(folder), "--port", "{port}"]) as server:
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
    # Back lands here, and not on the posted form, if the tab reloads while it signs out.
    nurse.open("/analyse", "Analyse")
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


def test_the_demo_opens_with_one_button(browser, demo):
    _, server = demo
    with new_page(browser) as page:
        page.goto(f"{server.url}/administration?section=accounts")
        expect(page.locator("input, button, a")).to_have_text(["Enter the demo"])
        page.get_by_role("button").click()
        expect(page.get_by_role("heading", name="Administration", level=1)).to_be_visible()
        assert "token" not in server.log.read_text()


def test_drawing_keeps_a_sign_in_and_idling_ends_it_with_the_draft_kept(signed_in, site, clinic):
    bo = Actor("Bo Idle", Role.NURSE)
    accounts.add_account(clinic, ADMINISTRATOR, bo.name, bo.role, PASSWORD)
    visit, nurse = upload(clinic, add_wound(clinic), 40), signed_in(None)
    page, editor = nurse.page, EditorDriver(nurse.page)

    def poll():
        """Skips to the tab's next question, and gives the seconds that it has left."""
        state = f"{site}/sign-in/state"
        with page.expect_request_finished(lambda request: request.url == state):
            page.clock.fast_forward(POLL_MS)
        # Asked anew, since the skip can time out the tab's own question and drop its answer.
        return page.request.get(state).json()["secondsLeft"]

    def end_in(seconds):
        theirs = update(SignInRow).where(SignInRow.name_key == name_key(bo.name))
        with clinic.engine.begin() as connection:
            connection.execute(theirs.values(ends_at=clinic.clock() + timedelta(seconds=seconds)))

    def is_idle():
        """What the person last did may still be on its way."""
        end_in(300)
        return max(poll(), poll()) <= 300

    page.clock.install()
    page.goto(f"{site}/correct?visit={visit.id}&photo={visit.main_photo.id}")
    submit(page, {"Name": bo.name, "Password": PASSWORD})
    editor.press("Brush")
    wait_until(is_idle)
    editor.draw((20, 20), (30, 30))
    wait_until(lambda: 14 * 60 < poll() <= 15 * 60)

    nurse.open(f"/visit?visit={visit.id}", "New visit")
    nurse.field("Dressing").fill("Half typ")
    wait_until(is_idle)
    end_in(59)
    poll()
    nurse.sees("You will be signed out soon")
    assert max(poll(), poll()) < 60  # The warning takes the focus, which is no sign of life.
    wait_until(lambda: "Half typ" in str(load_draft(clinic, bo, f"visit/{visit.id}")))
    end_in(0)
    page.clock.fast_forward(POLL_MS)
    is_signed_out(page)
    submit(page, {"Name": bo.name, "Password": PASSWORD})
    expect(nurse.field("Dressing")).to_have_value("Half typ")


def test_failures_show_and_log_nothing_of_a_patient(browser, demo):
    clinic, server = demo
    patient = add_patient(clinic)
    with clinic.engine.begin() as connection:
        damage = text("UPDATE patient SET details = 'Quillfeather' WHERE id = :id")
        connection.execute(damage, {"id": patient.id})
    with new_page(browser) as page:
        sign_in(page, server.url, clinic, NURSE)
        page.goto(f"{server.url}/patient?patient={patient.id}")
        expect(page.get_by_text("Something went wrong")).to_be_visible()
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
