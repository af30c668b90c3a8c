"""Why a call was refused. Every message is fit to show."""

from collections.abc import Mapping
from datetime import datetime

from pydantic_core import ErrorDetails

from woundtrack.core.errors import InputError

_WORDS = {
    "greater_than_equal": "This cannot be less than {ge:g}.",
    "greater_than": "This must be more than {gt:g}.",
    "less_than_equal": "This cannot be more than {le:g}.",
    "less_than": "This must be less than {lt:g}.",
    "string_too_long": "This is too long. Keep it to {max_length:,} characters.",
    "enum": "Choose one of those offered.",
}


def words_for(fault: ErrorDetails) -> str:
    """Pydantic's own words are for programmers."""
    kind, limits = fault["type"], fault.get("ctx", {})
    if kind == "value_error":
        return str(limits["error"])
    if kind in ("missing", "string_too_short") or fault["input"] is None:
        return "This is required."
    return _WORDS.get(kind, "This cannot be right. Check it.").format(**limits)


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


class NotAllowedError(InputError):
    def __init__(self) -> None:
        super().__init__("Your role does not allow this. Ask an administrator.")


class ConflictError(InputError):
    """Someone saved first. Saving again, based on `version`, goes on top of their work."""

    def __init__(self, saved_by: str, saved_at: datetime, version: int) -> None:
        super().__init__(f"{saved_by} saved a change while you were working. Your work is kept.")
        self.saved_by, self.saved_at, self.version = saved_by, saved_at, version


class MissingFileError(InputError):
    def __init__(self) -> None:
        super().__init__("A stored file is missing or damaged. Restore it from a backup.")


class StorageError(InputError):
    """The database or the file store failed. The same call works once that is put right."""


class DiskFullError(StorageError):
    def __init__(self) -> None:
        super().__init__(
            "The disk is full, so this was not saved. Ask an administrator to free some space."
        )


class DatabaseDownError(StorageError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"The database is not available ({cause}). Try again, or tell an administrator."
        )


class DatabaseDamagedError(StorageError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"The database is damaged ({cause}). Restore it from a backup.")


class FilesLeftError(StorageError):
    def __init__(self) -> None:
        super().__init__(
            "This is done, but its photos could not be removed yet. "
            "Once storage is back, woundtrack verify or the next start removes them."
        )


class NewerRecordsError(InputError):
    def __init__(self) -> None:
        super().__init__("These records were written by a newer woundtrack. Upgrade it first.")


class FilesDownError(StorageError, MissingFileError):
    """A page that gets by without a lost photo gets by without this one too."""

    def __init__(self, cause: str) -> None:
        words = f"The photo store is not available ({cause}). Try again, or tell an administrator."
        InputError.__init__(self, words)


class NoClinicError(InputError):
    def __init__(self, folder: object) -> None:
        super().__init__(
            f"There is no clinic in {folder}. Check the folder's name, or run woundtrack serve."
        )
