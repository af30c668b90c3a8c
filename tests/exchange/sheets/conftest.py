from tests.records.conftest import clinic, open_empty_clinic  # noqa: F401
