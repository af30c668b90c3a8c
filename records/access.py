"""Who makes a call, and what each role may do."""

import getpass
from dataclasses import dataclass
from enum import Enum, auto

from woundtrack.core.healing.findings import Choice
from woundtrack.records.errors import NotAllowedError


class Role(Choice):
    NURSE = auto()
    CLINICIAN = auto()
    RESEARCHER = auto()
    ADMINISTRATOR = auto()


class Right(Enum):
    OWN_WORK = auto()
    """One's own drafts and account, and rating photos of a research set."""
    CARE = auto()
    """Seeing and changing patients' records, and handing on one patient's results."""
    CASELOAD = auto()
    """Importing or exporting many patients at once."""
    OUTCOMES = auto()
    """The clinic's totals, which name nobody."""
    RESEARCH = auto()
    ADMINISTER = auto()


_RIGHTS = {
    Role.NURSE: {Right.OWN_WORK, Right.CARE},
    Role.CLINICIAN: {Right.OWN_WORK, Right.CARE, Right.CASELOAD, Right.OUTCOMES},
    Role.RESEARCHER: {Right.OWN_WORK, Right.OUTCOMES, Right.RESEARCH},
    Role.ADMINISTRATOR: set(Right),
}


@dataclass(frozen=True)
class Actor:
    name: str
    role: Role

    def may(self, right: Right) -> bool:
        return right in _RIGHTS[self.role]

    def require(self, right: Right) -> None:
        """`audited` does this, so call it only for work that comes before that."""
        if not self.may(right):
            raise NotAllowedError


def system_actor() -> Actor:
    """The operating system's user, who can read the data folder anyway."""
    try:
        name = getpass.getuser()
    except (KeyError, OSError):  # A container may run as a user with no name.
        name = "unnamed"
    # No account's name has brackets.
    return Actor(f"{name} (system user)", Role.ADMINISTRATOR)
