"""What every Lightning run shares: numbered examples, curves, and going on after a stop."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Literal

import lightning
import numpy as np
import torch
from lightning.pytorch.callbacks import ModelCheckpoint
from lightning.pytorch.loggers import CSVLogger
from torch.utils.data import Dataset

from woundtrack.research.datasets import Case

Example = dict[str, np.ndarray]


class Examples(Dataset[Example]):
    def __init__(self, count: int, example: Callable[[int], Example]) -> None:
        self._count = count
        self._example = example

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> Example:
        return self._example(index)


def key_of(*inputs: object) -> str:
    """Names the folder of a run, so that one with other inputs never goes on from it."""
    return hashlib.sha256(repr(inputs).encode()).hexdigest()[:12]


def fingerprint(cases: Iterable[Case]) -> str:
    """Changes when a photo or mask does."""
    digest = hashlib.sha256()
    for case in cases:
        for path in (case.image, *case.masks):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def accelerator() -> Literal["cuda", "cpu"]:
    return "cuda" if torch.cuda.is_available() else "cpu"


def quickest_precision() -> Literal["bf16-mixed", "32-true"]:
    """In hardware, bf16 is several times quicker. Emulated, it is slower."""
    if torch.cuda.is_available():
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return "bf16-mixed" if native else "32-true"


def run_loop(
    module: lightning.LightningModule,
    folder: Path,
    epochs: int,
    callbacks: Sequence[lightning.Callback] = (),
    devices: int = 1,
    **options: Any,
) -> None:
    """Goes on from the checkpoint in `folder`, if there is one. `options` are the Trainer's."""
    checkpoint = folder / "last.ckpt"
    last = ModelCheckpoint(folder, checkpoint.stem, enable_version_counter=False)
    trainer = lightning.Trainer(
        max_epochs=epochs,
        accelerator=accelerator(),
        devices=devices,
        logger=CSVLogger(folder, name="curves"),
        callbacks=[*callbacks, last],
        enable_model_summary=False,
        **options,
    )
    trainer.fit(module.train(), ckpt_path=checkpoint if checkpoint.exists() else None)
