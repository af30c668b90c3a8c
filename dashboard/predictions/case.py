"""One photo: its truth, and each run's prediction, error map and scores."""

from collections.abc import Iterator, Mapping
from html import escape
from io import BytesIO

import numpy as np
import streamlit as st
from PIL import Image

from woundtrack.core.errors import InputError
from woundtrack.core.geometry import Pixels
from woundtrack.core.labels import Tissue
from woundtrack.core.wording import TISSUE_NAMES, UNKNOWN, percent
from woundtrack.dashboard.markup import anchor, data_uri, line
from woundtrack.dashboard.predictions.address import url_with
from woundtrack.dashboard.predictions.choices import Browsing
from woundtrack.dashboard.predictions.markup import colour_key, show_table, verdict_key
from woundtrack.dashboard.session import palette
from woundtrack.dashboard.text import plain
from woundtrack.research.dataset_index import ID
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
    st.subheader(plain(photo.id))
    facts = (f"{name}: {value}" for name, value in photo.columns.items() if value and name != ID)
    flag = "flagged for checking" * photo.flagged
    st.html(f'{line(*facts, flag)}<div class="wt-steps">{"".join(_steps(browsing, at))}</div>')
    if browsing.second and at not in browsing.pairs:
        st.info("The second run did not score this photo against the same labels.")
    _show_pictures({name: Preview.read(run.folder, own) for name, (run, own) in places.items()})
    show_table(Table(["", *places], list(_score_rows(places)), ()))
    if rows := list(_share_rows(places)):
        show_table(Table(["Share of the three tissues", "Truth", *places], rows, ()))


def _steps(browsing: Browsing, at: int) -> Iterator[str]:
    if at in (chosen := browsing.chosen):
        rank = chosen.index(at)
        if rank:
            yield anchor(url_with(case=chosen[rank - 1] + 1), "← Worse")
        yield f"<span>{rank + 1} of {len(chosen)}</span>"
        if rank + 1 < len(chosen):
            yield anchor(url_with(case=chosen[rank + 1] + 1), "Better →")
    if "whole" in st.query_params:
        yield anchor(url_with(whole=None), "Close-up")
    else:
        yield anchor(url_with(whole=1), "Whole photo")


def _show_pictures(previews: Mapping[str, Preview]) -> None:
    colours, first = palette(), next(iter(previews.values()))
    box = first.whole if "whole" in st.query_params else close_up(*previews.values())
    first = first.cropped(box, _SIDE)
    pictures = {"Photo": first.pixels, "Truth": first.truth_overlay(colours)}
    for name, whole in previews.items():
        preview = whole.cropped(box, _SIDE)
        pictures[name] = preview.predicted_overlay(colours)
        pictures[name.replace("Prediction", "Errors").replace("prediction", "errors")] = (
            preview.error_map()
        )
    figures = "".join(_figure(*pair) for pair in pictures.items())
    tissues = [(TISSUE_NAMES[tissue], colours.rgb(tissue)) for tissue in Tissue]
    keys = colour_key([*tissues, ("Not scored", UNKNOWN_COLOUR)]) + verdict_key()
    st.html(f'<div class="wt-case wt-runs-{len(previews)}">{figures}</div>{keys}')


def _figure(caption: str, pixels: Pixels) -> str:
    jpeg = BytesIO()
    Image.fromarray(pixels).save(jpeg, "JPEG", quality=85, subsampling=0)
    picture = f'<img src="{data_uri(jpeg.getvalue())}" alt="{escape(caption)}">'
    return f"<figure>{picture}<figcaption>{escape(caption)}</figcaption></figure>"


def _score_rows(places: Mapping[str, tuple[Run, int]]) -> Iterator[list[str]]:
    for measure in dict.fromkeys(one for run, _ in places.values() for one in run.scores):
        scores = np.array(
            [
                run.scores[measure][at] if measure in run.scores else np.nan
                for run, at in places.values()
            ]
        )
        if np.isfinite(scores).any():
            cells = (
                score_text(score) + (f"\nIoU {score_text(overlap)}" if measure.of else "")
                for score, overlap in zip(scores, iou(scores), strict=True)
            )
            yield [measure.label, *cells]


def _share_rows(places: Mapping[str, tuple[Run, int]]) -> Iterator[list[str]]:
    true, found = shares(np.array([run.counts[at] for run, at in places.values()]))
    if np.isfinite(true).any():
        for tissue, own in zip(THREE, np.vstack([true[0], found]).T, strict=True):
            yield [
                TISSUE_NAMES[tissue],
                *(UNKNOWN if np.isnan(x) else percent(100 * x) for x in own),
            ]
