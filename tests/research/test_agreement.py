import csv
import json

import numpy as np
import pytest
from PIL import Image

from tests.research.sets import woundtrack
from woundtrack.core.labels import LabelMap
from woundtrack.research.agreement.exports import read_exports
from woundtrack.research.agreement.figures import Agreement, ShareRule
from woundtrack.research.agreement.icc import icc
from woundtrack.research.agreement.panel import Panel, RatedPhoto
from woundtrack.research.agreement.votes import Region, Votes

SHROUT_AND_FLEISS = np.array(
    [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]], float
)


def votes(*rows, refined=None):
    """Each rater's labels of a photo one pixel high, as digits."""

    def labels(row):
        return LabelMap.from_array(np.array([list(map(int, row))], np.uint8))

    return Votes.of(list(map(labels, rows)), refined and labels(refined))


def summary(*photos, **rule):
    raters = dict.fromkeys("ABCDE"[: photos[0].raters], len(photos))
    panel = Panel(raters, [RatedPhoto("", ())] * len(photos), {})
    return Agreement(panel, [one.tally() for one in photos], ShareRule(**rule)).summary()


def task(image, *stripes, size=(100, 50), rater=1):
    """Each stripe is a label, and where it starts and ends across the photo in percent."""
    result = [
        {
            "type": "polygonlabels",
            "original_width": size[0],
            "original_height": size[1],
            "value": {"points": [[a, 0], [b, 0], [b, 100], [a, 100]], "polygonlabels": [label]},
        }
        for label, a, b in stripes
    ]
    return {"data": {"image": image}, "annotations": [{"completed_by": rater, "result": result}]}


def exports(folder, **tasks):
    folder.mkdir(exist_ok=True)
    for rater, own in tasks.items():
        numbered = [one | {"id": at} for at, one in enumerate(own)]
        (folder / f"{rater}.json").write_text(json.dumps(numbered), "utf-8-sig")
    return folder


def run(folder, *options):
    woundtrack("agreement", folder, "--out", folder.parent / "out", *options)
    return json.loads((folder.parent / "out/agreement.json").read_text())


def test_the_icc_of_shrout_and_fleiss():
    result = icc(SHROUT_AND_FLEISS)
    assert result.value == pytest.approx(0.71, abs=0.005)
    # From their mean squares, 11.24 and 1.02, and the tables' F of 3.576 and 6.428.
    low, high = 11.24 / 1.02 / 3.576, 11.24 / 1.02 * 6.428
    assert result.interval == pytest.approx([(f - 1) / (f + 3) for f in (low, high)], abs=0.002)


def test_the_interval_covers_the_truth_95_times_in_100():
    rng = np.random.default_rng(0)
    samples = rng.normal(size=(2000, 8, 1)) + rng.normal(size=(2000, 8, 3)) + [0, 2, 5]
    covered = [low < 0.5 < high for low, high in (icc(one).interval for one in samples)]
    assert np.mean(covered) == pytest.approx(0.95, abs=0.015)


@pytest.mark.parametrize(
    ("scores", "reason"),
    [
        ([[1], [2], [3]], "two raters"),
        ([[1, 2], [3, 4], [5, np.nan]], "3 photos"),
        ([[0.1, 0.3]] * 7, "do not differ"),
    ],
)
def test_no_icc_has_a_reason(scores, reason):
    result = icc(np.array(scores, float))
    assert (result.value, result.interval) == (None, None)
    assert reason in result.reason


def test_the_published_values_of_lutseg(shared_data, monkeypatch):
    monkeypatch.setattr("woundtrack.research.agreement.exports.LONGEST_SIDE", 640)
    panel = read_exports(shared_data / "lutseg-raters")
    tallies = [photo.votes().tally() for photo in panel.photos]
    figures = Agreement(panel, tallies, ShareRule(all_labels=True)).summary()
    published = {"epithelial": 0.38, "slough": 0.55, "granulation": 0.51, "eschar": 0.63}
    assert (len(figures["raters"]), figures["photos"]) == (5, 46)
    assert {key: figures["icc"][key] for key in published} == pytest.approx(published, abs=0.02)


