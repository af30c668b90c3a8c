"""SegFormer-B0 and DeepLabV3+ on ResNet-50, for the wound or for its tissues."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from segmentation_models_pytorch import DeepLabV3Plus
from torch import Tensor
from torch.nn import functional
from transformers import SegformerConfig, SegformerForSemanticSegmentation, SegformerModel

from woundtrack.research.masks import UNKNOWN
from woundtrack.research.scores import THREE, confusion, tissue_dice, wound_dice
from woundtrack.research.training.backbone import normalise
from woundtrack.research.training.study.network import StudyNetwork, load_encoder
from woundtrack.research.training.study.recipe import Task


class Segmenter(StudyNetwork):
    """Class 0 is the background. Then comes the wound, or granulation, slough and eschar."""

    def __init__(self, task: Task, side: int) -> None:
        super().__init__(side)
        self.task = task
        self.classes = 2 if task == "wound" else 1 + len(THREE)

    def score(self, batches: Iterable[tuple[Tensor, Tensor]]) -> dict[str, float | None]:
        """Dice, pooled over the crops."""
        counts = np.sum(
            [
                confusion(target.cpu().numpy(), self(pixels).argmax(1).byte().cpu().numpy())
                for pixels, target in batches
            ],
            axis=0,
        )
        dice = {tissue.name.lower(): tissue_dice(counts, tissue) for tissue in THREE}
        if self.task == "wound":
            dice = {"wound": wound_dice(counts)}
        return {name: None if np.isnan(one) else float(one) for name, one in dice.items()}

    def roles(self, pixels: Tensor) -> dict[str, Tensor]:
        logits = self(pixels)
        background, rest = logits[:, :1], logits[:, 1:]
        if self.task == "wound":
            return {"wound": rest - background}
        # Wound that the network calls background has no share, and that is what "other" means.
        return {"tissue": torch.cat([rest, background], 1)}


class SegFormer(Segmenter):
    def __init__(self, task: Task, side: int) -> None:
        super().__init__(task, side)
        # The default configuration is B0's.
        config = SegformerConfig(id2label={number: str(number) for number in range(self.classes)})
        self.model = SegformerForSemanticSegmentation(config)

    def __reduce__(self) -> tuple[Any, ...]:
        """Built anew in another process, where an unpickled model would not find its stages."""
        return SegFormer, (self.task, self.side), self.state_dict()

    def __setstate__(self, weights: dict[str, Tensor]) -> None:
        self.load_state_dict(weights)

    def start_from(self, weights: str) -> None:
        loaded: Any = SegformerModel.from_pretrained(weights, output_loading_info=True)
        encoder, report = loaded
        if report["missing_keys"]:
            raise ValueError("they are not SegFormer's")
        self.model.segformer.load_state_dict(encoder.state_dict())

    def forward(self, pixels: Tensor) -> Tensor:
        logits = self.model(normalise(pixels)).logits.float()
        return functional.interpolate(logits, (self.side, self.side), mode="bilinear")

    def loss(self, pixels: Tensor, target: Tensor) -> Tensor:
        return cross_entropy(self(pixels), target)


class DeepLab(Segmenter):
    def __init__(self, task: Task, side: int) -> None:
        super().__init__(task, side)
        self.model = DeepLabV3Plus("resnet50", encoder_weights=None, classes=self.classes)

    def start_from(self, weights: str) -> None:
        load_encoder(self.model.encoder, weights)

    def forward(self, pixels: Tensor) -> Tensor:
        logits: Tensor = self.model(normalise(pixels))
        return logits.float()

    def loss(self, pixels: Tensor, target: Tensor) -> Tensor:
        logits = self(pixels)
        return cross_entropy(logits, target) + dice_loss(logits, target)


def cross_entropy(logits: Tensor, target: Tensor) -> Tensor:
    total = functional.cross_entropy(logits, target.long(), ignore_index=UNKNOWN, reduction="sum")
    return total / (target != UNKNOWN).sum().clamp(min=1)


def dice_loss(logits: Tensor, target: Tensor) -> Tensor:
    """Over the batch, for each class that is in it."""
    target = target[:, None]
    truth = target == torch.arange(logits.shape[1], device=logits.device)[:, None, None]
    chances = logits.softmax(1) * (target != UNKNOWN)
    overlap, found, true = (x.sum((0, 2, 3)) for x in (chances * truth, chances, truth))
    losses: Tensor = 1 - 2 * overlap / (found + true).clamp(min=1)
    return (losses * (true > 0)).sum() / (true > 0).sum().clamp(min=1)
