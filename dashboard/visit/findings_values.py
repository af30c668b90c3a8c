"""A visit's details as the flat values of a form, and back."""

from typing import Any

from woundtrack.core.healing.findings import Findings, Pocket
from woundtrack.dashboard.forms.draft_form import DraftForm
from woundtrack.records.errors import InvalidError
from woundtrack.records.inputs import VisitDetails, validated

POCKET_KINDS = ("undermining", "tunnels")
"""In the form each is a count, followed by that many rows."""
NONE_SEEN = "none"
"""Among several choices, since choosing nothing means not assessed."""


def pocket_field(kind: str, index: int, part: str) -> str:
    return f"{kind}/{index}/{part}"


def values_of(findings: Findings) -> dict[str, Any]:
    values = findings.model_dump()
    for kind in POCKET_KINDS:
        if (pockets := values[kind]) is not None:
            values[kind] = len(pockets)
            for index, pocket in enumerate(pockets):
                values |= {pocket_field(kind, index, part): pocket[part] for part in pocket}
    if findings.infection_signs == ():
        values["infection_signs"] = [NONE_SEEN]
    return values


def visit_details(form: DraftForm) -> VisitDetails:
    """Raises InvalidError, with every field at fault."""
    findings = form.filled(*Findings.model_fields)
    errors: dict[str, str] = {}
    if NONE_SEEN in (signs := findings.get("infection_signs", ())):
        findings["infection_signs"] = ()
        if len(signs) > 1:
            errors["infection_signs"] = "Choose either None seen, or the signs that you see."
    for kind in findings.keys() & POCKET_KINDS:
        findings[kind] = _pockets(form, kind, errors)
    try:
        details = validated(VisitDetails, day=form["day"], findings=findings)
    except InvalidError as error:
        errors |= error.fields
    if errors:
        raise InvalidError(errors)
    return details


def _pockets(form: DraftForm, kind: str, errors: dict[str, str]) -> list[Pocket]:
    pockets = []
    for index in range(form[kind]):
        names = {part: pocket_field(kind, index, part) for part in Pocket.model_fields}
        try:
            pockets.append(validated(Pocket, **{part: form[name] for part, name in names.items()}))
        except InvalidError as error:
            errors |= {names[part]: words for part, words in error.fields.items()}
    return pockets
