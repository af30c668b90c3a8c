"""What an import would add, leave out and refuse."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from woundtrack.dashboard.markup import table
from woundtrack.exchange.sheets.report import KINDS, Remark, Report

SHOWN_ROWS = 100
"""More are offered as a file, so that a long list opens as quickly as a short one."""


def show_preview(report: Report) -> None:
    if report.errors:
        st.error("Nothing can be imported until these are put right. Then choose the file again.")
        _show_remarks("Errors", report.errors)
    else:
        counts = (
            [f"{kind.capitalize()}s", f"{report.new[kind]:,}", f"{report.present[kind]:,}"]
            for kind in KINDS
            if report.new[kind] or report.present[kind]
        )
        st.html(table(["Records", "To add", "Already here"], counts, "wt-history"))
    if report.notices:
        _show_remarks("Left out, or worth a look", report.notices)
    if report.additions and not report.errors:
        with st.expander("What would be added"):
            _show_remarks("", [Remark(row, "", words) for row, words in report.additions])


def _show_remarks(title: str, remarks: Sequence[Remark]) -> None:
    if title:
        st.markdown(f"**{title} ({len(remarks):,})**")
    rows = (
        [str(one.row), (one.column and f"<b>{escape(one.column)}</b><br>") + escape(one.words)]
        for one in remarks[:SHOWN_ROWS]
    )
    st.html(table(["Row", "Column and cause" if title else "Record"], rows, "wt-history"))
    if len(remarks) > SHOWN_ROWS:
        st.download_button(
            f"These are the first {SHOWN_ROWS}. Download all {len(remarks):,}",
            lambda: "\n".join(map(str, remarks)),
            "woundtrack-import.txt",
            key=f"remarks/{title}",
            on_click="ignore",
            icon=":material/download:",
        )
