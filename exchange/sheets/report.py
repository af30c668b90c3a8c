"""What an import asks, and what it says that it found."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from woundtrack.core.errors import InputError

KINDS = ("patient", "wound", "visit", "photo")
_QUOTED_LETTERS = 60


@dataclass(frozen=True)
class Answers:
    """To what a file cannot settle by itself. A `Question` names one of these."""

    dates: str | None = None
    decimal: str | None = None
    birth_century: str | None = None
    sheet: str | None = None
    encoding: str | None = None


class Question(InputError):  # noqa: N818
    def __init__(self, name: str, words: str, choices: Mapping[str, str]) -> None:
        """`choices` gives the words for each answer."""
        super().__init__(words)
        self.name, self.choices = name, choices


@dataclass(frozen=True, order=True)
class Remark:
    row: int
    """As the spreadsheet numbers it."""
    column: str
    """As the sheet heads it. Empty for a whole row."""
    words: str

    def __str__(self) -> str:
        column = f", column “{self.column}”" if self.column else ""
        return f"Row {self.row}{column}: {self.words}"


@dataclass
class Report:
    new: Counter[str] = field(default_factory=Counter)
    present: Counter[str] = field(default_factory=Counter)
    """Both by `KINDS`."""
    errors: list[Remark] = field(default_factory=list)
    notices: list[Remark] = field(default_factory=list)
    """What is left out, which does not stop the import."""
    questions: dict[str, Question] = field(default_factory=dict)
    additions: list[tuple[int, str]] = field(default_factory=list)
    """Each new record in words, after its row."""

    @property
    def blocked(self) -> bool:
        return bool(self.errors or self.questions)

    def take_in(self, other: "Report") -> None:
        self.new += other.new
        self.present += other.present
        self.errors += other.errors
        self.notices += other.notices
        self.questions |= other.questions
        self.additions += other.additions


def counted(counts: Counter[str]) -> str:
    """Such as "1 patient, 2 wounds"."""
    parts = (f"{n:,} {kind}{'s' * (n > 1)}" for kind in KINDS if (n := counts[kind]))
    return ", ".join(parts) or "nothing"


def quoted(text: str) -> str:
    return f"“{text[:_QUOTED_LETTERS]}{'…' * (len(text) > _QUOTED_LETTERS)}”"
