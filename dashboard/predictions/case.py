"""One photo: its truth, and each run's prediction, error map and scores."""

from collections.abc import Iterator, Mapping

import numpy as np
import streamlit as st

from woundtrack.core.errors import InputError
from woundtrack.core.labels import Tissue
from woundtrack.core.wording import TISSUE_NAMES, UNKNOWN, percent
from woundtrack.dashboard.markup import anchor, line
from woundtrack.dashboard.predictions.address import url_with
from woundtrack.dashboard.predictions.choices import Browsing
from woundtrack.dashboard.predictions.markup import (
    SHARE_ERROR_UNIT,
    captioned,
    colour_key,
    score_words,
    show_heading,
    show_table,
    steps_through,
    verdict_key,
)
from woundtrack.dashboard.session import palette
from woundtrack.research.dataset_index import ID
from woundtrack.research.masks import SOME_TISSUE, Mask
from woundtrack.research.photo_scores import Measure
from woundtrack.research.previews import UNKNOWN_COLOUR, Preview, close_up
from woundtrack.research.runs import Run
from woundtrack.research.score_tables import Table, score_text
from woundtrack.research.scores import THREE, iou, shares

_SIDE = 560


def case_in_url(run: Run) -> int | None:
    if (number := st.query_params.get("case")) is None:
        return None
    if number not in map(str, range(1, len(run.photos) + 1)):
        raise InputError("This run has no such photo.")
    return int(number) - 1


def show_case(browsing: Browsing, at: int) -> None:
    photo, places = browsing.run.photos[at], {"Prediction": (browsing.run, at)}
    if browsing.second and at in browsing.pairs:
        places["Second prediction"] = browsing.second, browsing.pairs[at]
    show_heading(photo.id, *_steps(browsing, at))
    if browsing.second and at not in browsing.pairs:
        st.info("The second run did not score this photo against the same labels.")
    previews = {name: Preview.read(run.folder, own) for name, (run, own) in places.items()}
    facts = (f"{name}: {value}" for name, value in photo.columns.items() if value and name != ID)
    pictures, scores = st.columns([1 + len(places), 2], gap="medium")
    with pictures.container(key="case"):
        _show_pictures(previews)
    with scores:
        st.html(line(*facts, "flagged for checking" * photo.flagged))
        if rows := list(_score_rows(places)):
            show_table(Table(["Score", *places], rows, ()))
        if rows := list(_share_rows(places)):
            show_table(Table(["Share of the three", "Truth", *places], rows, [SHARE_ERROR_UNIT]))


def _steps(browsing: Browsing, at: int) -> Iterator[str]:
    if at in browsing.chosen:
        yield steps_through(browsing.chosen, at, lambda to: url_with(case=to + 1))
    if "whole" in st.query_params:
        yield anchor(url_with(whole=None), "Close-up")
    else:
        yield anchor(url_with(whole=1), "Whole photo")


def _show_pictures(previews: Mapping[str, Preview]) -> None:
    colours, first = palette(), next(iter(previews.values()))
    box = first.whole if "whole" in st.query_params else close_up(*previews.values())
    close = first.cropped(box, _SIDE)
    pictures = {"Photo": close.pixels, _caption("Truth", first.truth): close.truth_overlay(colours)}
    for (name, whole), errors in zip(previews.items(), ("Errors", "Second errors"), strict=False):
        close = whole.cropped(box, _SIDE)
        pictures[_caption(name, whole.predicted)] = close.predicted_overlay(colours)
        pictures[errors] = close.error_map()
    tissues = [(TISSUE_NAMES[tissue], colours.rgb(tissue)) for tissue in Tissue]
    keys = colour_key("Tissue", [*tissues, ("Not scored", UNKNOWN_COLOUR)]) + verdict_key()
    st.html(captioned(pictures) + keys)


def _caption(name: str, labels: Mask) -> str:
    """Says why a picture has no tint."""
    if np.isin(labels, list(Tissue)).any():
        return name
    return f"{name}: {'outline only' if (labels == SOME_TISSUE).any() else 'no wound'}"


def _score_rows(places: Mapping[str, tuple[Run, int]]) -> Iterator[list[str]]:
    for measure in dict.fromkeys(one for run, _ in places.values() for one in run.scores):
        cells = [_score_cell(run, measure, at) for run, at in places.values()]
        if set(cells) != {UNKNOWN}:
            yield [measure.label, *cells]


def _score_cell(run: Run, measure: Measure, at: int) -> str:
    words = score_words(run, measure, at)
    if measure.of and measure in run.scores and np.isfinite(dice := run.scores[measure][at]):
        return f"{words}\nIoU {score_text(float(iou(dice)))}"
    return words


def _share_rows(places: Mapping[str, tuple[Run, int]]) -> Iterator[list[str]]:
    true, found = shares(np.array([run.counts[at] for run, at in places.values()]))
    if np.isfinite(true).any():
        for tissue, own in zip(THREE, np.vstack([true[0], found]).T, strict=True):
            yield [
                TISSUE_NAMES[tissue],
                *(UNKNOWN if np.isnan(x) else percent(100 * x) for x in own),
            ]
