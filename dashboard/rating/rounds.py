"""The rounds of rating: listed for everyone, and opened and closed by a researcher."""

import streamlit as st

from woundtrack.core.errors import InputError
from woundtrack.core.photo import Photo
from woundtrack.dashboard import routes
from woundtrack.dashboard.predictions.starting import choose_dataset, show_jobs
from woundtrack.dashboard.session import actor, clinic, once_a_view, view_state
from woundtrack.dashboard.text import plain
from woundtrack.records.access import Right
from woundtrack.records.errors import NotFoundError
from woundtrack.records.inputs import new_id
from woundtrack.records.model_sets import active_models
from woundtrack.records.ratings import Round, open_round, set_round_open
from woundtrack.research.agreement.demo import start_demo_raters
from woundtrack.research.agreement.rounds import checksums_of, photo_of
from woundtrack.research.dataset_index import SPLIT, read_index
from woundtrack.research.workspace import Workspace

_BLANK, _MODEL = "From blank", "From the model"


def workspace() -> Workspace:
    return Workspace(clinic().data_dir)


def round_title(round: Round) -> str:
    start = _MODEL if round.model_version else _BLANK
    return f"Round {round.number}: {round.dataset}, {start.lower()}"


def awaits_demo() -> bool:
    """Shows the progress of the demo's raters, until they are done."""
    if not start_demo_raters(clinic()):
        return False
    if not show_jobs():
        st.rerun()
    return True


def photo_in_url(round: Round) -> tuple[int, str]:
    """Its number from 1, and its name."""
    numbered = {str(at): (at, name) for at, name in enumerate(round.checksums, start=1)}
    if found := numbered.get(st.query_params.get("photo", "")):
        return found
    raise NotFoundError("photo in this round")


def opened_photo(round: Round, name: str) -> Photo:
    return once_a_view(f"photo/{round.id}", lambda: photo_of(workspace(), round, name))


def show_round(round: Round) -> None:
    asker, total = actor(), len(round.checksums)
    done = round.rated.get(asker.name, 0)
    with st.container(border=True):
        st.markdown(
            f"**{plain(round_title(round))}**" + " :gray-badge[Closed]" * (not round.is_open)
        )
        if round.is_open:
            st.progress(done / total, f"You have rated {done:,} of {total:,} photos.")
        if others := [f"{name} {n:,}" for name, n in round.rated.items() if name != asker.name]:
            st.caption(plain(f"Rated by: {' · '.join(others)}"))
        with st.container(horizontal=True):
            if round.is_open:
                words = "Look over" if done == total else "Continue" if done else "Start rating"
                routes.LABELLING.button(words, kind="primary", round=round.id)
            if asker.may(Right.RESEARCH):
                routes.AGREEMENT.button("Agreement", round=round.id)
                if st.button("Close" if round.is_open else "Reopen", key=f"toggle/{round.id}"):
                    set_round_open(clinic(), asker, round.id, not round.is_open)
                    st.rerun()


@st.dialog("Open a round")
def opening_form() -> None:
    if not (dataset := choose_dataset(datasets := workspace().datasets)):
        return
    try:
        splits = sorted({row[SPLIT] for row in read_index(datasets[dataset])} - {""})
        split = st.selectbox("Photos", ["", *splits], format_func=lambda one: one or "All")
        start = st.radio(
            "Raters start",
            [_BLANK, _MODEL],
            captions=["With no help from the model.", "Quicker, but it makes raters agree more."],
        )
        st.caption("Everyone who can sign in will see these photos, and may rate them.")
        if st.button("Open the round", type="primary"):
            round_id = once_a_view("new-round", new_id)
            version = active_models(clinic()).version if start == _MODEL else None
            with st.spinner("Reading the photos"):
                checksums = checksums_of(datasets[dataset], split or None)
            open_round(clinic(), actor(), round_id, dataset, checksums, version)
            del view_state()["new-round"]
            st.rerun()
    except InputError as error:
        st.error(plain(error))
