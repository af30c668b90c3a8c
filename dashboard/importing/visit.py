"""On a visit's page, the traced figures that a spreadsheet gave it."""

import streamlit as st

from woundtrack.dashboard.markup import fact_list, line
from woundtrack.exchange.confirmed import tracings_of
from woundtrack.records.views import Visit


def show_imported(visit: Visit) -> None:
    for traced in (one for one in tracings_of(visit) if one.tracing.imported):
        st.subheader(f"Imported figures{traced.suffix}")
        origin = "From a spreadsheet, and not measured here. A confirmed photo takes their place."
        facts = fact_list(traced.rows | {"Scale": traced.scale})
        st.html(facts + "".join(map(line, (*traced.caveats, origin))))
