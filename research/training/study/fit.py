"""One run: Adam at one setting, until the held-out loss stops falling or the budget is spent."""

import math
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import lightning
import numpy as np
import torch
from lightning.pytorch.callbacks import EarlyStopping, ModelCheckpoint, Timer
from torch import Tensor
from torch.utils.data import DataLoader

from woundtrack.core.errors import InputError
from woundtrack.research.training.loop import (
    Example,
    Examples,
    accelerator,
    quickest_precision,
    run_loop,
)
from woundtrack.research.training.study.network import StudyNetwork
from woundtrack.research.training.study.recipe import Precision, Setting
from woundtrack.research.training.study.samples import Sample

SCORING_BATCH = 8
MOST_WORKERS = 8
LOSS = "val_loss"


@dataclass(frozen=True)
class Plan:
    setting: Setting
    seed: int
    epochs: int
    patience: int
    steps: int | None


@dataclass(frozen=True)
class Machine:
    precision: Precision = "auto"
    devices: int = 1
    """GPUs, or processes where there is none."""

    @property
    def chosen_precision(self) -> Precision:
        return quickest_precision() if self.precision == "auto" else self.precision

    def check(self, setting: Setting) -> None:
        if torch.cuda.is_available() and self.devices > torch.cuda.device_count():
            raise InputError(f"this machine has {torch.cuda.device_count()} GPUs")
        # Batch normalisation cannot learn from one view.
        if setting.batch % self.devices or setting.batch < 2 * self.devices:
            raise InputError(
                f"a batch of {setting.batch} does not give {self.devices} devices"
                " equal parts of two or more"
            )


class _Fitting(lightning.LightningModule):
    def __init__(
        self, network: StudyNetwork, plan: Plan, train: Sequence[Sample], held: Sequence[Sample]
    ) -> None:
        super().__init__()
        self.network = network
        self.plan = plan
        self.samples, self.held = train, held
        self.epoch_steps = math.ceil(len(train) / plan.setting.batch)
        self.steps = min(plan.epochs * self.epoch_steps, plan.steps or sys.maxsize)

    def setup(self, stage: str) -> None:
        self.network.to(memory_format=torch.channels_last)

    def train_dataloader(self) -> DataLoader[Example]:
        setting, seeds = self.plan.setting, (self.plan.seed, self.current_epoch)
        steps = min(self.epoch_steps, self.steps - self.current_epoch * self.epoch_steps)
        # Each sample once, and the first few again to fill the last batch.
        order = np.random.default_rng(seeds).permutation(len(self.samples))
        views = [self.samples[int(n)] for n in np.resize(order, max(steps, 1) * setting.batch)]
        processes = self.trainer.world_size
        # On a CPU, workers would only take cores from the network.
        workers = (self.device.type == "cuda") * (os.cpu_count() or 1) // processes
        return DataLoader(
            Examples(len(views), partial(_augmented, views, setting.side, seeds)),
            setting.batch // processes,
            num_workers=min(workers, MOST_WORKERS),
            # A spawned process would spawn them too, and each import torch again in every epoch.
            multiprocessing_context="fork" if workers and sys.platform == "linux" else None,
        )

    def val_dataloader(self) -> DataLoader[Example]:
        return _plain_batches(self.held, self.network.side)

    def on_train_batch_start(self, *_: object) -> None:
        # So that dropout falls the same way in a run that was stopped and went on.
        seeds = self.plan.seed, self.global_step, self.global_rank
        torch.manual_seed(int(np.random.default_rng(seeds).integers(2**31)))

    def training_step(self, batch: dict[str, Tensor]) -> Tensor:
        return self._logged("loss", batch)

    def validation_step(self, batch: dict[str, Tensor]) -> Tensor:
        return self._logged(LOSS, batch)

    def _logged(self, name: str, batch: dict[str, Tensor]) -> Tensor:
        loss, size = self.network.loss(**batch), len(batch["pixels"])
        self.log(name, loss, prog_bar=True, on_epoch=True, sync_dist=True, batch_size=size)
        return loss

    def configure_optimizers(self) -> torch.optim.Optimizer:
        return torch.optim.Adam(self.parameters(), self.plan.setting.learning_rate, fused=True)


def fit(
    network: StudyNetwork,
    plan: Plan,
    train: Sequence[Sample],
    held: Sequence[Sample],
    folder: Path,
    machine: Machine,
) -> dict[str, Any]:
    """Leaves `network` as it was after its best epoch, and tells how the run went."""
    fitting = _Fitting(network, plan, train, held)
    best = ModelCheckpoint(
        folder, "best", LOSS, save_weights_only=True, enable_version_counter=False
    )
    run_loop(
        fitting,
        folder,
        math.ceil(fitting.steps / fitting.epoch_steps),
        [EarlyStopping(LOSS, patience=plan.patience), Timer(), best],
        machine.devices,
        # Plain "ddp" would start the whole command again in each process.
        strategy="ddp_spawn" if machine.devices > 1 else "auto",
        precision=machine.chosen_precision,
        reload_dataloaders_every_n_epochs=1,
        num_sanity_val_steps=0,
        log_every_n_steps=1,
    )
    chosen, last = (torch.load(folder / f"{name}.ckpt", "cpu") for name in ("best", "last"))
    if not all(weights.isfinite().all() for weights in chosen["state_dict"].values()):
        raise InputError(f"{folder}: training diverged. Try a lower learning rate.")
    fitting.load_state_dict(chosen["state_dict"])
    return {
        "epochs": last["epoch"] + 1,
        "best_epoch": chosen["epoch"] + 1,
        "steps": last["global_step"],
        "seconds": round(last["callbacks"]["Timer"]["time_elapsed"]["train"]),
        "precision": machine.chosen_precision,
        "devices": machine.devices,
    }


@torch.no_grad()
def score(network: StudyNetwork, samples: Sequence[Sample]) -> dict[str, float | None]:
    """The network's own scores, and their `mean`."""
    device = accelerator()
    batches = _plain_batches(samples, network.side)
    pairs = ((batch["pixels"].to(device), batch["target"].to(device)) for batch in batches)
    scores = network.eval().to(device).score(pairs)
    network.cpu()
    defined = [one for one in scores.values() if one is not None]
    scores["mean"] = float(np.mean(defined)) if defined else None
    return {name: one if one is None else round(one, 4) for name, one in scores.items()}


def _augmented(views: Sequence[Sample], side: int, seeds: tuple[int, int], index: int) -> Example:
    return views[index].augmented(side, np.random.default_rng([*seeds, index + 1]))


def _plain(samples: Sequence[Sample], side: int, index: int) -> Example:
    return samples[index].plain(side, np.random.default_rng(index))


def _plain_batches(samples: Sequence[Sample], side: int) -> DataLoader[Example]:
    return DataLoader(Examples(len(samples), partial(_plain, samples, side)), SCORING_BATCH)
