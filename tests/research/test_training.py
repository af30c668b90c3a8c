"""The whole of `train`, on a tiny network with random weights and a few drawn photos."""

import json

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from tests.research.sets import make_set, woundtrack
from woundtrack.cli.main import app
from woundtrack.models.model_set import SHIPPED
from woundtrack.models.network import Network
from woundtrack.synthetic import random_spec, render

torch = pytest.importorskip("torch", reason="training needs the research extra")

from transformers import Dinov2Config, Dinov2Model  # noqa: E402

from woundtrack.research.training.head import export_head, load_head  # noqa: E402
from woundtrack.research.training.loss import segmentation_loss  # noqa: E402
from woundtrack.research.training.recipe import find_recipe, read_recipe  # noqa: E402
from woundtrack.research.training.sampling import Sampler  # noqa: E402

RECIPE = """
name = "tiny"
seed = 0
pretrained = '{pretrained}'
taps = [1, 2]
head = {{views = 48, epochs = 6, batch = 8, learning_rate = 1e-2}}
sources = [{{name = "drawn", weight = 3, wide_share = 0.5}}, {{name = "synthetic", weight = 1}}]
refit = {{views = 16, epochs = 2, batch = 8, learning_rate = 1e-3, weights = [1, 0]}}
[tuning]
views = 16
epochs = 1
batch = 8
learning_rate = 1e-3
backbone_learning_rate = 1e-4
frozen_blocks = 1
[geometry]
multiple = 14
locate_side = 224
second_look_side = 280
crop_side = 224
crop_padding = 0.3
"""


def write_dataset(folder, splits):
    for part in ("images", "wound", "tissue"):
        (folder / part).mkdir(parents=True)
    index = ["id,split,group"]
    for number, split in enumerate(splits):
        spec = random_spec(number, size=(320, 240), marker=None, skin_margin_cm=1, distractors=())
        scene = render(spec)
        scene.save(folder / "images" / f"{number}.jpg")
        Image.fromarray(scene.labels > 0).convert("L").save(folder / "wound" / f"{number}.png")
        Image.fromarray(scene.labels).save(folder / "tissue" / f"{number}.png")
        index.append(f"{number},{split},{number}")
    (folder / "index.csv").write_text("\n".join(index))


def run(*arguments):
    result = CliRunner().invoke(app, [str(one) for one in arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output


def assert_head_matches_its_onnx(folder):
    pixels = render(random_spec(9, size=(196, 280))).pixels
    outputs = Network([folder / "backbone.onnx", folder / "head.onnx"])(pixels)
    head = load_head(folder / "head.safetensors").eval()
    with torch.no_grad():
        wound, tissue = head(torch.tensor(pixels)[None], torch.tensor(outputs["features"])[None])
    assert wound[0].numpy() == pytest.approx(outputs["wound"], abs=0.01)
    assert tissue[0].numpy() == pytest.approx(outputs["tissue"], abs=0.01)


def test_a_trained_set_learns_and_runs_in_the_pipeline(tmp_path, monkeypatch):
    drawn, out, recipe = tmp_path / "data/drawn", tmp_path / "set", tmp_path / "recipe.toml"
    write_dataset(drawn, ["train"] * 12 + ["val"] * 4 + ["test"])
    (drawn / "images/16.jpg").write_bytes(b"training would fail if it read a test photo")
    torch.manual_seed(0)
    config = Dinov2Config(hidden_size=16, num_hidden_layers=2, num_attention_heads=2)
    Dinov2Model(config).save_pretrained(tmp_path / "pretrained")
    recipe.write_text(RECIPE.format(pretrained=tmp_path / "pretrained"))

    out.mkdir()
    (out / "backbone.onnx").write_text("of an earlier set")

    def export_last(*arguments):
        assert (out / "backbone.onnx").read_bytes() == b"of an earlier set"
        export_head(*arguments)

    monkeypatch.setattr("woundtrack.research.training.train.export_head", export_last)
    run("train", drawn.parent, "--recipe", recipe, "--out", out, "--work", tmp_path / "work")
    run("evaluate", drawn, "--split", "val", "--models", out, "--out", tmp_path)
    metrics = json.loads((tmp_path / "metrics.json").read_text())
    assert metrics["model_version"].startswith("tiny-")
    assert metrics["wound"]["dice_pooled"] > 0.5
    assert_head_matches_its_onnx(out)


@pytest.mark.parametrize("recipe", ["without-pressure", "study"])
def test_a_patient_in_two_splits_stops_training(tmp_path, recipe):
    folder = make_set(tmp_path / "fuseg", [("a", "train", "p", [1]), ("b", "test", "P", [1])])
    data = folder if recipe == "study" else tmp_path
    said = woundtrack("train", data, "--recipe", recipe, "--out", tmp_path / "set", fails=True)
    assert "patient p is in more than one split" in said


def test_the_shipped_trainable_head_is_the_one_that_runs():
    assert_head_matches_its_onnx(SHIPPED)


def test_unknown_pixels_teach_nothing():
    logits = torch.zeros(1, 5, 4, 4, requires_grad=True)
    planes = torch.zeros(1, 6, 4, 4)
    planes[0, 0, 0] = planes[0, 2, 1] = planes[0, 5, 2] = 1
    segmentation_loss(logits[:, :1], logits[:, 1:], planes, (1.0,) * 4).backward()
    outline, tissue = logits.grad[0, 0, :, 0], logits.grad[0, 2, :, 0]
    assert outline.sign().tolist() == [1, -1, -1, 0]
    assert tissue.sign().tolist() == [0, -1, 0, 0]


def test_the_shipped_recipe_gives_the_same_views_each_time(shared_data):
    first, second = (Sampler(shared_data, read_recipe(find_recipe("shipped"))) for _ in range(2))
    assert all(np.array_equal(first(n)["pixels"], second(n)["pixels"]) for n in range(8))
    assert not np.array_equal(first(0)["pixels"], first(1)["pixels"])
