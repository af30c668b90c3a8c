"""A visit's clinical fields, in the order of the TIME scheme."""

import streamlit as st

from woundtrack.core.healing import findings
from woundtrack.dashboard.forms import fields
from woundtrack.dashboard.forms.draft_form import DraftForm
from woundtrack.dashboard.forms.fields import YES_OR_NO, labels_of
from woundtrack.dashboard.visit.findings_values import NONE_SEEN, POCKET_KINDS, pocket_field
from woundtrack.records.findings_text import LABELS

_PAIN = {score: str(score) for score in range(11)}
_SIGNS = {NONE_SEEN: "None seen"} | labels_of(findings.InfectionSign)
_POCKETS_OFFERED = 3


def show_findings_fields(form: DraftForm, ruler_first: bool) -> None:
    def one_of(name: str, choices: type[findings.Choice]) -> None:
        fields.one_of(form, name, LABELS[name], labels_of(choices))

    def any_of(name: str, choices: type[findings.Choice]) -> None:
        fields.any_of(form, name, LABELS[name], labels_of(choices))

    def yes_or_no(name: str) -> None:
        fields.one_of(form, name, LABELS[name], YES_OR_NO)

    with st.grid(2, min_column_width=340, border=True):
        if ruler_first:
            _show_ruler(form)
        with st.container():
            st.header("Tissue and treatment")
            one_of("worst_tissue", findings.WorstTissue)
            with st.grid(3, min_column_width=140):
                for name in ("exposed_bone", "exposed_tendon", "debrided"):
                    yes_or_no(name)
            fields.text(form, "dressing", LABELS["dressing"])
        with st.container():
            st.header("Infection and pain")
            fields.any_of(form, "infection_signs", LABELS["infection_signs"], _SIGNS)
            fields.one_of(form, "pain", LABELS["pain"], _PAIN)
        with st.container():
            st.header("Moisture")
            one_of("exudate", findings.Exudate)
            one_of("exudate_type", findings.ExudateType)
            one_of("odour", findings.Odour)
        with st.container():
            st.header("Edge and skin")
            any_of("edge", findings.Edge)
            any_of("surrounding_skin", findings.Skin)
        if not ruler_first:
            _show_ruler(form)
        with st.container():
            fields.note(form, "notes", LABELS["notes"])


def _show_ruler(form: DraftForm) -> None:
    with st.container():
        st.header("By ruler and probe")
        with st.grid(3, min_column_width=130):
            for name in ("length_cm", "width_cm", "depth_cm"):
                fields.number(form, name, LABELS[name])
        for kind in POCKET_KINDS:
            _show_pockets(form, kind)


def _show_pockets(form: DraftForm, kind: str) -> None:
    count = form[kind] or 0
    counts = {n: str(n or "None") for n in range(max(_POCKETS_OFFERED, count + 1) + 1)}
    fields.one_of(form, kind, f"{LABELS[kind]}: how many", counts)
    with st.container() if count else st.empty():
        for index in range(count):
            with st.grid(3, min_column_width=90):
                fields.number(form, pocket_field(kind, index, "depth_cm"), "Reach (cm)")
                fields.number(form, pocket_field(kind, index, "from_clock"), "From o’clock", step=1)
                fields.number(form, pocket_field(kind, index, "to_clock"), "To o’clock", step=1)
        if count:
            st.caption("12 o’clock is toward the head.")
