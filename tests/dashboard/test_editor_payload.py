import json
import zlib
from dataclasses import asdict, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from woundtrack.core.geometry import Size
from woundtrack.core.labels import LabelMap
from woundtrack.core.manual_scale import scale_from_ruler
from woundtrack.core.photo import Photo
from woundtrack.dashboard.editor import Tracing, payload
from woundtrack.dashboard.editor.backend import Backend
from woundtrack.dashboard.editor.draft import read_draft
from woundtrack.dashboard.editor.payload import Envelope
from woundtrack.dashboard.editor.rows import from_rows, to_rows

SIZE = Size(12, 8)
RULER = scale_from_ruler((0.1, 0.2), (10.7, 3.3), 1.3)
NOTHING = Tracing(LabelMap.empty(SIZE))

label_arrays = arrays(np.uint8, SIZE[::-1], elements=st.integers(0, 4))
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=8,
)


def backend_on(start=NOTHING, drafts=None, *, key="visit-1", grey=90):
    photo = Photo.from_pixels(np.full((*SIZE[::-1], 3), grey, np.uint8))
    on_draft = (drafts if drafts is not None else []).append
    return Backend(photo, start, start, key, None, on_draft, lambda _, outline: outline)


def ask(backend, body):
    message = json.loads(json.dumps({"target": backend.target, "id": "1", "body": body}))
    return backend.answer(Envelope.addressed_to(backend.target, message))


def submit(backend, kind="save", **edit):
    edit = {"rows": {}, "scale": None, "head_degrees": None, **edit}
    return ask(backend, {"kind": kind, "start": backend.start.fingerprint, "edit": edit})


def test_rows_list_where_the_label_changes():
    labels = LabelMap.from_array(np.array([[0, 0, 0, 0], [0, 1, 1, 3], [2, 0, 2, 0]], np.uint8))
    assert to_rows(labels) == {1: [1, 1, 3, 3, 4, 0], 2: [0, 2, 1, 0, 2, 2, 3, 0]}


@given(label_arrays)
def test_rows_keep_every_pixel(array):
    assert np.array_equal(from_rows(to_rows(LabelMap.from_array(array)), SIZE).to_array(), array)


@given(label_arrays, st.none() | st.just(RULER), st.none() | st.floats(0, 360))
def test_saving_what_was_opened_changes_nothing(array, scale, head):
    start, drafts = Tracing(LabelMap.from_array(array), scale, head), []
    backend = backend_on(start, drafts)
    saved = submit(backend, **{**backend.contents()["start"], "rows": {}}).saved
    assert (saved.labels, saved.scale, saved.head_degrees) == (start.labels, scale, head)
    assert drafts == [b""]


@given(label_arrays, label_arrays, st.sets(st.integers(0, SIZE.height - 1)))
def test_only_the_rows_sent_change_and_the_draft_holds_the_whole(before, drawn, ys):
    drafts, rows = [], to_rows(LabelMap.from_array(drawn))
    backend = backend_on(Tracing(LabelMap.from_array(before)), drafts)
    saved = submit(backend, rows={y: rows.get(y, []) for y in ys}, head_degrees=90).saved
    expected = before.copy()
    expected[list(ys)] = drawn[list(ys)]
    assert np.array_equal(saved.labels.to_array(), expected)
    assert read_draft(drafts[0], backend.target, SIZE).fingerprint == saved.fingerprint


@pytest.mark.parametrize(
    "edit",
    [
        {"rows": {0: [1, 5, 3, 0]}},
        {"rows": {0: [1, 1, 13, 0]}},
        {"rows": {0: [-1, 1, 3, 0]}},
        {"rows": {0: [3, 1, 1, 0]}},
        {"rows": {0: [1, 1]}},
        {"rows": {0: [1, 0]}},
        {"rows": {0: [1, 1, 3]}},
        {"rows": {0: [1.5, 1, 3, 0]}},
        {"rows": {8: [1, 1, 3, 0]}},
        {"rows": {-1: [1, 1, 3, 0]}},
        {"head_degrees": float("nan")},
        {"scale": asdict(replace(RULER, homography=((0, 0, 0),) * 3))},
        {"scale": asdict(replace(RULER, homography=((1, 0), (0, 1))))},
        {"scale": asdict(replace(RULER, points=((float("inf"), 0), (1, 1))))},
        {"scale": asdict(replace(RULER, points=()))},
        {"scale": asdict(replace(RULER, method="guess"))},
    ],
)
def test_an_impossible_edit_is_refused(edit):
    drafts = []
    reply, saved = submit(backend_on(drafts=drafts), **edit)
    assert (list(reply), saved, drafts) == (["error"], None, [])


def test_an_oversized_edit_is_refused(monkeypatch):
    monkeypatch.setattr(payload, "MAX_ROW_NUMBERS", 4)
    assert "error" in submit(backend_on(), rows={0: [1, 1, 3, 0]}).reply


@given(st.sampled_from(["rows", "scale", "head_degrees"]), json_values)
def test_any_json_is_saved_or_refused(field, value):
    reply, saved = submit(backend_on(), **{field: value})
    assert ("error" in reply) == (saved is None)


@given(st.lists(st.tuples(st.floats(), st.floats()), max_size=5), st.lists(st.floats(), max_size=3))
def test_any_points_give_a_scale_or_a_reason(points, lengths):
    reply = ask(backend_on(), {"kind": "scale", "points": points, "lengths_cm": lengths}).reply
    assert list(reply) in (["scale"], ["error"])


@given(st.tuples(*[st.integers(-30, 30)] * 4))
def test_any_box_gives_a_picture_or_a_reason(box):
    assert {"jpeg", "error"} & set(ask(backend_on(), {"kind": "detail", "box": box}).reply)


@pytest.mark.parametrize("difference", [{"key": "visit-2"}, {"grey": 91}])
def test_work_cannot_land_on_another_photo_or_key(difference):
    drafts = []
    mine, other = backend_on(drafts=drafts), backend_on(**difference)
    submit(mine, "draft", rows={0: [1, 1, 3, 0]})
    assert replace(mine, draft=drafts[0]).contents()["draft"]["rows"] == {"0": [1, 1, 3, 0]}
    assert replace(other, draft=drafts[0]).contents()["draft"] is None
    message = {"target": mine.target, "id": "1", "body": {"kind": "load"}}
    assert Envelope.addressed_to(other.target, message) is None


def test_changes_to_an_older_start_are_asked_for_again():
    edit = {"rows": {0: [1, 1, 3, 0]}, "scale": None, "head_degrees": None}
    backend = backend_on(replace(NOTHING, head_degrees=90))
    reply, saved = ask(backend, {"kind": "save", "start": NOTHING.fingerprint, "edit": edit})
    assert (reply["stale"], saved) == (True, None)


@given(st.binary(), st.booleans())
def test_a_damaged_draft_is_no_draft(junk, compressed):
    assert read_draft(zlib.compress(junk) if compressed else junk, "target", SIZE) is None
