"""Which run is shown, beside which other, and which of its photos in what order."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import streamlit as st

from woundtrack.core.labels import Tissue
from woundtrack.core.wording import TISSUE_NAMES
from woundtrack.dashboard.predictions.address import choose
from woundtrack.research.dataset_index import ID, SPLIT
from woundtrack.research.evaluation import subgroups
from woundtrack.research.photo_scores import Measure
from woundtrack.research.runs import Run, read_run
from woundtrack.research.selection import Filters, worst_first

_DICE_STEPS = ("0.9", "0.8", "0.7", "0.5", "0.3", "0.1")
_ERROR_STEPS = ("0.05", "0.1", "0.2", "0.3", "0.5")


@dataclass(frozen=True)
class Browsing:
    run: Run
    second: Run | None
    measure: Measure
    filters: Filters

    @cached_property
    def chosen(self) -> list[int]:
        """Positions in `run`, worst first."""
        return worst_first(self.run, self.measure, self.filters)

    @cached_property
    def pairs(self) -> dict[int, int]:
        return self.run.pairs_with(self.second) if self.second else {}


def choose_runs(runs: Mapping[str, Path]) -> tuple[Run, Run | None]:
    with st.container(horizontal=True, key="runs"):
        name = choose("Run", "run", {name: name for name in runs}) or ""
        others = {other: other for other in runs if other != name}
        second = choose("Second run, beside it", "second", others, "None", clears=())
    # Links made from here on must not depend on which run is listed first.
    if st.query_params.get("run") != name:
        st.query_params["run"] = name
    return read_run(runs[name]), read_run(runs[second]) if second else None


def choose_photos(run: Run, second: Run | None) -> Browsing:
    measures = {measure.key: measure for measure in run.scores}
    tissues = {t.name.lower(): TISSUE_NAMES[t] for t in Tissue if run.counts[:, t].any()}
    columns = dict.fromkeys(name for photo in run.photos for name in photo.columns)
    with st.container(horizontal=True, key="photos"):
        labels = {key: measure.label for key, measure in measures.items()}
        measure = measures[
            choose("Worst first by", "score", labels, clears=("page", "worse")) or ""
        ]
        side, steps = ("Over", _ERROR_STEPS) if measure.is_error else ("Under", _DICE_STEPS)
        worse = choose("Score", "worse", {step: f"{side} {step}" for step in steps}, "Any")
        tissue = choose("With tissue", "tissue", tissues, "Any")
        names = {name: name for name in columns if name not in (ID, SPLIT)}
        column = choose("Subgroups by", "column", names, "None", clears=("page", "case", "value"))
        value = None
        if column:
            sizes = {
                one: f"{one} ({len(own)})" for one, own in subgroups(run.photos, column).items()
            }
            value = choose("Subgroup", "value", sizes, "All")
    present = Tissue[tissue.upper()] if tissue else None
    return Browsing(
        run, second, measure, Filters(present, float(worse) if worse else None, column, value)
    )
