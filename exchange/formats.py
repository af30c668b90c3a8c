"""What can be asked of an export. Light enough for `--help` to import."""

from dataclasses import dataclass
from datetime import date
from enum import Enum, StrEnum


class Paper(StrEnum):
    A4 = "A4"
    LETTER = "Letter"


class Format(Enum):
    PDF = ("PDF report", ".pdf", "application/pdf")
    CSV = ("CSV", ".csv", "text/csv")
    EXCEL = ("Excel", ".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")
    FHIR = ("FHIR bundle", ".json", "application/fhir+json")
    NOTE = ("Note", ".txt", "text/plain")

    def __init__(self, label: str, suffix: str, media_type: str) -> None:
        self.label, self.suffix, self.media_type = label, suffix, media_type

    @property
    def action(self) -> str:
        """In the audit."""
        return f"export {self.name.lower()}"


@dataclass(frozen=True)
class Request:
    format: Format
    paper: Paper = Paper.A4
    photos: bool = True
    """In a FHIR bundle."""
    day: date | None = None
    """Of the visits that notes are wanted for. Without one, each wound's latest."""
