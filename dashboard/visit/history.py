"""Who did what to a visit, and when."""

from datetime import datetime
from html import escape

import streamlit as st

from woundtrack.core.wording import format_day
from woundtrack.dashboard.markup import line
from woundtrack.dashboard.session import actor, clinic
from woundtrack.records.findings_text import differences
from woundtrack.records.history import list_changes
from woundtrack.records.inputs import VisitDetails
from woundtrack.records.photo_views import Revision
from woundtrack.records.views import Visit

_DONE = {
    "add photo": "Visit begun",
    "begin visit": "Visit begun",
    "choose regions": "Visit begun from another wound’s photo",
    "confirm visit": "Confirmed",
    "edit visit": "Edited",
    "import": "Imported",
    "move visit": "Moved here",
    "restore visit": "Restored",
    "void visit": "Voided",
}


def status_of(visit: Visit) -> str:
    if not (visit.confirmed_by and visit.confirmed_at):
        return f"Not confirmed yet. Begun by {_by_whom(visit.begun_by, visit.begun_at)}."
    newer = " Its newer outline is not confirmed yet." if visit.awaiting_confirmation else ""
    imported, done = visit.details.imported, "Confirmed"
    if imported and not visit.counted_photos:  # Whoever ran the import did not see the wound.
        done = f"Recorded by {imported.confirmed_by}. " * bool(imported.confirmed_by) + "Imported"
    return f"{done} by {_by_whom(visit.confirmed_by, visit.confirmed_at)}.{newer}"


def revision_name(revision: Revision) -> str:
    if revision.number == 0:
        version = revision.result.model_version
        return (
            f"The model’s outline ({version})" if version else "No outline: the model did not run"
        )
    done = "confirmed" if revision.confirmed else "corrected"
    return f"{revision.number}: {done} by {_by_whom(revision.saved_by, revision.saved_at)}"


def show_history(visit: Visit) -> None:
    """The newest first. Outlines are under each photo."""
    steps, before = [], VisitDetails()
    for change in list_changes(clinic(), actor(), "visit", visit.id):
        assert isinstance(change.details, VisitDetails)
        changed = differences(before, change.details) if before.day else []
        notes = "".join(line(note, style="wt-note") for note in (change.note, *changed) if note)
        done = escape(_DONE.get(change.action, change.action.capitalize()))
        steps.append(
            f"<li><b>{done}</b>{line(_by_whom(change.saved_by, change.saved_at))}{notes}</li>"
        )
        before = change.details
    st.html(f'<ul class="wt-list" aria-label="History">{"".join(reversed(steps))}</ul>')


def _by_whom(name: str, moment: datetime) -> str:
    local = clinic().local(moment)
    return f"{name}, {format_day(local.date())} at {local:%H:%M}"
