import shutil

import pytest

from tests.records.builders import ADMINISTRATOR, Clock, add_wound
from woundtrack.records.clinic import open_clinic
from woundtrack.records.inputs import ClinicSettings
from woundtrack.records.settings import update_settings


@pytest.fixture(scope="session")
def open_empty_clinic(tmp_path_factory):
    """Copies one migrated folder, which is quicker than migrating each."""
    template = open_clinic(tmp_path_factory.mktemp("template"))
    update_settings(template, ADMINISTRATOR, ClinicSettings(time_zone="UTC"))
    template.engine.dispose()

    def open_copy():
        folder = tmp_path_factory.mktemp("clinic")
        return open_clinic(shutil.copytree(template.data_dir, folder, dirs_exist_ok=True), Clock())

    return open_copy


@pytest.fixture
def clinic(open_empty_clinic):
    clinic = open_empty_clinic()
    yield clinic
    clinic.engine.dispose()


@pytest.fixture
def wound(clinic):
    return add_wound(clinic)
