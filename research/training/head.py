"""The trainable part: backbone features and colour in, wound and tissue logits out."""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from woundtrack.core.labels import Tissue
from woundtrack.research.training.backbone import PATCH, normalise
from woundtrack.research.training.export import export_onnx

CELLS_PER_PATCH = 4


def _block(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def _doubled(maps: Tensor) -> Tensor:
    return functional.interpolate(maps, scale_factor=2, mode="bilinear")


class Head(nn.Module):
    """The features say what a patch shows; a shallow look at the pixels says where it ends."""

    def __init__(self, channels: int, width: int = 96, dropout: float = 0.1) -> None:
        super().__init__()
        self.project = nn.Linear(channels, width)
        self.dropout = nn.Dropout2d(dropout)
        self.context = nn.Sequential(_block(width, width), _block(width, width))
        self.unfold = nn.Sequential(nn.Conv2d(width, 4 * 48, 1), nn.PixelShuffle(2))
        self.middle = _block(48, 32)
        self.colour = nn.Sequential(_block(3, 32, kernel=4, stride=2), _block(32, 32))
        self.fuse = nn.Sequential(_block(32 + 32, 64, kernel=1), _block(64, 32))
        self.classify = nn.Conv2d(32 + 32, 1 + len(Tissue), 1)

    def forward(self, pixels: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        _, rows, columns, _ = features.shape
        patches = self.dropout(self.project(features).permute(0, 3, 1, 2))
        meaning = _doubled(self.middle(self.unfold(patches + self.context(patches))))
        fine = (2 * CELLS_PER_PATCH * rows, 2 * CELLS_PER_PATCH * columns)
        colour = self.colour(functional.interpolate(normalise(pixels), fine, mode="bilinear"))
        detail = self.fuse(torch.cat([meaning, colour], dim=1))
        logits = self.classify(torch.cat([detail, meaning], dim=1))
        return logits[:, :1], logits[:, 1:]


def load_head(path: Path) -> Head:
    weights = load_file(path)
    head = Head(weights["project.weight"].shape[1])
    head.load_state_dict(weights)
    return head


def export_head(head: Head, path: Path) -> None:
    rows, columns = torch.export.Dim("rows", min=2), torch.export.Dim("columns", min=2)
    inputs = {
        "pixels": torch.zeros(1, 16 * PATCH, 18 * PATCH, 3, dtype=torch.uint8),
        "features": torch.zeros(1, 16, 18, head.project.in_features),
    }
    axes = {"pixels": {1: PATCH * rows, 2: PATCH * columns}, "features": {1: rows, 2: columns}}
    export_onnx(head, inputs, axes, ["wound", "tissue"], path)
