"""From a data folder and a recipe to a model set."""

from dataclasses import replace
from pathlib import Path

import lightning
from safetensors.torch import save_file

from woundtrack.models.manifest import FILE_NAME, Calibration, Manifest
from woundtrack.models.model_set import ModelSet
from woundtrack.research.calibration import calibrate
from woundtrack.research.dataset_index import VAL
from woundtrack.research.datasets import read_cases
from woundtrack.research.new_folder import new_parts
from woundtrack.research.training.backbone import Backbone, export_backbone
from woundtrack.research.training.cache import cache_views
from woundtrack.research.training.fit import BackboneTuning, HeadFitting
from woundtrack.research.training.head import Head, export_head
from woundtrack.research.training.loop import key_of
from woundtrack.research.training.recipe import Recipe
from woundtrack.research.training.sampling import SYNTHETIC, Sampler

BACKBONE, HEAD, TRAINABLE_HEAD = "backbone.onnx", "head.onnx", "head.safetensors"


def train(data: Path, recipe: Recipe, out: Path, work: Path) -> None:
    """`work` keeps features and checkpoints, so the same command resumes a stopped run.

    An earlier set in `out` is replaced only once the new one is whole.
    """
    sample = Sampler(data, recipe)
    # What the pipeline does with the networks does not change how they are trained.
    work /= key_of(
        recipe.model_dump_json(exclude={"geometry", "name", "refit"}), sample.fingerprint()
    )
    work.mkdir(parents=True, exist_ok=True)
    with new_parts(out, (FILE_NAME, BACKBONE, HEAD, TRAINABLE_HEAD)) as made:
        _fit_and_export(data, recipe, sample, made, work)
        network = (BACKBONE, HEAD)
        manifest = Manifest(recipe.name, network, network, network, recipe.geometry, Calibration())
        manifest.write(made)
        published = {s.name for s in recipe.sources if not s.model_labelled} - {SYNTHETIC}
        held = (case for name in sorted(published) for case in read_cases(data / name, VAL))
        calibration = calibrate([case for case in held if case.masks], ModelSet(made))
        replace(manifest, calibration=calibration).write(made)


def _fit_and_export(data: Path, recipe: Recipe, sample: Sampler, out: Path, work: Path) -> None:
    lightning.seed_everything(recipe.seed, verbose=False)
    backbone = Backbone(recipe.pretrained, recipe.taps)
    head = Head(backbone.channels)

    export_backbone(backbone, work / BACKBONE)
    cached = cache_views(sample, recipe.head.views, work / BACKBONE, work / "views.npy")
    HeadFitting(head, recipe.head, cached).run(work / "head")
    if recipe.tuning:
        BackboneTuning(backbone, head, recipe.tuning, sample).run(work / "tuning")

    export_backbone(backbone, out / BACKBONE)
    if refit := recipe.refit:
        views = work / f"views-{key_of(refit.views, refit.weights)}.npy"
        cached = cache_views(Sampler(data, recipe, refit), refit.views, out / BACKBONE, views)
        HeadFitting(head, refit, cached).run(work / f"refit-{key_of(refit)}")
    export_head(head, out / HEAD)
    save_file(head.state_dict(), out / TRAINABLE_HEAD)
