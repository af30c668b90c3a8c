"""The model sets on this server, and the one that the clinic analyses with.

A clinic's own set is a folder `models/NAME` in its data folder. Calls take a name, never a path.
"""

from pathlib import Path

import numpy as np

from woundtrack.core.errors import InputError
from woundtrack.core.labels import Tissue
from woundtrack.core.photo import Photo
from woundtrack.core.pipeline import analyze, open_models
from woundtrack.models.manifest import FILE_NAME
from woundtrack.models.model_set import SHIPPED, ModelSet, load_models
from woundtrack.records.access import Actor, Right
from woundtrack.records.clinic import Clinic
from woundtrack.records.folder import MODELS
from woundtrack.records.inputs import ChosenModelSet
from woundtrack.records.tables import SettingsRow
from woundtrack.records.transaction import audited

SHIPPED_NAME = "shipped"

_TRIAL_SHAPE = (480, 640)
_TRIAL_WOUND = np.s_[180:300, 240:400]


def model_sets_dir(clinic: Clinic) -> Path:
    return clinic.data_dir / MODELS


def list_model_sets(clinic: Clinic) -> dict[str, Path]:
    """Each one's folder by name, the shipped set first. None is loaded."""
    own = sorted(file.parent for file in model_sets_dir(clinic).glob(f"*/{FILE_NAME}"))
    return {SHIPPED_NAME: SHIPPED} | {one.name: one for one in own if one.name != SHIPPED_NAME}


def open_model_set(clinic: Clinic, name: str) -> ModelSet:
    if not (folder := list_model_sets(clinic).get(name)):
        raise InputError(
            f"The model set “{name}” is not on this server. "
            "An administrator can put it back, or choose another."
        )
    return open_models(folder)


def active_name(clinic: Clinic) -> str:
    chosen = clinic.settings.model_set
    return chosen.name if chosen else SHIPPED_NAME


def active_models(clinic: Clinic) -> ModelSet:
    """Raises InputError if it is missing or altered, since any other would give other numbers."""
    if not (chosen := clinic.settings.model_set):
        return open_models()
    if open_model_set(clinic, chosen.name).version != chosen.version:
        load_models.cache_clear()  # This process may hold what the folder held before.
    models = open_model_set(clinic, chosen.name)
    if models.version != chosen.version:
        raise InputError(
            f"The model set “{chosen.name}” on this server is not the one that was chosen. "
            "An administrator can put that back, or choose again."
        )
    return models


def switch_model_set(clinic: Clinic, actor: Actor, name: str) -> None:
    """For photos from now on. A set that fails a trial is refused, and the old one stays."""
    actor.require(Right.ADMINISTER)
    load_models.cache_clear()
    models = open_model_set(clinic, name)
    _try(models, name)
    chosen = None if name == SHIPPED_NAME else ChosenModelSet(name=name, version=models.version)
    action = f"switch model set to {name} ({models.version})"
    with audited(clinic, actor, action, Right.ADMINISTER) as tx:
        tx.session.merge(SettingsRow(settings=tx.settings.model_copy(update={"model_set": chosen})))


def _try(models: ModelSet, name: str) -> None:
    """Runs all three roles. It shows that the set works, and not that it is accurate."""
    pixels = np.full((*_TRIAL_SHAPE, 3), (210, 170, 140), np.uint8)
    outline = np.zeros(_TRIAL_SHAPE, np.uint8)
    pixels[_TRIAL_WOUND], outline[_TRIAL_WOUND] = (170, 40, 45), 1
    side = models.geometry.crop_side
    try:
        analyze(Photo.from_pixels(pixels), models=models)
        analyze(Photo.from_pixels(pixels), outline=outline, models=models)
        wound, tissue = models.segment(np.resize(pixels, (side, side, 3)))
    except Exception as error:  # ONNX Runtime's errors share no base class.
        cause = f"{error!r}".splitlines()[0]
        raise InputError(f"The model set “{name}” failed on a trial photo: {cause}") from error
    if len(tissue) != len(Tissue) or not (np.isfinite(wound).all() and np.isfinite(tissue).all()):
        raise InputError(f"The model set “{name}” gave no usable result for a trial photo.")
