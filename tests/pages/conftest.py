"""One served clinic and one browser for all page tests. Each test adds its own patients."""

from contextlib import ExitStack

import pytest

from tests.browser import chromium, new_page, serve, serve_command, sign_in
from tests.pages.nurse import Nurse
from tests.records.builders import ADMINISTRATOR
from woundtrack.records.access import Actor, system_actor
from woundtrack.records.clinic import open_clinic
from woundtrack.records.inputs import ClinicSettings
from woundtrack.records.settings import update_settings


@pytest.fixture(scope="session")
def clinic(tmp_path_factory):
    """The records that the server shows, on the real clock, where midnight is far off."""
    clinic = open_clinic(tmp_path_factory.mktemp("served"))
    where_it_is_noon = f"Etc/GMT{clinic.clock().hour - 12:+d}"
    update_settings(clinic, ADMINISTRATOR, ClinicSettings(time_zone=where_it_is_noon))
    yield clinic
    clinic.engine.dispose()


@pytest.fixture(scope="session")
def site(clinic):
    """The server's address, with no slash at its end."""
    with serve(serve_command(clinic)) as url:
        yield url


@pytest.fixture(scope="module")
def browser():
    """Not for the session: Playwright cannot start again while one is open."""
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, site, clinic):
    """Signed in as `system_actor()`, an administrator, whose drafts a test can then read."""
    with new_page(browser) as page:
        sign_in(page, site, clinic, system_actor())
        yield page


@pytest.fixture
def signed_in(browser, site, clinic):
    """`signed_in(role)` gives a `Nurse` in a browser of their own. No role stays signed out."""

    def open_tab(role, name=None, width=1440):
        page = tabs.enter_context(new_page(browser, width))
        if role:
            sign_in(page, site, clinic, Actor(name or f"Test {role}", role))
        return Nurse(page, site, clinic)

    with ExitStack() as tabs:
        yield open_tab


@pytest.fixture
def nurse(page, site, clinic):
    return Nurse(page, site, clinic)
