"""Grid search, stopping, resuming and two processes, with a network of one layer."""

import tomllib

import pytest
import torch
from torch import nn

from woundtrack.research.training.backbone import normalise
from woundtrack.research.training.study import school as school_module
from woundtrack.research.training.study.architectures import build
from woundtrack.research.training.study.course import Course
from woundtrack.research.training.study.fit import Machine, Plan, fit
from woundtrack.research.training.study.recipe import Setting, StudyRecipe
from woundtrack.research.training.study.school import School
from woundtrack.research.training.study.segmenters import Segmenter, cross_entropy

EXACT = Machine("32-true")


class ByColour(Segmenter):
    def __init__(self, task="wound", side=64, steps_until_cut=-1):
        super().__init__(task, side)
        self.layers = nn.Sequential(nn.Dropout(0.1), nn.Conv2d(3, self.classes, 1))
        self.layers[1].weight.data[:] = 0
        self.layers[1].bias.data = torch.tensor([0.01, 0])
        self.steps_until_cut = steps_until_cut

    def forward(self, pixels):
        return self.layers(normalise(pixels)).float()

    def loss(self, pixels, target):
        self.steps_until_cut -= self.training
        if not self.steps_until_cut:
            raise TimeoutError("the power went")
        return cross_entropy(self(pixels), target)


@pytest.fixture
def teach(data, recipe_text, tmp_path, monkeypatch):
    monkeypatch.setattr(school_module, "build", lambda _, task, side, __: ByColour(task, side))

    def teach(folder=data, **changes):
        fields = tomllib.loads(recipe_text.rpartition("segformer.grid")[0]) | changes
        school = School(folder, StudyRecipe.model_validate(fields), tmp_path)
        return school.train(Course("segformer", "wound", school.recipe.wound.sets))

    return teach


@pytest.fixture(scope="module")
def samples(data, recipe_text):
    school = School(data, StudyRecipe.model_validate(tomllib.loads(recipe_text)), data)
    course = Course("segformer", "wound", school.recipe.wound.sets)
    return [school.samples(course, course.cases(data, split))[:6] for split in ("train", "val")]


def test_the_grid_is_cross_validated_and_its_best_setting_trained(teach):
    grid = {"side": [64, 96], "batch": [2, 4], "learning_rate": [1e-9, 0.2]}
    trained = teach(grid=grid)
    report = trained.report
    assert [len(point["folds"]) for point in report["grid"]] == [3] * 8
    best = max(report["grid"], key=lambda point: sum(point["folds"]))
    assert all(report[key] == best[key] for key in grid)
    assert (report["learning_rate"], report["photos"], report["stopped_on"]) == (0.2, 6, "val")
    assert len(list(trained.folder.glob("*/curves/*/metrics.csv"))) == 25
    assert not list(trained.folder.rglob("*.ckpt"))


def test_a_set_with_no_val_split_is_stopped_on_a_fold_of_train(teach):
    report = teach(wound={"sets": [{"name": "drawn", "exclude": ["6", "7"]}]}).report
    assert (report["stopped_on"], report["photos"], report["held_out_photos"]) == ("fold 1", 4, 2)


def test_other_photos_or_settings_are_trained_anew(teach):
    fewer = {"sets": [{"name": "drawn", "exclude": ["0"]}]}
    folders = [one.folder for one in (teach(), teach(name="x"), teach(seed=1), teach(wound=fewer))]
    assert folders[0] == folders[1]
    assert len(set(folders)) == 3


def test_a_run_stops_when_patience_ends_and_keeps_its_best_epoch(samples, tmp_path):
    network = ByColour()
    how = fit(network, Plan(Setting(64, 2, 5.0), 0, 200, 2, None), *samples, tmp_path / "a", EXACT)
    assert how["epochs"] == how["best_epoch"] + 2 < 200
    shorter, plan = ByColour(), Plan(Setting(64, 2, 5.0), 0, how["best_epoch"], 2, None)
    fit(shorter, plan, *samples, tmp_path / "b", EXACT)
    torch.testing.assert_close(network.state_dict(), shorter.state_dict())


def test_a_stopped_run_goes_on_to_the_same_weights_within_its_budget(samples, tmp_path):
    plan, unbroken = Plan(Setting(64, 2, 0.05), 0, 200, 10, 11), ByColour()
    how = fit(unbroken, plan, *samples, tmp_path / "unbroken", EXACT)
    assert (how["steps"], how["epochs"]) == (11, 4)
    with pytest.raises(TimeoutError):
        fit(ByColour(steps_until_cut=8), plan, *samples, tmp_path, EXACT)
    # It has room for the five steps that are left, and no more.
    resumed = ByColour(steps_until_cut=6)
    assert fit(resumed, plan, *samples, tmp_path, EXACT)["best_epoch"] > 2
    torch.testing.assert_close(resumed.state_dict(), unbroken.state_dict())


@pytest.mark.skipif(torch.cuda.is_available(), reason="devices would be GPUs")
def test_two_cpu_processes_share_each_batch(samples, tmp_path):
    network = build("segformer", "wound", 64)
    before = next(network.parameters()).clone()
    plan = Plan(Setting(64, 4, 1e-3), 0, 2, 10, None)
    how = fit(network, plan, *samples, tmp_path, Machine("32-true", devices=2))
    assert (how["devices"], how["steps"]) == (2, 4)
    assert not torch.equal(next(network.parameters()), before)
