"""The study's pipeline as it describes it, in eager PyTorch, with random weights."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from PIL import Image

from woundtrack.research.training.study.architectures import build

SIDE = 320


def study_pipeline() -> Callable[[Path], object]:
    """Random weights detect nothing, so the crop is the middle of the photo."""
    detector = build("retinanet", "boxes", SIDE).eval()
    outliner = build("segformer", "wound", SIDE).eval()
    classifier = build("deeplab", "tissue", SIDE).eval()

    def tensor(image: Image.Image) -> torch.Tensor:
        small = np.array(image.resize((SIDE, SIDE), Image.Resampling.BILINEAR))
        return torch.from_numpy(small)[None]

    @torch.inference_mode()
    def run(path: Path) -> object:
        photo = Image.open(path).convert("RGB")
        detector(tensor(photo))
        x, y, half = photo.width // 2, photo.height // 2, min(photo.size) // 4
        crop = tensor(photo.crop((x - half, y - half, x + half, y + half)))
        return torch.bincount((classifier(crop).argmax(1) * outliner(crop).argmax(1)).flatten())

    return run
