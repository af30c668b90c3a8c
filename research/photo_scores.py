"""The scores that each photo has by itself, by which runs are compared and photos are sorted."""

from dataclasses import dataclass

import numpy as np

from woundtrack.core.labels import Tissue
from woundtrack.core.wording import TISSUE_NAMES
from woundtrack.research.scores import (
    THREE,
    mean_of_known,
    share_errors,
    tissue_dice,
    with_tissue_labels,
    wound_dice,
)


@dataclass(frozen=True)
class Measure:
    key: str
    label: str
    of: tuple[Tissue, ...] = ()
    """The labels whose overlap it is, if it is one."""
    is_error: bool = False
    """Lower is then better."""


WOUND_DICE = Measure("wound_dice", "Wound Dice", tuple(Tissue))
MEAN_DICE = Measure("tissue_dice", "Mean Dice of a photo's tissues")
DICE = {
    tissue: Measure(f"{tissue.name.lower()}_dice", f"{TISSUE_NAMES[tissue]} Dice", (tissue,))
    for tissue in Tissue
}
SHARE_ERROR = {
    tissue: Measure(
        f"{tissue.name.lower()}_share_error", f"{TISSUE_NAMES[tissue]} share error", is_error=True
    )
    for tissue in THREE
}


def photo_scores(counts: np.ndarray, with_wound: bool) -> dict[Measure, np.ndarray]:
    """NaN where a photo has none. Tissue scores that no photo has are left out."""
    labelled = with_tissue_labels(counts)
    dice = {DICE[tissue]: tissue_dice(labelled, tissue) for tissue in Tissue}
    tissues = {
        MEAN_DICE: mean_of_known(np.array([dice[DICE[tissue]] for tissue in THREE])),
        **dice,
        **dict(zip(SHARE_ERROR.values(), share_errors(labelled).T, strict=True)),
    }
    wound = {WOUND_DICE: wound_dice(counts)} if with_wound else {}
    return wound | {measure: own for measure, own in tissues.items() if np.isfinite(own).any()}
