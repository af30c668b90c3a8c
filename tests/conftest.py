import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests import services

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

# No test may reach a real clinic's servers, or look for a cloud's keys.
os.environ.update(
    WOUNDTRACK_DATABASE_URL="", WOUNDTRACK_FILES_URL="", AWS_EC2_METADATA_DISABLED="true"
)

REPOSITORY = Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def shared_data():
    folder = REPOSITORY.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public wound photos are not in ../shared/data")
    return folder


@pytest.fixture
def hospital():
    """Empty storage on PostgreSQL and S3."""
    if not services.ARE_RUNNING:
        pytest.skip(services.NOT_RUNNING)
    with services.hospital_storage() as storage:
        yield storage
