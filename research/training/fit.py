"""The stages of training, as Lightning loops."""

from pathlib import Path
from typing import Any

import lightning
import numpy as np
import torch
from lightning.pytorch.utilities.types import OptimizerLRScheduler
from torch import Tensor
from torch.utils.data import DataLoader

from woundtrack.research.training.backbone import Backbone
from woundtrack.research.training.head import Head
from woundtrack.research.training.loop import Example, Examples, quickest_precision, run_loop
from woundtrack.research.training.loss import segmentation_loss
from woundtrack.research.training.recipe import Stage, Tuning
from woundtrack.research.training.sampling import Sampler

# Each block learns this much more slowly than the one after it.
BLOCK_RATE_DECAY = 0.85


class _Fitting(lightning.LightningModule):
    def __init__(self, head: Head, stage: Stage) -> None:
        super().__init__()
        self.head = head
        self.stage = stage

    def example(self, index: int) -> Example:
        raise NotImplementedError

    def rates(self) -> list[dict[str, Any]]:
        return [{"params": self.head.parameters(), "lr": self.stage.learning_rate}]

    def train_dataloader(self) -> DataLoader[Example]:
        return DataLoader(Examples(self.stage.views, self.example), self.stage.batch, shuffle=True)

    def loss(self, pixels: Tensor, features: Tensor, planes: Tensor) -> Tensor:
        wound, tissue = self.head(pixels, features)
        loss = segmentation_loss(
            wound.float(), tissue.float(), planes / 255, self.stage.tissue_weights
        )
        self.log("loss", loss, prog_bar=True, on_epoch=True, batch_size=len(pixels))
        return loss

    def configure_optimizers(self) -> OptimizerLRScheduler:
        groups = self.rates()
        optimiser = torch.optim.AdamW(groups, weight_decay=0.05, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser,
            [group["lr"] for group in groups],
            # Fewer steps than this leave no room to warm up.
            total_steps=max(20, int(self.trainer.estimated_stepping_batches)),
            pct_start=0.1,
        )
        return {"optimizer": optimiser, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}

    def run(self, folder: Path) -> None:
        run_loop(self, folder, self.stage.epochs, precision=quickest_precision())


class HeadFitting(_Fitting):
    def __init__(self, head: Head, stage: Stage, cached: np.ndarray) -> None:
        super().__init__(head, stage)
        self.cached = cached

    def example(self, index: int) -> Example:
        return {name: np.array(self.cached[name][index]) for name in self.cached.dtype.names or ()}

    def training_step(self, batch: dict[str, Tensor]) -> Tensor:
        # Flipping the grid of features is not the same as flipping the photo, but it is free.
        flips = [axis for axis in (1, 2) if torch.rand(()) < 0.5]
        planes = batch["planes"].flip([axis + 1 for axis in flips])
        return self.loss(batch["pixels"].flip(flips), batch["features"].flip(flips).float(), planes)


class BackboneTuning(_Fitting):
    def __init__(self, backbone: Backbone, head: Head, stage: Tuning, sample: Sampler) -> None:
        super().__init__(head, stage)
        self.backbone = backbone.requires_grad_(False)
        self.tuning = stage
        self.sample = sample
        backbone.blocks[stage.frozen_blocks :].requires_grad_(True)

    def example(self, index: int) -> Example:
        # Numbers from 2**32 on are never the cache's.
        return self.sample(2**32 + self.current_epoch * self.stage.views + index)

    def rates(self) -> list[dict[str, Any]]:
        last_first = reversed(self.backbone.blocks[self.tuning.frozen_blocks :])
        rate = self.tuning.backbone_learning_rate
        return super().rates() + [
            {"params": block.parameters(), "lr": rate * BLOCK_RATE_DECAY**depth}
            for depth, block in enumerate(last_first)
        ]

    def training_step(self, batch: dict[str, Tensor]) -> Tensor:
        return self.loss(batch["pixels"], self.backbone(batch["pixels"]), batch["planes"])
