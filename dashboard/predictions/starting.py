"""Starting a run, and watching it."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain, count
from pathlib import Path

import streamlit as st

from woundtrack.core.errors import InputError
from woundtrack.dashboard.session import clinic
from woundtrack.dashboard.text import plain
from woundtrack.records.model_sets import list_model_sets, open_model_set
from woundtrack.research.dataset_index import SPLIT, UNLABELLED, VAL, read_index
from woundtrack.research.evaluation import USUAL, Progress, Setup, cases_to_score, evaluate
from woundtrack.research.jobs import Job, dismiss, list_jobs, start_run
from woundtrack.research.workspace import Workspace

HOW_TO_ADD = (
    "Add a data set, or a run from `woundtrack evaluate`, on the server with "
    "`woundtrack workspace add FOLDER`, and the server's `--data` if it has one."
)
_SETUPS = {
    "Whole pipeline": (USUAL, "As for any photo."),
    "True boxes": (Setup(true_boxes=True), "Crops around the true wounds, then outlines them."),
    "True outline": (Setup(outline_given=True), "Scores only tissue, inside the true outline."),
    "No intersection": (Setup(intersect=False), "Scores only tissue, over each whole crop."),
}


def choose_dataset(datasets: Mapping[str, Path]) -> str | None:
    if not datasets:
        st.info(HOW_TO_ADD)
        return None
    return st.selectbox("Data set", datasets)


@st.dialog("Start a run")
def start_form(workspace: Workspace) -> None:
    if not (dataset := choose_dataset(datasets := workspace.datasets)):
        return
    try:
        splits = {row[SPLIT] for row in read_index(datasets[dataset])} - {"", UNLABELLED}
    except InputError as error:
        st.error(plain(error))
        return
    # A test split is for the final figure, so it is not the first on offer.
    if not (split := st.selectbox("Split", sorted(splits, key=lambda name: (name != VAL, name)))):
        st.info("This data set has no split yet. Give it one with `woundtrack dataset split`.")
        return
    served = clinic()
    models = st.selectbox("Model set", list_model_sets(served))
    pipeline = st.selectbox("Pipeline", _SETUPS)
    setup, effect = _SETUPS[pipeline]
    st.caption(effect)
    if st.button("Start", type="primary"):
        words = [dataset, split, models, *[pipeline.lower()] * (setup != USUAL)]
        name = _unused(re.sub(r"\W+", "-", " ".join(words))[:80], workspace)

        def score(out: Path, progress: Progress) -> None:
            cases = cases_to_score([datasets[dataset]], split)
            evaluate(cases, open_model_set(served, models), out, setup, progress=progress)

        start_run(workspace, name, score)
        st.query_params.from_dict({"run": name})
        st.rerun()


def show_jobs() -> list[Job]:
    jobs = list_jobs()
    for job in jobs:
        if job.failure:
            st.error(plain(job.failure), title=plain(f"{job.name} failed"))
            st.button("Dismiss", key=f"dismiss-{job.name}", on_click=_dismiss, args=[job])
    if running := [job for job in jobs if not job.failure]:
        _watch(running)
    return jobs


@st.fragment(run_every=1)
def _watch(jobs: Sequence[Job]) -> None:
    if any(job.failure or job.is_stopped for job in jobs):
        st.rerun()
    for job in jobs:
        place = f" photo {job.done + 1} of {job.total}" if job.total else ""
        with st.container(horizontal=True, vertical_alignment="center"):
            st.progress(job.done / (job.total or 1), plain(f"{job.name}: {job.stage}{place}"))
            st.button("Stop", key=f"stop-{job.name}", on_click=_dismiss, args=[job])


def _dismiss(job: Job) -> None:
    dismiss(job)
    if st.query_params.get("run") == job.name:
        st.query_params.clear()


def _unused(name: str, workspace: Workspace) -> str:
    names = chain([name], (f"{name}-{number}" for number in count(2)))
    return next(one for one in names if not (workspace.runs_dir / one).exists())
