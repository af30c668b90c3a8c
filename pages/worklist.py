"""Open wounds, the most worrying first."""

import streamlit as st

from woundtrack.core.healing.findings import WoundType
from woundtrack.core.wording import format_day
from woundtrack.dashboard import routes
from woundtrack.dashboard.patient_search import PLACEHOLDER, show_patients
from woundtrack.dashboard.session import actor, clinic
from woundtrack.dashboard.worklist import show_counts, show_wounds
from woundtrack.records.patients import list_wards, search_patients
from woundtrack.records.worklist import get_worklist

SEEN_TODAY = {"Not seen today": False, "Seen today": True}


def first_page() -> None:
    st.query_params.pop("page", None)


with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Worklist", width="content")
    st.caption(format_day(clinic().today()))
    routes.NEW_PATIENT.button("Add patient", ":material/person_add:")

with st.container(horizontal=True, vertical_alignment="center", key="filters"):
    # Unlike the filters, the search stays out of the URL, since it may be a name.
    search = st.text_input(
        "Search",
        type="search",
        placeholder=PLACEHOLDER,
        live=True,
        on_change=first_page,
        label_visibility="collapsed",
        key="search",
    )
    ward, wound_type, seen = (
        st.selectbox(
            label,
            options,
            index=None,
            format_func=lambda option: getattr(option, "label", option),
            placeholder=placeholder,
            label_visibility="collapsed",
            key=key,
            on_change=first_page,
            bind="query-params",
            filter_mode=None,
        )
        for key, label, placeholder, options in (
            ("ward", "Ward", "All wards", list_wards(clinic(), actor())),
            ("type", "Wound type", "All types", tuple(WoundType)),
            ("seen", "Seen today", "Everyone", tuple(SEEN_TODAY)),
        )
    )

worklist = get_worklist(
    clinic(),
    actor(),
    search,
    ward,
    WoundType(wound_type) if wound_type else None,
    SEEN_TODAY.get(seen or ""),
    routes.page_in_url(),
)
if worklist.items:
    show_counts(worklist)
    show_wounds(worklist)
elif search or ward or wound_type or seen:
    st.info("No open wound matches. Try fewer letters, or clear a filter.")
else:
    st.info("No open wounds. Add a patient, or search for one and add their wound.")
if worklist.page_count > 1:
    page = st.pagination(worklist.page_count, default=worklist.page, key=f"page-{worklist.page}")
    if page != worklist.page:
        st.query_params["page"] = str(page)
        st.rerun()

if search.strip():
    listed = {item.patient.id for item in worklist.items}
    found = search_patients(clinic(), actor(), search, include_voided=True)
    if others := [patient for patient in found if patient.id not in listed]:
        st.header("Other patients")
        show_patients(others, routes.PATIENT.url)
