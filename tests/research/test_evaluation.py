import csv
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from tests.research.sets import make_set, save, woundtrack
from woundtrack.research.demo import draw_dataset
from woundtrack.research.previews import Preview, Verdict
from woundtrack.research.workspace import Workspace

WITHOUT_TRAINING = """
import sys
import woundtrack.cli.main, woundtrack.dashboard.predictions.overview, woundtrack.research.splits
woundtrack.cli.main.app(standalone_mode=False)
assert not {"torch", "sklearn"} & set(sys.modules)
"""


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sets") / "drawn"
    draw_dataset(folder, 4, (320, 240))
    return folder


@pytest.fixture(scope="module")
def run(drawn):
    out = drawn.with_name("run")
    arguments = ["evaluate", drawn, "--split", "test", "--out", out, "--by", "Photo"]
    subprocess.run([sys.executable, "-c", WITHOUT_TRAINING, *arguments], check=True)
    return out


def metrics(folder):
    return json.loads((folder / "metrics.json").read_text())


def pixels(path):
    return np.asarray(Image.open(path))


def test_scores_agree_with_those_worked_out_from_the_files_of_analyze(drawn, run, tmp_path):
    woundtrack("analyze", drawn / "images", "--out", tmp_path)
    ids = sorted(path.stem for path in (drawn / "images").iterdir())
    found = np.array([pixels(tmp_path / f"{id}.labels.png") for id in ids])
    true = np.array([pixels(drawn / "tissue" / f"{id}.png") for id in ids])
    assert (found == [pixels(run / "labels/drawn" / f"{id}.png") for id in ids]).all()
    rows = list(csv.DictReader((run / "photos.csv").read_text("utf-8-sig").splitlines()))
    for name, values in (("wound", [1, 2, 3, 4]), ("granulation", [1]), ("slough", [2])):
        a, b = np.isin(true, values), np.isin(found, values)
        both, either, has = (a & b).sum((1, 2)), (a | b).sum((1, 2)), a.any((1, 2))
        each = 2 * both[has] / (both + either)[has]
        expected = {
            "dice_pooled": 2 * both.sum() / (a.sum() + b.sum()),
            "dice_per_photo": each.mean(),
            "iou_pooled": both.sum() / either.sum(),
            "iou_per_photo": (both[has] / either[has]).mean(),
        }
        assert 0.1 < expected["dice_pooled"] < 1
        scores = metrics(run)[name]
        assert {key: scores[key] for key in expected} == pytest.approx(expected, abs=1e-4)
        listed = [float(row[f"{name}_dice"]) for row in rows if row[f"{name}_dice"]]
        assert listed == pytest.approx(each, abs=1e-4)
    shares = [json.loads((tmp_path / f"{id}.json").read_text())["slough_pct"] or 0 for id in ids]
    true_shares = (true == 2).sum((1, 2)) / np.isin(true, [1, 2, 3]).sum((1, 2))
    error = np.abs(np.array(shares) / 100 - true_shares).mean()
    assert metrics(run)["slough"]["share_error"] == pytest.approx(error, abs=1e-3)
    dark = metrics(run)["by"]["photo"]["dark"]
    assert (dark["photos"], dark["wound"]["dice_pooled"]) == (1, float(rows[1]["wound_dice"]))


def test_an_unreadable_photo_gives_no_score_and_spares_the_earlier_run(drawn, run, tmp_path):
    broken, out = shutil.copytree(drawn, tmp_path / "set"), shutil.copytree(run, tmp_path / "run")
    (broken / "images/scene-02.jpg").write_text("not a photo")
    save(broken / "wound/scene-04.png", np.zeros((5, 5), np.uint8))
    output = woundtrack("evaluate", broken, "--out", out, fails=True)
    assert all(words in output for words in ("scene-02.jpg", "scene-04.png", "Nothing was scored"))
    assert metrics(out) == metrics(run)


def test_what_cannot_be_scored_is_refused(drawn, tmp_path):
    (tmp_path / "labels").mkdir()
    for options, words in (
        ([], "labels is not part of a run"),
        (["--split", "val"], "Its splits: test"),
        (["--by", "ward"], "There are: id, split, group, photo"),
        (["--outline-given", "--no-intersection"], "always intersected"),
        ([drawn], "two data sets are called drawn"),
    ):
        assert words in woundtrack("evaluate", drawn, "--out", tmp_path, *options, fails=True)


def test_pooling_ablations_and_comparison(drawn, run, tmp_path):
    empty, out = make_set(tmp_path / "skin", [("scene-01", "test", "", [])]), tmp_path / "out"
    woundtrack("evaluate", drawn, empty, "--out", out, "--true-boxes")
    by_set = metrics(out)["by"]["set"]
    assert (by_set["drawn"]["photos"], by_set["skin"]["wound"]["invented"]) == (4, 0)
    output = woundtrack("compare", run, out, "--out", tmp_path / "compared.json")
    assert "1 only in the second" in output
    wound = json.loads((tmp_path / "compared.json").read_text())["differences"]["wound_dice"]
    gain = by_set["drawn"]["wound"]["dice_per_photo"] - metrics(run)["wound"]["dice_per_photo"]
    assert wound["difference"] == pytest.approx(gain, abs=2e-4)
    assert wound["test"] != "identical"

    woundtrack("evaluate", drawn, "--out", out, "--no-intersection")
    assert "wound" not in metrics(out)
    assert not (out / "labels/skin").exists()
    usual, whole = (pixels(folder / "labels/drawn/scene-01.png") for folder in (run, out))
    assert (whole[usual > 0] == usual[usual > 0]).all()
    assert np.count_nonzero(whole) > 2 * np.count_nonzero(usual) > 0


def test_the_workspace_takes_copies_and_overwrites_nothing(drawn, run, tmp_path):
    for folder in (drawn, run):
        woundtrack("workspace", "add", folder, "--data", tmp_path)
    workspace = Workspace(tmp_path)
    woundtrack("dataset", "check", workspace.datasets["drawn"])
    assert "identical" in woundtrack("compare", run, workspace.runs["run"])
    for options in ([run], [run, "--name", "../x"], [drawn / "images"]):
        woundtrack("workspace", "add", *options, "--data", tmp_path, fails=True)


def test_the_error_map_judges_only_what_the_truth_knows():
    truth = np.array([[0, 0, 1, 1, 1, 254, 254, 255]], np.uint8)
    found = np.array([[0, 1, 1, 2, 0, 3, 0, 1]], np.uint8)
    verdicts = Preview(np.zeros((1, 8, 3), np.uint8), truth, found).verdicts()
    assert {verdict: np.flatnonzero(where).tolist() for verdict, where in verdicts.items()} == {
        Verdict.EXTRA: [1],
        Verdict.RIGHT: [2, 5],
        Verdict.WRONG_TISSUE: [3],
        Verdict.MISSED: [4, 6],
    }
