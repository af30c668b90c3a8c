"""From a data folder and a recipe to a model set."""

import shutil
from pathlib import Path

import lightning
from safetensors.torch import save_file

from woundtrack.models.manifest import Manifest
from woundtrack.research.training.backbone import Backbone, export_backbone
from woundtrack.research.training.cache import cache_views
from woundtrack.research.training.fit import fit_head
from woundtrack.research.training.head import Head, export_head
from woundtrack.research.training.recipe import Recipe

BACKBONE, HEAD, TRAINABLE_HEAD = "backbone.onnx", "head.onnx", "head.safetensors"


def train(data: Path, recipe: Recipe, out: Path, work: Path) -> None:
    """`work` keeps the features and checkpoints, so a stopped run goes on where it was."""
    lightning.seed_everything(recipe.seed, verbose=False)
    work.mkdir(parents=True, exist_ok=True)
    backbone = Backbone(recipe.pretrained, recipe.taps)
    export_backbone(backbone, work / BACKBONE)
    views = cache_views(data, recipe, work / BACKBONE, work / "views")
    head = Head(backbone.channels)
    fit_head(head, views, recipe, work)

    out.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(work / BACKBONE, out / BACKBONE)
    export_head(head, out / HEAD)
    save_file(head.state_dict(), out / TRAINABLE_HEAD)
    network = (BACKBONE, HEAD)
    Manifest(recipe.name, network, network, network, recipe.geometry).write(out)
