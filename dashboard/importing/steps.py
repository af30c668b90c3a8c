"""From a template, through the questions and the preview, to the import."""

from collections.abc import Iterator, Sequence
from functools import partial

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from woundtrack.core.errors import InputError
from woundtrack.dashboard.importing.preview import show_preview
from woundtrack.dashboard.session import actor, clinic, view_state
from woundtrack.dashboard.text import plain
from woundtrack.exchange.sheets.importer import SheetImport
from woundtrack.exchange.sheets.photos import uploaded
from woundtrack.exchange.sheets.report import Answers, Question, Report, counted
from woundtrack.exchange.sheets.templates import template

_FORMATS = {"Excel": "xlsx", "CSV": "csv"}


def offer_templates() -> None:
    with st.expander("Templates to fill in", icon=":material/table:"):
        for kind in ("patients", "visits"):
            with st.container(horizontal=True):
                for name, suffix in _FORMATS.items():
                    st.download_button(
                        f"{kind.capitalize()}, {name}",
                        partial(template, kind == "visits", excel=suffix == "xlsx"),
                        f"woundtrack-{kind}.{suffix}",
                        on_click="ignore",
                        icon=":material/download:",
                    )
        st.caption("Each Excel template has a second sheet that explains its columns.")


def import_upload(sheet: UploadedFile, photos: Sequence[UploadedFile]) -> Report | None:
    """What was added, once the person has seen the preview and agreed."""
    state = view_state()
    asked: dict[str, Question] = state.setdefault(f"asked/{sheet.file_id}", {})
    answers = Answers(**{name: _ask(question, sheet.file_id) for name, question in asked.items()})
    chosen = (sheet.file_id, [photo.file_id for photo in photos], answers)
    try:
        if state.get("previewed", [None])[0] != chosen:
            with st.spinner("Reading the sheet"):
                found = uploaded((photo.name, photo.getvalue()) for photo in photos)
                job = SheetImport(clinic(), actor(), sheet.getvalue(), found, answers)
                state["previewed"] = chosen, job, job.preview()
        _, job, report = state["previewed"]
        if report.questions.keys() - asked.keys():
            asked |= report.questions
            st.rerun()
        if report.questions or not _agreed(report):
            return None
        with st.spinner("Importing"):
            done: Report = job.run(_with_bar)
    except InputError as error:
        st.error(plain(error))
        return None
    if done.blocked:  # The records have changed since the preview.
        state["previewed"] = chosen, job, done
        st.rerun()
    del state["previewed"]
    return done


def _ask(question: Question, file_id: str) -> str | None:
    return st.radio(
        plain(question),
        list(question.choices),
        index=None,
        format_func=lambda answer: plain(question.choices[answer]),
        key=f"{question.name}/{file_id}",
        help="The answer holds for the whole file.",
    )


def _agreed(report: Report) -> bool:
    st.header("Preview")
    show_preview(report)
    if report.errors:
        return False
    if not report.new:
        st.info("There is nothing new in this file.")
        return False
    return st.button(f"Import {counted(report.new)}", type="primary")


def _with_bar(photos: Sequence[str]) -> Iterator[str]:
    bar = st.empty()
    for done, photo in enumerate(photos):
        bar.progress(done / len(photos), f"Measuring photo {done + 1} of {len(photos)}")
        yield photo
    bar.empty()
