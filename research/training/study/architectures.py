"""Building the study's networks, starting them off, and writing them as ONNX."""

from pathlib import Path
from typing import cast

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.export import Dim
from torch.nn import functional

from woundtrack.core.errors import InputError
from woundtrack.research.training.export import export_onnx
from woundtrack.research.training.study.detector import Detector
from woundtrack.research.training.study.network import StudyNetwork
from woundtrack.research.training.study.recipe import RANDOM, Architecture, Task
from woundtrack.research.training.study.segmenters import DeepLab, SegFormer


def build(architecture: Architecture, task: Task, side: int, weights: str = RANDOM) -> StudyNetwork:
    network: StudyNetwork
    if architecture == "retinanet":
        network = Detector(side)
    else:
        network = {"segformer": SegFormer, "deeplab": DeepLab}[architecture](task, side)
    if weights != RANDOM:
        try:
            network.start_from(weights)
        except (OSError, RuntimeError, ValueError, SafetensorError) as error:
            raise InputError(
                f"networks.{architecture}.weights: cannot start from {weights}:"
                f" {str(error).splitlines()[0].rstrip('.: ')}."
                f' Name a folder that holds them, or "{RANDOM}".'
            ) from error
    return network


def carry_over(network: StudyNetwork, trained: Path) -> None:
    """Takes a trained network's weights, but for a last layer with other classes."""
    own = network.state_dict()
    fitting = {key: one for key, one in load_file(trained).items() if one.shape == own[key].shape}
    network.load_state_dict(own | fitting)


class AnyShape(nn.Module):
    """Pads a picture to a square, so nothing is squashed, and cuts the padding off the logits."""

    def __init__(self, network: StudyNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, pixels: Tensor) -> dict[str, Tensor]:
        _, height, width, _ = pixels.shape
        longer, side = cast(int, torch.sym_max(height, width)), self.network.side
        right, bottom = longer - width, longer - height
        square = functional.pad(pixels.permute(0, 3, 1, 2).float(), (0, right, 0, bottom))
        small = functional.interpolate(square, (side, side), mode="bilinear")
        return {
            name: functional.interpolate(logits, (longer, longer), mode="bilinear")[
                ..., :height, :width
            ]
            for name, logits in self.network.roles(small.permute(0, 2, 3, 1)).items()
        }


def export(network: StudyNetwork, path: Path) -> None:
    graph = AnyShape(network).eval()
    pixels = torch.zeros(1, 48, 80, 3, dtype=torch.uint8)
    axes = {"pixels": {1: Dim.DYNAMIC, 2: Dim.DYNAMIC}}
    with torch.no_grad():
        export_onnx(graph, {"pixels": pixels}, axes, list(graph(pixels)), path)
