"""Fitting the head to cached views."""

from collections.abc import Sequence
from pathlib import Path

import lightning
import numpy as np
import torch
from lightning.pytorch.callbacks import ModelCheckpoint
from lightning.pytorch.loggers import CSVLogger
from lightning.pytorch.utilities.types import OptimizerLRScheduler
from torch import Tensor
from torch.nn import functional
from torch.utils.data import ConcatDataset, DataLoader, Dataset

from woundtrack.research.training.head import Head
from woundtrack.research.training.recipe import Recipe

Batch = tuple[Tensor, Tensor, Tensor]


def segmentation_loss(wound: Tensor, tissue: Tensor, planes: Tensor) -> Tensor:
    """Cross-entropy plus Dice, for the outline and for the tissues, where each is known."""
    outside, named, inside = planes[:, :1], planes[:, 1:-1], planes[:, 1:].sum(1, keepdim=True)
    known = outside + inside
    entropy = -(inside * functional.logsigmoid(wound) + outside * functional.logsigmoid(-wound))
    chance = wound.sigmoid()
    # Dice view by view, so that a tiny ulcer counts as much as a large one.
    outline_dice = _dice(chance * inside, chance * known + inside, (1, 2, 3), smoothing=4)
    outline = 2 * entropy.sum() / known.sum().clamp(min=1) + 1 - outline_dice.mean()

    labelled = named.sum(1, keepdim=True)
    # Between counting every pixel and every wound alike.
    weight = labelled.sum((2, 3), keepdim=True).clamp(min=100).rsqrt()
    weight = weight / (weight * labelled).sum().clamp(min=1)
    chances = tissue.softmax(1)
    tissue_entropy = -(weight * named * tissue.log_softmax(1)).sum()
    tissue_dice = _dice(
        weight * chances * named, weight * (chances * labelled + named), (0, 2, 3), smoothing=0.02
    )
    return outline + 0.5 * (tissue_entropy + 1 - tissue_dice[:3].mean())


def _dice(overlap: Tensor, both: Tensor, over: tuple[int, ...], smoothing: float) -> Tensor:
    return (2 * overlap.sum(over) + smoothing) / (both.sum(over) + smoothing)


class CachedViews(Dataset[Batch]):
    def __init__(self, records: np.ndarray) -> None:
        self.records = records

    def __len__(self) -> int:
        return len(self.records)

    def __getitem__(self, index: int) -> Batch:
        pixels, features, planes = (torch.tensor(field) for field in self.records[index].item())
        return pixels, features, planes


class HeadFitting(lightning.LightningModule):
    def __init__(self, head: Head, learning_rate: float) -> None:
        super().__init__()
        self.head = head
        self.learning_rate = learning_rate

    def training_step(self, batch: Batch) -> Tensor:
        pixels, features, planes = batch
        # Turning the grid of features is not the same as turning the photo, but it is free.
        flips = [axis for axis in (1, 2) if torch.rand(()) < 0.5]
        wound, tissue = self.head(pixels.flip(flips), features.flip(flips).float())
        loss = segmentation_loss(wound, tissue, planes.flip([a + 1 for a in flips]) / 255)
        self.log("loss", loss, prog_bar=True, on_epoch=True)
        return loss

    def configure_optimizers(self) -> OptimizerLRScheduler:
        optimiser = torch.optim.AdamW(self.parameters(), weight_decay=0.05, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser,
            self.learning_rate,
            total_steps=max(20, int(self.trainer.estimated_stepping_batches)),
            pct_start=0.1,
        )
        return {"optimizer": optimiser, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}


def fit_head(head: Head, views: Sequence[np.ndarray], recipe: Recipe, folder: Path) -> None:
    """Goes on from the checkpoint in `folder`, if there is one."""
    loader: DataLoader[Batch] = DataLoader(
        ConcatDataset([CachedViews(records) for records in views]), recipe.batch, shuffle=True
    )
    checkpoint = folder / "head.ckpt"
    trainer = lightning.Trainer(
        max_epochs=recipe.epochs,
        logger=CSVLogger(folder, name="curves"),
        callbacks=[ModelCheckpoint(folder, checkpoint.stem, enable_version_counter=False)],
        enable_model_summary=False,
    )
    trainer.fit(
        HeadFitting(head, recipe.learning_rate),
        loader,
        ckpt_path=checkpoint if checkpoint.exists() else None,
    )
