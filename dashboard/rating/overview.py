"""A round's agreement: its tables, its photos, and taking them away."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from shutil import make_archive
from tempfile import TemporaryDirectory

import numpy as np
import streamlit as st

from woundtrack.dashboard import markup, routes
from woundtrack.dashboard.predictions.address import changed, paged
from woundtrack.dashboard.predictions.markup import show_table
from woundtrack.dashboard.rating.rounds import workspace
from woundtrack.dashboard.session import actor, clinic
from woundtrack.dashboard.text import plain
from woundtrack.records.access import Actor
from woundtrack.records.ratings import Round, note_seen
from woundtrack.research.agreement.figures import Agreement
from woundtrack.research.agreement.panel import Panel
from woundtrack.research.agreement.report import SUMMARY, as_json, write_report
from woundtrack.research.agreement.rounds import write_consensus
from woundtrack.research.agreement.tables import Summary, agreement_tables
from woundtrack.research.agreement.votes import Region
from woundtrack.research.score_tables import score_text

PAGE_SIZE = 20
_ICON = ":material/download:"


def url_with(**changes: object) -> str:
    return routes.AGREEMENT.url(**changed(**changes))


def photo_urls(round: Round, panel: Panel) -> Callable[[int], str]:
    """By position in the panel. An address holds the photo's number in the round."""
    numbers = {name: at for at, name in enumerate(round.checksums, start=1)}
    return lambda at: url_with(photo=numbers[panel.photos[at].name])


def least_agreed_first(agreement: Agreement) -> list[int]:
    return list(map(int, np.argsort(agreement.photo_iou[:, Region.WOUND], kind="stable")))


def show_figures(summary: Summary) -> None:
    tables = list(agreement_tables(summary).items())
    places = [*st.columns(2, gap="medium"), st.container(), st.container()]
    for place, (title, table) in zip(places, tables, strict=True):
        with place:
            st.header(title)
            show_table(table)


def show_photos(round: Round, agreement: Agreement) -> None:
    st.header("Photos")
    st.caption(
        "Pairwise IoU, with the least agreed wound first. Open a photo for its maps and consensus. "
        "You can then no longer rate it in this round."
    )
    headings, rows = ["Photo", *(one.label for one in agreement.regions), "Consensus"], []
    url_of = photo_urls(round, agreement.panel)
    with paged(least_agreed_first(agreement), PAGE_SIZE) as shown:
        for at in shown:
            photo = agreement.panel.photos[at]
            scores = (score_text(agreement.photo_iou[at, one]) for one in agreement.regions)
            consensus = "Refined" if photo.refined else "Majority"
            rows.append([markup.anchor(url_of(at), photo.name), *scores, consensus])
        st.html(markup.table(headings, rows, "wt-scores"))


def show_outputs(round: Round, agreement: Agreement, summary: Summary) -> None:
    st.header("Results")
    st.caption("The last two hold the labels, so after them you can rate none of these photos.")
    asker, panel = actor(), agreement.panel
    with st.container(horizontal=True):
        download = partial(st.download_button, on_click="ignore", icon=_ICON)
        download("Figures", as_json(summary), SUMMARY, "application/json")
        everything = partial(_archive, asker, round, agreement)
        download("Figures, maps and masks", everything, "agreement.zip", "application/zip")
        is_asked = st.button("Make a data set of the consensus")
    if is_asked:
        _note_all_seen(asker, round, panel)
        with st.spinner("Writing the data set"):
            name = write_consensus(workspace(), round, panel)
        st.success(plain(f"The data set “{name}” now holds these {len(panel.photos):,} photos."))


def _archive(asker: Actor, round: Round, agreement: Agreement) -> bytes:
    """Runs at the click, on a thread that knows nothing of the page."""
    _note_all_seen(asker, round, agreement.panel)
    with TemporaryDirectory() as scratch:
        write_report(agreement.panel, agreement.rule, out := Path(scratch, "agreement"))
        return Path(make_archive(str(out), "zip", out)).read_bytes()


def _note_all_seen(asker: Actor, round: Round, panel: Panel) -> None:
    note_seen(clinic(), asker, round.id, [photo.name for photo in panel.photos])
