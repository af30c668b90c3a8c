"""Every architecture at its full depth on tiny views: trained, exported, and run as a model set."""

import json
import tomllib
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from typer.testing import CliRunner

from tests.research.test_training import run
from woundtrack.cli.main import app
from woundtrack.models.network import Network
from woundtrack.research.training.recipe import RECIPES, read_toml
from woundtrack.research.training.study import school as school_module
from woundtrack.research.training.study.architectures import AnyShape, build
from woundtrack.research.training.study.course import Course, pipeline_of
from woundtrack.research.training.study.recipe import StudyRecipe
from woundtrack.research.training.study.school import School
from woundtrack.synthetic import random_spec, render


def refusal(*arguments):
    result = CliRunner().invoke(app, [str(one) for one in arguments], catch_exceptions=False)
    assert result.exit_code == 1
    return result.output


@pytest.fixture(scope="module")
def study(data, recipe_text, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    (folder / "tiny.toml").write_text(recipe_text)
    arguments = data, "--recipe", folder / "tiny.toml", "--work", folder / "work"
    run("ablate", *arguments, "--out", folder / "scores")
    school = School(data, read_toml(folder / "tiny.toml", StudyRecipe), folder / "work")
    return SimpleNamespace(folder=folder, arguments=arguments, school=school)


@pytest.fixture
def no_more_training(study, monkeypatch):
    monkeypatch.setattr(school_module, "fit", None)


@pytest.mark.usefixtures("no_more_training")
@pytest.mark.parametrize(
    ("architecture", "task", "pretrained", "output", "channels"),
    [
        ("retinanet", "boxes", False, "wound", 1),
        ("segformer", "wound", False, "wound", 1),
        ("segformer", "tissue", True, "tissue", 4),
        ("deeplab", "tissue", False, "tissue", 4),
    ],
)
def test_each_architecture_trains_and_its_onnx_agrees(
    study, tmp_path, architecture, task, pretrained, output, channels
):
    sets = study.school.recipe.wound.sets
    trained = study.school.train(Course(architecture, task, sets, sets if pretrained else ()))
    network = trained.network()
    torch.manual_seed(0)
    untrained = build(architecture, task, trained.side)
    assert not torch.equal(next(network.parameters()), next(untrained.parameters()))
    if task == "boxes":
        # Two steps leave every box too faint to be painted, and flat maps would agree trivially.
        network.model.head.classification_head.cls_logits.bias.data += 5
        trained = SimpleNamespace(graph=lambda: tmp_path / "bold.onnx")
        school_module.export(network, trained.graph())

    exported = Network([trained.graph()])
    for size in [(64, 64), (150, 90), (70, 111)]:
        pixels = render(random_spec(20, size=(320, 240))).pixels[-size[1] :, : size[0]].copy()
        with torch.no_grad():
            expected = AnyShape(network)(torch.tensor(pixels)[None])[output][0].numpy()
        assert expected.shape == (channels, *size[::-1])
        assert expected.std((1, 2)).min() > 1e-3
        np.testing.assert_allclose(exported(pixels)[output], expected, atol=1e-4, rtol=1e-3)


@pytest.mark.usefixtures("no_more_training")
def test_train_reuses_the_ablation_and_its_set_runs_in_analyze(study, data, tmp_path):
    run("train", *study.arguments, "--out", tmp_path / "set")
    photo, outline = data / "drawn/images/6.jpg", data / "drawn/wound/6.png"
    run("analyze", photo, "--models", tmp_path / "set", "--outline", outline, "--out", tmp_path)
    result = json.loads((tmp_path / "6.json").read_text())
    assert result["status"] == "ok"
    scored = json.loads((study.folder / "scores/pipeline-study.json").read_text())
    assert result["model_version"].startswith(scored["model_version"])
    report = json.loads((tmp_path / "set/tissue.json").read_text())
    assert (report["started_from"], report["steps"], report["photos"]) == ("random", 2, 6)


def test_the_tables_show_every_row_as_evaluate_scores_it(study, data, tmp_path):
    text = CliRunner().invoke(app, ["tabulate", str(study.folder / "scores")]).output
    assert "| DeepLabV3+ | none |" in text
    assert "| SegFormer-B0 | drawn |" in text
    assert "| SegFormer-B0 | tissue | random, then drawn | 96 px, batch 4, rate 0.001 |" in text

    run("train", *study.arguments, "--out", tmp_path / "set")
    switches = "--true-boxes", "--no-intersection", "--models", tmp_path / "set"
    run("evaluate", data / "drawn", "--split", "val", *switches, "--out", tmp_path / "run")
    dice = json.loads((tmp_path / "run/metrics.json").read_text())["tissue_mean"]["dice_pooled"]
    row = next(line for line in text.splitlines() if line.startswith("| DeepLabV3+ | none |"))
    assert dice > 0
    assert row.split("|")[-2].split()[0] == f"{dice:.3f}"


def test_scores_of_two_splits_are_not_tabulated_together(study, tmp_path):
    report = json.loads((study.folder / "scores/detector.json").read_text())
    (tmp_path / "detector.json").write_text(json.dumps(report))
    (tmp_path / "row-old.json").write_text(json.dumps({**report, "split": "test"}))
    assert "different recipes or splits" in refusal("tabulate", tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('pretraining = [["drawn"]]', 'pretraining = [["absent"]]', "absent: not a data set"),
        ("side = [64]", "side = [100]", "grid.side.0"),
        ('deeplab = {weights = "random"', 'deeplab = {weights = "."', "cannot start from ."),
        ('protocol = "study"', "", "not a study recipe"),
    ],
)
def test_a_faulty_recipe_is_refused_before_any_training(
    data, recipe_text, tmp_path, monkeypatch, old, new, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "faulty.toml").write_text(recipe_text.replace(old, new))
    assert message in refusal("ablate", data, "--recipe", "faulty.toml", "--out", "scores")
    assert not (tmp_path / "runs").exists()


def test_an_unknown_recipe_names_the_bundled_ones(data, tmp_path):
    assert "study-two-cores" in refusal("train", data, "--recipe", "nope", "--out", tmp_path)


def test_the_bundled_recipe_is_the_whole_protocol_on_the_set_given(data):
    recipe = read_toml(RECIPES / "study.toml", StudyRecipe)
    assert (len(recipe.settings("deeplab")), recipe.folds) == (8, 3)
    assert all(len(course.cases(data / "drawn", "train")) == 6 for course in pipeline_of(recipe))


def test_the_two_core_recipe_has_a_budget_for_every_run():
    recipe = StudyRecipe.model_validate(
        tomllib.loads((RECIPES / "study-two-cores.toml").read_text())
    )
    assert set(recipe.networks.retinanet.steps) == {"boxes"}
    for architecture in recipe.ablation.architectures:
        assert set(recipe.network(architecture).steps) == {"wound", "tissue"}
