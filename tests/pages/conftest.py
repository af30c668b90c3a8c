"""One served clinic and one browser for all page tests. Each test adds its own patients."""

import sys

import pytest

from tests.browser import chromium, new_page, serve
from tests.pages.nurse import Nurse
from tests.records.builders import ADMINISTRATOR
from woundtrack.records.clinic import open_clinic
from woundtrack.records.inputs import ClinicSettings
from woundtrack.records.settings import update_settings


@pytest.fixture(scope="session")
def clinic(tmp_path_factory):
    """The records that the server shows, on the real clock."""
    clinic = open_clinic(tmp_path_factory.mktemp("served"))
    update_settings(clinic, ADMINISTRATOR, ClinicSettings(time_zone="UTC"))
    yield clinic
    clinic.engine.dispose()


@pytest.fixture(scope="session")
def site(clinic):
    """The server's address, with no slash at its end."""
    woundtrack = [sys.executable, "-c", "from woundtrack.cli.main import app; app()"]
    with serve([*woundtrack, "serve", "--data", str(clinic.data_dir), "--port", "{port}"]) as url:
        yield url


@pytest.fixture(scope="module")
def browser():
    """Not for the session: Playwright cannot start again while one is open."""
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    with new_page(browser) as page:
        yield page


@pytest.fixture
def nurse(page, site, clinic):
    return Nurse(page, site, clinic)
