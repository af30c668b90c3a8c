"""Who did what and when, for a patient, a user or everyone."""

from functools import partial
from html import escape

import streamlit as st

from woundtrack.core.errors import InputError
from woundtrack.core.wording import format_day
from woundtrack.dashboard import routes
from woundtrack.dashboard.markup import anchor, line, table
from woundtrack.dashboard.patient_header import show_patient_header
from woundtrack.dashboard.patient_search import ask_for_patient
from woundtrack.dashboard.session import actor, clinic, once_a_view
from woundtrack.dashboard.text import plain
from woundtrack.records.audit import (
    AuditLine,
    AuditPage,
    AuditQuery,
    list_audited_users,
    read_audit,
)
from woundtrack.records.erasure import ERASE


def show_audit_log() -> None:
    patient_id = st.query_params.get("patient")
    subject = st.container()
    if not patient_id:
        with subject:
            ask_for_patient("Patient", partial(routes.ADMINISTRATION.url, section="audit"))
    query = _ask_filters(patient_id)
    starts: list[int | None] = once_a_view(f"audit/{query}", lambda: [None])
    try:
        page = read_audit(clinic(), actor(), query, starts[-1])
    except InputError as error:
        st.error(plain(error))
        return
    if patient_id:
        with subject:
            _show_subject(page, patient_id)
    if not page.lines:
        st.info("Nothing in the log matches.")
        return
    headings = (f"When ({escape(clinic().settings.time_zone)})", "Who", "What", "Patient")
    columns = 3 if patient_id else 4
    rows = (_cells(one, page)[:columns] for one in page.lines)
    st.html(table(headings[:columns], rows, "wt-log"))
    with st.container(horizontal=True):
        st.button("Newer", on_click=starts.remove, args=(starts[-1],), disabled=len(starts) == 1)
        st.button("Older", on_click=starts.append, args=(page.older,), disabled=not page.older)


def _ask_filters(patient_id: str | None) -> AuditQuery:
    users = once_a_view("audited-users", lambda: list_audited_users(clinic(), actor()))
    with st.container(horizontal=True, vertical_alignment="bottom", key="audit-filters"):
        user = st.selectbox("User", users, None, placeholder="Everyone", key="audit-user")
        first_day, last_day = (
            st.date_input(label, None, max_value=clinic().today(), format="YYYY-MM-DD", key=label)
            for label in ("First day", "Last day")
        )
        every = st.toggle("Every entry", help="Otherwise a person's repeats on a day share a line.")
    return AuditQuery(patient_id, user, first_day, last_day, grouped=not every)


def _show_subject(page: AuditPage, patient_id: str) -> None:
    if patient := page.patients.get(patient_id):
        show_patient_header(patient)
    elif any(one.action == ERASE for one in page.lines):
        st.success("This patient was erased. This log is all that is kept of them.")
    else:
        st.info("No patient has this id. If one was erased, this is all that is kept of them.")
    st.html(anchor(routes.ADMINISTRATION.url(section="audit"), "Show all patients"))


def _cells(one: AuditLine, page: AuditPage) -> list[str]:
    first, last = f"{one.first_at:%H:%M}", f"{one.last_at:%H:%M}"
    times = first if first == last else f"{first} to {last}"
    when = f"{one.first_at:%H:%M:%S}" if one.entries == 1 else times
    what = escape(one.action[0].upper() + one.action[1:])
    if one.entries > 1:
        what += f' <span class="wt-muted">×{one.entries:,}</span>'
    patients = ", ".join(_patient(patient_id, page) for patient_id in one.named_ids)
    if more := len(one.patient_ids) - len(one.named_ids):
        patients += line(f"and {more:,} more")
    return [f"{format_day(one.last_at)}, {when}", escape(one.user), what, patients]


def _patient(patient_id: str, page: AuditPage) -> str:
    words = f"Erased patient {patient_id[:6]}"
    if patient := page.patients.get(patient_id):
        words = f"{patient.details.name} ({patient.details.record_number})"
    return anchor(routes.ADMINISTRATION.url(section="audit", patient=patient_id), words)
