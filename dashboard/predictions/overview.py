"""The chosen photos together: as plots, and as tables."""

import streamlit as st

from woundtrack.core.errors import InputError
from woundtrack.core.wording import TISSUE_NAMES
from woundtrack.dashboard.charts.display import allow_taps, show_chart
from woundtrack.dashboard.charts.frame import Spec
from woundtrack.dashboard.predictions import figures
from woundtrack.dashboard.predictions.choices import Browsing
from woundtrack.dashboard.predictions.markup import SHARE_ERROR_UNIT, show_table
from woundtrack.dashboard.text import plain
from woundtrack.research import score_tables
from woundtrack.research.comparison import compare_runs
from woundtrack.research.evaluation import setup_of, subgroups, summarise_by, summarise_photos
from woundtrack.research.runs import Run
from woundtrack.research.scores import THREE
from woundtrack.research.selection import BlandAltman

MOST_SUBGROUPS = 30


def show_plots(browsing: Browsing) -> None:
    run, chosen = browsing.run, browsing.chosen
    allow_taps()
    of_which = " of the first run" if browsing.second else ""
    crowd = " Where points would overlap, one is drawn." * (len(chosen) > figures.CROWD)
    st.caption(f"Each point is a photo{of_which}. Click one to open it.{crowd}")
    spreads = {
        is_error: figure
        for is_error in (False, True)
        if (own := [measure for measure in run.scores if measure.is_error == is_error])
        and (figure := figures.distribution_figure(run, chosen, own))["data"]
    }
    *columns, last = st.columns(len(spreads) + 1, gap="medium")
    for column, (is_error, figure) in zip(columns, spreads.items(), strict=True):
        with column:
            _plot("Share error per photo" if is_error else "Dice per photo", figure)
            if is_error:
                st.caption(SHARE_ERROR_UNIT)
    with last:
        _plot("Confusion of pixels", figures.confusion_figure(run, chosen))
        st.caption("Each row sums to 100%. Unnamed is wound whose tissue nobody labelled.")
    for tissue, column in zip(THREE, st.columns(3, gap="medium"), strict=True):
        agreement = BlandAltman.of(run, chosen, tissue)
        if agreement.positions:
            with column:
                title = f"{TISSUE_NAMES[tissue]} share, Bland-Altman"
                _plot(title, figures.agreement_figure(run, agreement))
                st.caption(_agreement_words(agreement))


def show_scores(browsing: Browsing) -> None:
    run, setup, column = browsing.run, setup_of(browsing.run), browsing.filters.column
    photos = [run.photos[at] for at in sorted(browsing.chosen)]
    if browsing.filters.worse_than is not None:
        st.warning("These photos were picked for a poor score, so they understate the model.")
    show_table(score_tables.score_table(summarise_photos(photos, setup)))
    for note in run.metrics["notes"]:
        st.caption(plain(note))
    if column and len(subgroups(photos, column)) > MOST_SUBGROUPS:
        st.info(f"There are over {MOST_SUBGROUPS} subgroups. Choose one, or use `evaluate --by`.")
    elif column:
        st.header("Subgroups")
        show_table(score_tables.subgroup_table(column, summarise_by(photos, column, setup)))
    if browsing.second:
        st.header("Against the second run")
        try:
            comparison = compare_runs(Run(run.folder, run.metrics, photos), browsing.second)
        except InputError:
            st.info("The second run scored none of these photos against the same labels.")
        else:
            show_table(score_tables.comparison_table(comparison))


def _plot(title: str, figure: Spec) -> None:
    st.markdown(f"**{title}**")
    if case := show_chart(figure, key=title, alt=title):
        st.query_params["case"] = case
        st.rerun()


def _agreement_words(agreement: BlandAltman) -> str:
    words = []
    if limits := agreement.limits:
        words.append("Bias {1:+.1f} points, 95% limits {0:+.1f} to {2:+.1f}.".format(*limits))
    if agreement.unpredicted:
        words.append(f"Not shown, since no tissue was found: {agreement.unpredicted}.")
    return " ".join(words)
