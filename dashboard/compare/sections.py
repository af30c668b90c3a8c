"""Choosing two visits, and showing their photos and what changed."""

from collections.abc import Iterator
from html import escape
from io import BytesIO

import numpy as np
import streamlit as st
from PIL import Image

from woundtrack.core.healing.comparison import Comparison, visit_labels
from woundtrack.core.same_scale import Shot, at_same_scale
from woundtrack.core.wording import UNKNOWN
from woundtrack.dashboard import routes
from woundtrack.dashboard.compare.viewer import show_views
from woundtrack.dashboard.markup import anchor, table
from woundtrack.dashboard.session import actor, clinic
from woundtrack.records.errors import MissingFileError
from woundtrack.records.inputs import PhotoRole
from woundtrack.records.photo_views import FiledPhoto
from woundtrack.records.photos import read_photo
from woundtrack.records.revisions import load_correction
from woundtrack.records.views import WoundChart

_PARAMETERS = {"a": "From", "b": "To"}


def choose_visits(chart: WoundChart) -> list[str]:
    """The two in the URL, or else the first and the last."""
    labels = visit_labels(chart.course)
    ids = list(labels)
    asked = [st.query_params.get(name) for name in _PARAMETERS]
    if any(one and one not in labels for one in asked):
        st.warning(
            "This link names a visit that is not among this wound's confirmed visits. "
            "Another is shown in its place."
        )
    chosen = [one if one in labels else ids[-end] for end, one in enumerate(asked)]
    with st.container(horizontal=True, wrap=False, width=560):
        for (name, label), visit_id in zip(_PARAMETERS.items(), chosen, strict=True):
            key = f"compare/{chart.wound.id}/{name}"
            # The URL leads, so that the back button brings the last pair back.
            st.session_state[key] = visit_id
            st.selectbox(
                label,
                ids[::-1],
                format_func=labels.__getitem__,
                key=key,
                on_change=_put_in_url,
                args=(chart.wound.id,),
            )
    return chosen


def _put_in_url(wound_id: str) -> None:
    st.query_params.update({n: st.session_state[f"compare/{wound_id}/{n}"] for n in _PARAMETERS})


def show_photos(chart: WoundChart, comparison: Comparison) -> None:
    """At the same true scale where both have one. Says what stands in the way where not."""
    shots, captions, obstacles, assumed = [], [], [], []
    for caption, photo in _photos(chart, comparison):
        if not (photo and photo.confirmed):
            obstacles.append(f"The visit of {caption} has no measured photo.")
            continue
        try:
            shot = _shot(photo, photo.confirmed.number)
        except MissingFileError as error:
            obstacles.append(f"The photo of {caption} cannot be shown. {error}")
            continue
        if not shot.scale:
            obstacles.append(f"The photo of {caption} has no scale, so do not judge size from it.")
        elif not shot.labels.box.area:
            st.info(f"No wound is outlined on the photo of {caption}.")
        if shot.scale and photo.confirmed.result.head_degrees is None:
            assumed.append(caption)
        shots.append(shot)
        captions.append(caption)
    if obstacles:
        needs = "The swipe and outline views need two photos with a scale." if shots else ""
        st.info(" ".join([*obstacles, needs]), icon=":material/no_photography:")
    if shots:
        show_views(at_same_scale(shots), captions, key=f"views-{chart.wound.id}")
    if not obstacles:
        head = "The head is at the top."
        if assumed:
            head = f"The head is assumed to be at the top for {' and '.join(assumed)}."
        st.caption(f"Both at the same true scale, seen square on and centred on the wound. {head}")


def show_changes(chart: WoundChart, comparison: Comparison) -> None:
    ids = (comparison.earlier.visit_id, comparison.later.visit_id)
    headings = [
        anchor(routes.VISIT.url(visit=visit_id), caption)
        for visit_id, (caption, _) in zip(ids, _photos(chart, comparison), strict=True)
    ]
    rows = [
        [escape(cell or UNKNOWN) for cell in (row.label, row.earlier, row.later, row.change)]
        for row in comparison.rows
    ]
    if rows:
        st.header("Changes")
        st.html(table(["Measure", *headings, "Change"], rows, "wt-changes"))
        st.caption(f"{UNKNOWN} means not assessed, or not comparable.")


def _photos(chart: WoundChart, comparison: Comparison) -> Iterator[tuple[str, FiledPhoto | None]]:
    """The earlier and later captions, each with the photo that the comparison's figures are of."""
    labels = visit_labels(chart.course)
    for seen in (comparison.earlier, comparison.later):
        visit = chart.visit(seen.visit_id)
        assert visit
        counted = visit.counted_photos
        photo = counted[-1 if seen.tracing else 0] if counted else None
        if photo and photo.role is not PhotoRole.MEASURED:
            yield f"{labels[visit.id]} ({photo.role.label.lower()})", photo
        else:
            yield labels[visit.id], photo


def _shot(photo: FiledPhoto, revision: int) -> Shot:
    correction = load_correction(clinic(), actor(), photo.id, revision)
    pixels = np.asarray(Image.open(BytesIO(read_photo(clinic(), actor(), photo.id))))
    figures = photo.revisions[revision].result.measurement.total
    # A scale that gave the wound no size cannot give its picture one.
    scale = None if figures and not figures.dimensions else correction.scale
    return Shot(pixels, correction.labels, scale, correction.head_degrees or 0)
