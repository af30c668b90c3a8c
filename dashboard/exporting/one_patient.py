"""A patient's or a wound's results as files, and a visit's note."""

from functools import partial
from io import BytesIO

import streamlit as st

from woundtrack.dashboard.exporting.choices import ask_paper
from woundtrack.dashboard.session import actor, clinic, once_a_view
from woundtrack.exchange.exports import exported_charts, file_name, note_of, write_export
from woundtrack.exchange.formats import Format, Request
from woundtrack.records.access import Actor
from woundtrack.records.exports import Subject
from woundtrack.records.views import Patient, Visit

_ICON = ":material/download:"


def show_export_menu(patient: Patient, subject: Subject) -> None:
    key, asker = f"export/{subject.id}", actor()
    with st.popover("Export", icon=_ICON, key=key):
        st.caption(f"This {subject.kind}’s confirmed visits.")
        paper = ask_paper(f"{key}/paper")
        for kind in (Format.PDF, Format.EXCEL, Format.CSV, Format.FHIR):
            st.download_button(
                kind.label,
                partial(_content, asker, Request(kind, paper), subject),
                file_name(kind, patient),
                kind.media_type,
                key=f"{key}/{kind.name}/{paper}",
                on_click="ignore",
                width="stretch",
            )


def _content(asker: Actor, request: Request, subject: Subject) -> bytes:
    """Runs at the click, on a thread that knows nothing of the page."""
    out, charts = BytesIO(), exported_charts(clinic(), asker, request.format, subject)
    write_export(clinic(), asker, request, charts, out)
    return out.getvalue()


def show_note(patient: Patient, visit: Visit) -> bool:
    """True once the person is done with it."""
    note = once_a_view("note", lambda: note_of(clinic(), actor(), visit.id))
    st.caption("Point at the note or tap it, and press the copy button at its top right.")
    st.code(note, language=None, wrap_lines=True)
    with st.container(horizontal=True):
        done = st.button("Back to the visit", type="primary")
        name = file_name(Format.NOTE, patient)
        st.download_button("Save as a file", note, name, on_click="ignore", icon=_ICON)
    return done
