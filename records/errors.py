"""Why a call was refused. Every message is fit to show."""

from collections.abc import Mapping
from datetime import datetime

from woundtrack.core.errors import InputError


class InvalidError(InputError):
    """`fields` maps the name of each field at fault to the words to show beside it."""

    def __init__(self, fields: Mapping[str, str]) -> None:
        super().__init__(" ".join(fields.values()))
        self.fields = dict(fields)


class DuplicateRecordError(InvalidError):
    def __init__(self, patient_id: str) -> None:
        super().__init__({"record_number": "Another patient already has this record number."})
        self.patient_id = patient_id


class NotFoundError(InputError):
    def __init__(self, what: str) -> None:
        super().__init__(f"There is no such {what}.")


class ConflictError(InputError):
    """Someone saved first. Saving again, based on `version`, goes on top of their work."""

    def __init__(self, saved_by: str, saved_at: datetime, version: int) -> None:
        super().__init__(f"{saved_by} saved a change while you were working. Your work is kept.")
        self.saved_by, self.saved_at, self.version = saved_by, saved_at, version


class MissingFileError(InputError):
    def __init__(self) -> None:
        super().__init__("A stored file is missing or damaged. Restore it from a backup.")
