"""A visit's traced figures that came in a spreadsheet, with no photo."""

import streamlit as st

from woundtrack.dashboard.markup import fact_list, line
from woundtrack.exchange.confirmed import tracings_of
from woundtrack.records.views import Visit


def show_imported_figures(visit: Visit) -> None:
    for traced in tracings_of(visit):
        if not traced.photo:
            st.header(f"Imported figures{traced.suffix}")
            st.html(fact_list(traced.rows | {"Scale": traced.scale}) + line(*traced.caveats))
            st.caption("Not measured here. A confirmed photo takes their place.")
