"""Fitting a head to new labels, while it keeps its old answers where they say nothing."""

from copy import deepcopy
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import DataLoader

from woundtrack.research.training.fit import HeadFitting
from woundtrack.research.training.head import Head
from woundtrack.research.training.loop import Example, Examples
from woundtrack.research.training.loss import segmentation_loss
from woundtrack.research.training.recipe import Stage

# Beside 1 for the labels.
OUTLINE_HOLD, TISSUE_HOLD = 4, 4


class AnchoredFitting(HeadFitting):
    """On `TuningSampler`'s views. Chance depends on the step alone, so resuming changes nothing."""

    def __init__(self, head: Head, stage: Stage, cached: np.ndarray, seed: int) -> None:
        super().__init__(head, stage, cached)
        self.old = deepcopy(head).requires_grad_(False)
        self.seed = seed

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        self.old.eval()
        # Statistics of one clinic's crops would shift the answer on every other kind of photo.
        for module in self.head.modules():
            if isinstance(module, nn.BatchNorm2d):
                module.eval()
        return self

    def train_dataloader(self) -> DataLoader[Example]:
        return DataLoader(Examples(self.stage.views, self.example), self.stage.batch)

    def example(self, index: int) -> Example:
        order = np.random.default_rng([self.seed, self.current_epoch]).permutation(self.stage.views)
        return super().example(order[index])

    def on_train_batch_start(self, *_: Any) -> None:
        torch.manual_seed(hash((self.seed, self.global_step)) % 2**32)

    def loss(self, pixels: Tensor, features: Tensor, planes: Tensor) -> Tensor:
        labels, drawn = planes[:, :-1] / 255, planes[:, -1:] / 255
        new, old = (torch.cat(head(pixels, features), 1).float() for head in (self.head, self.old))
        loss = segmentation_loss(new[:, :1], new[:, 1:], labels, self.stage.tissue_weights)
        loss = loss + drift(new, old, labels, drawn)
        self.log("loss", loss, prog_bar=True, on_epoch=True, batch_size=len(pixels))
        return loss


def drift(new: Tensor, old: Tensor, labels: Tensor, drawn: Tensor) -> Tensor:
    """How far the logits have moved: all over a drawn view, and elsewhere where no label speaks."""
    known, inside, named = (
        part.sum(1, keepdim=True) for part in (labels, labels[:, 1:], labels[:, 1:-1])
    )
    chance = old[:, :1].sigmoid()
    outline = functional.binary_cross_entropy_with_logits(new[:, :1], chance, reduction="none")
    outline = (outline * drawn.maximum(1 - known)).mean()

    tissue = functional.kl_div(new[:, 1:].log_softmax(1), old[:, 1:].softmax(1), reduction="none")
    # Tissue counts wherever a person might outline a wound. Each view weighs the same.
    bed = inside.maximum(chance)
    weight = bed * drawn.maximum(1 - named) / bed.sum((2, 3), keepdim=True).clamp(min=100)
    return OUTLINE_HOLD * outline + TISSUE_HOLD * (tissue * weight).sum() / len(new)