def test_overlap_where_empty_against_empty_is_undefined():
    figures = summary(votes("1122", "1100", "0110"), votes("0000", "0000", "0000"))
    wound, slough, eschar = (figures[key] for key in ("wound", "slough", "eschar"))
    assert [pair["iou"] for pair in wound["pairs"]] == pytest.approx([1 / 2, 1 / 2, 1 / 3])
    assert (wound["pairwise_iou"], wound["all_rater_iou"]) == pytest.approx((4 / 9, 1 / 4))
    assert wound["consensus_iou"] == pytest.approx({"A": 3 / 4, "B": 2 / 3, "C": 2 / 3})
    assert [pair["iou"] for pair in slough["pairs"]] == [0, 0, None]
    assert (eschar["pairwise_iou"], eschar["reason"]) == (None, "no rater marked it")
    assert (wound["photos"], eschar["photos"]) == (1, 0)


def test_the_majority_its_ties_and_a_refinement():
    rows = "111114", "112200", "001204", "003001"
    assert votes(*rows).consensus.to_array().tolist() == [[0, 0, 1, 2, 0, 4]]
    assert votes("1241", "2310").consensus.to_array().tolist() == [[2, 3, 1, 0]]
    refined = summary(votes("1100", "1110", refined="0111"))["wound"]
    assert refined["consensus_iou"] == {"A": 1 / 4, "B": 2 / 4}


@pytest.mark.parametrize("seed", range(10))
def test_a_tally_is_what_whole_masks_give_in_any_order(seed):
    rng = np.random.default_rng(seed)
    masks = np.zeros((rng.integers(2, 6), 12, 16), np.uint8)
    for mask, (top, left) in zip(masks, rng.integers(0, 12, (5, 2)), strict=False):
        part = mask[top : top + 7, left : left + 9]
        part[:] = rng.integers(0, 5, part.shape)
    ratings = list(map(LabelMap.from_array, masks))
    consensus, tally = Votes.of(ratings[::-1]).consensus.to_array(), Votes.of(ratings).tally()
    assert np.array_equal(consensus > 0, (masks > 0).mean(axis=0) > 0.5)
    for region in Region:
        flat = region.of(np.array([*masks, consensus])).reshape(len(masks) + 1, -1).astype(int)
        assert np.array_equal(tally.shared[region], flat @ flat.T)


def test_the_rules_for_shares():
    rows = [
        ("1124", "1224"),
        ("1222", "1224"),
        ("1112", "1122"),
        ("1111", "1112"),
        ("4444", "1444"),
    ]
    photos = [votes(*pair) for pair in rows]
    three = np.array([[1 / 3, 2 / 3], [3 / 4, 2 / 3], [1 / 4, 1 / 2], [0, 1 / 4]])
    of_all = np.array([[1, 2], [3, 2], [1, 2], [0, 1], [0, 0]]) / 4
    usual = summary(*photos)
    assert usual["icc"]["slough"] == pytest.approx(icc(three).value)
    assert "marked no granulation, slough or eschar: 1." in usual["notes"][0]
    assert summary(*photos, only_marked=True)["icc"]["slough"] == pytest.approx(
        icc(three[:3]).value
    )
    assert summary(*photos, all_labels=True)["icc"]["slough"] == pytest.approx(icc(of_all).value)


