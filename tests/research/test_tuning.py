"""The whole of `tune` on the shipped set, at a tiny size."""

import shutil
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from tests.records import builders as make
from tests.records.conftest import clinic, open_empty_clinic
from tests.research.sets import make_set, woundtrack
from woundtrack.core.labels import LabelMap
from woundtrack.core.pipeline import analyze
from woundtrack.models.model_set import SHIPPED
from woundtrack.records import photos, revisions
from woundtrack.records.inputs import Correction, new_id
from woundtrack.records.model_sets import active_models, switch_model_set
from woundtrack.research.datasets import read_cases
from woundtrack.synthetic import random_spec, render

torch = pytest.importorskip("torch", reason="tuning needs the research extra")

from woundtrack.research.training import tune, tuning_views  # noqa: E402
from woundtrack.research.training.anchored import AnchoredFitting, drift  # noqa: E402
from woundtrack.research.training.head import Head  # noqa: E402
from woundtrack.research.training.recipe import Stage, find_recipe, read_recipe  # noqa: E402

__all__ = ["clinic", "open_empty_clinic"]


def add_visit(clinic, wound, seed, day, edit=False):
    scene, content = render(random_spec(seed, size=(400, 300))), BytesIO()
    Image.fromarray(scene.pixels).save(content, "JPEG")
    found = analyze(content.getvalue(), models=active_models(clinic))
    ids = new_id(), new_id(), wound.id
    visit = make.confirm(
        clinic, photos.add_photo(clinic, make.NURSE, *ids, content.getvalue(), found), day
    )
    if edit:
        truth = Correction(LabelMap.from_array(scene.labels), found.scale)
        revisions.save_revision(clinic, make.NURSE, visit.main_photo.id, truth, 1, confirm=True)
    return found.model_version


def test_a_clinic_tunes_switches_and_keeps_its_past_numbers(clinic, tmp_path, monkeypatch):
    wounds = [make.add_wound(clinic) for _ in range(3)]
    versions = {add_visit(clinic, one, at + 1, make.ago(7), True) for at, one in enumerate(wounds)}
    before = [make.chart(clinic, wound).visits for wound in wounds]
    seen, load = set(), tuning_views.load_view
    monkeypatch.setattr(tuning_views, "load_view", lambda case: seen.add(case) or load(case))
    monkeypatch.setattr(tune, "DRAWN_PHOTOS", 2)
    monkeypatch.chdir(tmp_path)

    woundtrack("export", "dataset", "--out", "set", "--data", clinic.data_dir)
    tiny = "--views", 12, "--epochs", 1
    said = woundtrack("tune", "set", "--data", clinic.data_dir, "--name", "ours", *tiny)
    assert {case.id for case in seen} == {case.id for case in read_cases(tmp_path / "set", "train")}
    assert "Edited: outline" in said
    assert "too thin" in said
    assert [path.name for path in tmp_path.iterdir()] == ["set"]
    folder = clinic.data_dir / "models/ours"
    assert "non-commercial" in (folder / "README.md").read_text("utf-8")
    old, new = (tune.load_head(one / tune.TRAINABLE_HEAD) for one in (SHIPPED, folder))
    assert not torch.equal(old.classify.weight, new.classify.weight)
    assert all(map(torch.equal, old.buffers(), new.buffers()))

    switch_model_set(clinic, make.ADMINISTRATOR, "ours")
    assert add_visit(clinic, wounds[0], 5, make.TODAY).startswith("ours-")
    assert [make.chart(clinic, wound).visits[:1] for wound in wounds] == before
    switch_model_set(clinic, make.ADMINISTRATOR, "shipped")
    assert {add_visit(clinic, wounds[1], 6, make.TODAY)} == versions
    again = woundtrack("tune", "set", "--data", clinic.data_dir, "--name", "ours", fails=True)
    assert "already has a set called ours" in again


def test_a_stopped_fit_ends_as_one_that_never_stopped(tmp_path):
    rng = np.random.default_rng(0)
    shapes = [("pixels", "u1", (28, 28, 3)), ("planes", "u1", (7, 8, 8))]
    cached = np.zeros(4, [*shapes, ("features", "f2", (2, 2, 8))])
    for name in cached.dtype.names:
        cached[name] = rng.uniform(0, 40, cached[name].shape)

    class Stopping(AnchoredFitting):
        def on_train_epoch_start(self):
            if self.current_epoch:
                raise TimeoutError

    def fit(kind, folder):
        torch.manual_seed(0)
        stage = Stage(views=4, epochs=2, batch=2, learning_rate=0.01)
        fitting = kind(Head(8), stage, cached, seed=3)
        fitting.run(tmp_path / folder)
        assert not torch.equal(fitting.head.classify.bias, fitting.old.classify.bias)
        return list(fitting.head.parameters())

    with pytest.raises(TimeoutError):
        fit(Stopping, "stopped")
    assert (tmp_path / "stopped/last.ckpt").exists()
    assert all(map(torch.equal, fit(AnchoredFitting, "stopped"), fit(AnchoredFitting, "whole")))


@pytest.mark.parametrize(
    ("drawn", "outline", "tissue"), [(0, [0, 0, 0, 1], [1, 0, 1, 1]), (1, [1] * 4, [1] * 4)]
)
def test_the_old_answers_hold_where_no_label_speaks(drawn, outline, tissue):
    """The columns are skin, slough, wound that is only outlined, and unknown."""
    labels = torch.zeros(1, 6, 1, 4)
    labels[0, 0, 0, 0] = labels[0, 2, 0, 1] = labels[0, 5, 0, 2] = 1
    old = torch.tensor([1.0, 0, 0, 2, 0]).reshape(1, 5, 1, 1).repeat(1, 1, 1, 4)
    new = torch.zeros_like(old, requires_grad=True)
    drift(new, old, labels, torch.full((1, 1, 1, 4), drawn)).backward()
    assert (-new.grad[0, [0, 3], 0]).sign().tolist() == [outline, tissue]


def test_what_cannot_be_tuned_is_refused_before_any_training(tmp_path):
    def refusal(rows, *options):
        shutil.rmtree(tmp_path / "set", ignore_errors=True)
        arguments = make_set(tmp_path / "set", rows), "--out", tmp_path / "new", *options
        said = woundtrack("tune", *arguments, "--work", tmp_path / "work", fails=True)
        assert {path.name for path in tmp_path.iterdir()} <= {"set", "bare"}
        return said

    sound = [("a", "train", "1", [1]), ("b", "test", "2", [1])]
    assert "more than one split" in refusal([*sound, ("c", "train", "2", [1])])
    assert "no photo is in the train split" in refusal(sound[1:])
    assert "test or val" in refusal(sound, "--split", "train")
    assert "no photo is in the val split" in refusal(sound, "--split", "val")
    assert "name takes" in refusal(sound, "--name", "../x")
    shutil.copytree(SHIPPED, tmp_path / "bare", ignore=shutil.ignore_patterns("*.safetensors"))
    assert "head.safetensors" in refusal(sound, "--models", tmp_path / "bare")


def test_the_quick_recipe_has_no_pressure_injury():
    sources = read_recipe(find_recipe("without-pressure")).sources
    assert {one.name for one in sources} == {"fuseg", "dfutissue", "no-wound", "synthetic"}
