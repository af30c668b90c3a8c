"""The whole caseload as one download."""

from collections.abc import Callable, Iterator
from io import BytesIO
from zipfile import ZipFile

import streamlit as st

from woundtrack.core.errors import InputError
from woundtrack.dashboard.exporting.choices import ask_paper
from woundtrack.dashboard.session import actor, clinic, view_state
from woundtrack.dashboard.text import plain
from woundtrack.exchange.exports import exported_charts, file_name, write_export
from woundtrack.exchange.formats import Format, Request
from woundtrack.records.access import Actor
from woundtrack.records.clinic import Clinic
from woundtrack.records.views import PatientChart

MOST_MEGABYTES = 200
"""The server holds a download in memory. The commands stream to disk, and have no limit."""

_OFFERED = {
    Format.EXCEL: "One row a visit. It can be imported into another clinic.",
    Format.CSV: "The same rows, for statistics.",
    Format.PDF: "One report a patient, in a zip file.",
    Format.FHIR: "FHIR R4, for a hospital’s record system. Sending it twice duplicates nothing.",
}


def ask_request() -> Request:
    kind = st.radio(
        "Format", _OFFERED, format_func=lambda one: one.label, captions=[*_OFFERED.values()]
    )
    if kind is Format.PDF:
        return Request(kind, ask_paper("caseload-paper"))
    return Request(kind, photos=kind is Format.FHIR and st.checkbox("Include the photos", True))


def offer_file(request: Request) -> None:
    state = view_state()
    if state.get("caseload", (request,))[0] != request:
        del state["caseload"]
    if st.button("Make the file"):
        state.pop("caseload", None)
        with st.spinner("Making the file"):
            progress = st.empty()
            try:
                made = caseload_file(
                    clinic(), actor(), request, lambda n: progress.caption(_patients(n))
                )
                state["caseload"] = request, made
            except InputError as error:
                st.error(plain(error))
            progress.empty()
    if "caseload" in state:
        _, content = state["caseload"]
        kind = request.format
        suffix, media_type = (
            (".zip", "application/zip") if kind is Format.PDF else (kind.suffix, kind.media_type)
        )
        name = f"woundtrack-{clinic().today()}{suffix}"
        st.download_button(
            f"Download {name}",
            content,
            name,
            media_type,
            on_click="ignore",
            type="primary",
            icon=":material/download:",
        )


def _patients(count: int) -> str:
    return f"Patient {count:,}"


def caseload_file(
    opened: Clinic, asker: Actor, request: Request, tell: Callable[[int], object]
) -> bytes:
    """`tell` hears of each patient."""
    out = BytesIO()

    def charts() -> Iterator[PatientChart]:
        for count, chart in enumerate(exported_charts(opened, asker, request.format, None), 1):
            tell(count)
            yield chart
            if out.tell() > MOST_MEGABYTES * 10**6:
                raise InputError(
                    f"This file would be over {MOST_MEGABYTES} MB, too large to download here. "
                    "An administrator can make it with the woundtrack export command."
                )

    if request.format is not Format.PDF:
        write_export(opened, asker, request, charts(), out)
        return out.getvalue()
    with ZipFile(out, "w") as archive:
        for chart in charts():
            report = BytesIO()
            write_export(opened, asker, request, [chart], report)
            archive.writestr(file_name(Format.PDF, chart.patient), report.getvalue())
    return out.getvalue()
