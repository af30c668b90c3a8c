from tests.records.conftest import clinic, open_empty_clinic, wound

__all__ = ["clinic", "open_empty_clinic", "wound"]
