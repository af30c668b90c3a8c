"""The test-set browser: a run's photos worst first, each with its errors, and their plots."""

import streamlit as st

from woundtrack.dashboard.predictions.case import case_in_url, show_case
from woundtrack.dashboard.predictions.choices import choose_photos, choose_runs
from woundtrack.dashboard.predictions.gallery import show_gallery
from woundtrack.dashboard.predictions.markup import add_styles, show_views
from woundtrack.dashboard.predictions.overview import show_plots, show_scores
from woundtrack.dashboard.predictions.starting import HOW_TO_ADD, show_jobs, start_form
from woundtrack.dashboard.session import clinic
from woundtrack.dashboard.text import plain
from woundtrack.research.score_tables import describe_run
from woundtrack.research.workspace import Workspace

VIEWS = {"gallery": show_gallery, "plots": show_plots, "scores": show_scores}

workspace = Workspace(clinic().data_dir)
add_styles()
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Predictions")
    if st.button("Start a run", icon=":material/play_arrow:"):
        start_form(workspace)

with st.container():
    awaited = [job.name for job in show_jobs()]
runs, asked = workspace.runs, st.query_params.get("run")
if asked and asked not in [*runs, *awaited]:
    st.query_params.clear()
    st.warning(
        "That run is not here. One that is stopped, or cut off by a restart of the server, is not "
        "kept, so start it again." + " Below is another." * bool(runs)
    )
if not (runs or awaited):
    st.info(f"No run yet. {HOW_TO_ADD}")
elif runs and (asked in runs or asked not in awaited):
    run, second = choose_runs(runs)
    st.caption(
        plain("; beside it ".join(describe_run(one.metrics) for one in (run, second) if one))
    )
    browsing, case = choose_photos(run, second), case_in_url(run)
    view = st.query_params.get("view", "")
    view = view if view in VIEWS else "gallery"
    count = f"{len(browsing.chosen):,} of {len(run.photos):,} photos"
    show_views(VIEWS, view if case is None else None, count)
    if case is not None:
        show_case(browsing, case)
    elif browsing.chosen:
        VIEWS[view](browsing)
    else:
        st.info("No photo matches. Clear a filter.")
