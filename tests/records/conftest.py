import shutil
from contextlib import ExitStack, contextmanager, nullcontext

import pytest

from tests import services
from tests.records.builders import ADMINISTRATOR, Clock, add_wound
from woundtrack.records.clinic import open_clinic
from woundtrack.records.inputs import ClinicSettings
from woundtrack.records.settings import update_settings
from woundtrack.records.storage import LOCAL


class ClinicMaker:
    """Copies one migrated clinic, which is quicker than migrating each."""

    def __init__(self, folders, is_local, closing):
        self._folders, self._is_local, self._closing = folders, is_local, closing
        self._storage = closing.enter_context(self.new_storage())
        self._template = open_clinic(folders.mktemp("template"), storage=self._storage)
        update_settings(self._template, ADMINISTRATOR, ClinicSettings(time_zone="UTC"))
        self._template.engine.dispose()

    def __call__(self):
        return self._closing.enter_context(self.for_a_while())[0]

    @contextmanager
    def for_a_while(self):
        """A clinic and its storage."""
        folder = self._folders.mktemp("clinic")
        shutil.copytree(self._template.data_dir, folder, dirs_exist_ok=True)
        with self.new_storage(self._storage) as storage:
            clinic = open_clinic(folder, Clock(), storage)
            try:
                yield clinic, storage
            finally:
                clinic.engine.dispose()
                shutil.rmtree(folder, ignore_errors=True)

    def new_storage(self, copy_of=None):
        return nullcontext(LOCAL) if self._is_local else services.hospital_storage(copy_of)


@pytest.fixture(scope="session", params=["sqlite", *["postgresql+s3"] * services.ARE_RUNNING])
def open_empty_clinic(request, tmp_path_factory):
    with ExitStack() as closing:
        yield ClinicMaker(tmp_path_factory, request.param == "sqlite", closing)


@pytest.fixture
def clinic(open_empty_clinic, monkeypatch):
    """The environment names its storage, so that commands and `open_clinic` find it too."""
    with open_empty_clinic.for_a_while() as (clinic, storage):
        for name, url in services.environment_for(storage).items():
            monkeypatch.setenv(name, url)
        yield clinic


@pytest.fixture
def wound(clinic):
    return add_wound(clinic)
