import csv
import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from woundtrack.cli.main import app
from woundtrack.core import analyze
from woundtrack.core.wording import format_area
from woundtrack.synthetic import SceneSpec, WoundSpec, render


@pytest.fixture(scope="module")
def scene():
    return render(SceneSpec(1, (WoundSpec(1, 4, mix=(1, 1, 1, 0)),), size=(800, 600)))


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    result = CliRunner().invoke(app, ["analyze", *map(str, arguments), "--out", "out"])
    assert result.exception is None or isinstance(result.exception, SystemExit)
    return result


def figures(folder, stem):
    return json.loads((folder / "out" / f"{stem}.json").read_text())


def rows(folder):
    return list(csv.DictReader((folder / "out/results.csv").read_text("utf-8-sig").splitlines()))


def test_every_file_shows_the_same_result(scene, tmp_path):
    scene.save(tmp_path / "heel.jpg")
    result = run("heel.jpg")
    written, (row,) = figures(tmp_path, "heel"), rows(tmp_path)
    labels = Image.open("out/heel.labels.png")
    counts = np.bincount(np.ravel(labels), minlength=5)[1:4]
    assert (result.exit_code, written["status"], written["warnings"]) == (0, "ok", [])
    assert (labels.mode, labels.size, Image.open("out/heel.overlay.jpg").size) == (
        *("L", (800, 600), (800, 600)),
    )
    shares = [written[f"{name}_pct"] for name in ("granulation", "slough", "eschar")]
    assert shares == pytest.approx(100 * counts / counts.sum(), abs=1e-3)
    assert written["area_cm2"] == float(row["area_cm2"]) == round(analyze("heel.jpg").area_cm2, 4)
    assert format_area(written["area_cm2"]) in result.stdout


def test_running_out_of_memory_is_named(scene, tmp_path, monkeypatch):
    def exhaust(*_):
        raise MemoryError

    scene.save(tmp_path / "heel.jpg")
    monkeypatch.setattr("woundtrack.cli.batch.open_photo", exhaust)
    result = run("heel.jpg")
    assert (result.exit_code, rows(tmp_path)[0]["error"]) == (1, "heel.jpg: not enough memory")


def test_the_palette_is_a_setting(scene, tmp_path, monkeypatch):
    scene.save(tmp_path / "heel.jpg")

    def slough_colour():
        run("heel.jpg")
        slough = np.asarray(Image.open("out/heel.labels.png")) == 2
        return np.asarray(Image.open("out/heel.overlay.jpg"))[slough].mean(axis=0)

    red, green, blue = slough_colour()
    assert red > green > blue + 50
    monkeypatch.setenv("WOUNDTRACK_PALETTE", "study")
    red, green, blue = slough_colour()
    assert green > max(red, blue) + 30


def test_bad_files_are_named_and_the_rest_still_run(scene, tmp_path):
    photos = tmp_path / "photos"
    photos.mkdir()
    contents = {"a.jpg": b"", "b.jpg": scene.jpeg()[:9000], "c.png": b"words", "d": scene.jpeg()}
    for name, content in {**contents, "notes.txt": b"words", "._d.jpg": b"\0\5"}.items():
        (photos / name).write_bytes(content)
    result = run("photos", "absent.jpg")
    assert result.exit_code == 1
    named = [line.split(": ")[1] for line in result.stderr.splitlines()]
    assert named == ["photos/a.jpg", "photos/b.jpg", "photos/c.png", "absent.jpg"]
    assert [row["status"] for row in rows(tmp_path)] == ["error", "error", "error", "ok", "error"]


def test_a_result_that_cannot_be_written_does_not_stop_the_rest(scene, tmp_path):
    Image.new("RGB", (70_000, 8)).save("long.png")
    (tmp_path / "out/blocked.overlay.jpg").mkdir(parents=True)
    for name in ("blocked.jpg", "heel.jpg"):
        scene.save(tmp_path / name)
    assert run("long.png", "blocked.jpg", "heel.jpg").exit_code == 1
    assert [row["status"] for row in rows(tmp_path)] == ["error", "error", "ok"]


def test_photos_of_one_name_keep_their_own_results(scene, tmp_path):
    for folder, name in [("one", "IMG.jpg"), ("two", "img.jpg"), ("later", "IMG.jpg")]:
        (tmp_path / folder).mkdir()
        (tmp_path / folder / name).write_bytes(scene.jpeg() + folder.encode())
    for arguments in (["one", "two"], ["later"], ["one"]):
        assert run(*arguments).exit_code == 0
    kept = {
        path.stem: figures(tmp_path, path.stem)["photo"] for path in tmp_path.glob("out/*.json")
    }
    assert len(kept) == 3
    assert kept["IMG"] == "one/IMG.jpg"
    assert set(kept.values()) == {"one/IMG.jpg", "two/img.jpg", "later/IMG.jpg"}


def test_results_inside_the_folder_are_not_taken_for_photos(scene, tmp_path):
    scene.save(tmp_path / "heel.jpg")
    run(".")
    run(".")
    assert [row["stem"] for row in rows(tmp_path)] == ["heel"]


def test_a_file_name_stays_text(scene, tmp_path):
    scene.save(tmp_path / "=[bold]é.jpg")
    assert "=[bold]é.jpg" in run("=[bold]é.jpg").stdout
    assert rows(tmp_path)[0]["photo"] == "'=[bold]é.jpg"


def test_a_given_outline_and_ruler_set_the_area(scene, tmp_path):
    scene.save(tmp_path / "heel.jpg")
    mask = np.zeros((600, 800), np.uint8)
    mask[100:200, 100:400] = 1
    Image.fromarray(mask).save("mask.png")
    assert run("heel.jpg", "--outline", "mask.png", "--ruler", "0,0,500,0,5").exit_code == 0
    written = figures(tmp_path, "heel")
    assert (written["area_cm2"], written["length_cm"], written["width_cm"]) == (3, 1, 3)
    assert written["scale_method"] == "ruler"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--models", "nowhere"], "not a usable model set"),
        (["--outline", "small.png"], "8 × 8"),
        (["--ruler", "0,0,3000,0,5"], "outside its 800 × 600"),
        (["heel.jpg", "--ruler", "0,0,300,0,5"], "of one photo"),
        (["heel.jpg", "--outline", "small.png"], "outlines one photo"),
        (["heel.jpg", "--outline", "."], "cannot be told apart"),
        (["--ruler", "1,2,3"], "5 numbers"),
        (["--ruler", "1,2,1,2,5"], "too close"),
    ],
)
def test_a_bad_option_names_its_cause(scene, tmp_path, options, cause):
    scene.save(tmp_path / "heel.jpg")
    Image.new("L", (8, 8)).save("small.png")
    result = run("heel.jpg", *options)
    assert result.exit_code != 0
    assert cause in result.stderr


def test_help_imports_nothing_heavy():
    code = "import sys, woundtrack.cli.main; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"cv2", "numpy", "onnxruntime", "pydantic", "streamlit"} & set(imported)