def test_the_command_matches_photos_by_name_and_says_what_it_left_out(tmp_path):
    outline = "wound_outline", 0, 40
    folder = exports(
        tmp_path / "exports",
        ann=[
            task("/data/upload/1/0a1b2c3d-heel_1.jpg", outline, ("fibrin", 20, 60)),
            task("only.jpg", outline),
            *[task("twice.jpg", outline)] * 2,
            task("turned.jpg", outline),
            task("=none.jpg"),
        ],
        bo=[
            task("=none.jpg"),
            task("turned.jpg", outline, size=(50, 100)),
            task("twice.jpg", outline),
            task("C:\\photos\\heel 1.jpg", ("Slough", 20, 60), size=(200, 100)),
        ],
    )
    run(folder)
    figures = run(folder)
    assert (figures["raters"], figures["photos"]) == ({"ann": 5, "bo": 4}, 2)
    assert list(figures["left_out"].values()) == [["only.jpg"], ["turned.jpg"], ["twice.jpg"]]
    assert figures["wound"]["pairwise_iou"] == pytest.approx(1 / 3)
    assert figures["slough"]["pairwise_iou"] == pytest.approx(1 / 2)
    assert figures["icc"] == {"granulation": None, "slough": None, "eschar": None}
    tissue = np.asarray(Image.open(tmp_path / "out/consensus/tissue/heel 1.png"))
    assert tissue.shape == (100, 200)
    assert tissue[0].tolist() == [0] * 40 + [2] * 40 + [0] * 120
    assert (tmp_path / "out/maps/heel 1.png").exists()
    rows = list(csv.DictReader((tmp_path / "out/photos.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["photo"], row["slough_share"]) for row in rows[1:3]] == [
        ("'=none.jpg", ""),
        ("heel 1.jpg", "1.0"),
    ]


def test_namesakes_in_different_folders_stay_apart(tmp_path):
    first, second = ("wound", 0, 10), ("wound", 50, 60)
    folder = exports(
        tmp_path / "exports",
        ann=[task("x/p1/1.jpg", first), task("x/p2/1.jpg", second)],
        bo=[task("y/p2/1.jpg", second), task("y/p1/1.jpg", first)],
    )
    figures = run(folder)
    assert (figures["photos"], figures["wound"]["pairwise_iou"]) == (2, 1)
    assert figures["notes"][-1] == "ann and bo have the very same labels on every photo."


def test_one_rater_or_no_common_photo_gives_no_number(tmp_path):
    folder = exports(tmp_path / "exports", ann=[task("a.jpg", ("slough", 0, 10))])
    alone = run(folder)["wound"]
    apart = run(exports(folder, bo=[task("b.jpg", ("slough", 0, 10))]))["wound"]
    for wound, reason in ((alone, "two raters"), (apart, "no photo")):
        assert {
            wound["pairwise_iou"],
            wound["all_rater_iou"],
            *wound["consensus_iou"].values(),
        } == {None}
        assert reason in wound["reason"]


def test_one_project_with_several_annotators_and_labels_of_its_own(tmp_path):
    drawn = [task("a.jpg", ("wound", 0, 40), ("rim", 0, 10 * who), rater=who) for who in (1, 2)]
    folder = exports(tmp_path / "exports", project=drawn)
    assert '"rim"' in woundtrack("agreement", folder, "--out", tmp_path / "out", fails=True)
    figures = run(folder, "--label", "rim=epithelial")
    assert list(figures["raters"]) == ["project (1)", "project (2)"]
    assert figures["epithelial"]["pairwise_iou"] == 1 / 2
    assert run(folder, "--label", "rim=outside")["wound"]["pairwise_iou"] == pytest.approx(2 / 3)
    assert run(folder, "--label", "rim=unknown")["wound"]["pairwise_iou"] == 1


def test_bad_input_is_named_and_nothing_is_lost(tmp_path):
    arguments = "agreement", tmp_path / "exports", "--out", tmp_path
    assert "not a folder of Label Studio" in woundtrack(*arguments, fails=True)
    exports(tmp_path / "exports", ann=[task("a.jpg")])
    (tmp_path / "photos.csv").write_text("mine")
    assert "another folder" in woundtrack(*arguments, fails=True)
    assert (tmp_path / "photos.csv").read_text() == "mine"
    (tmp_path / "exports/bo.json").write_text("[{")
    assert "bo.json" in woundtrack(*arguments, fails=True)
