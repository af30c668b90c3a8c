"""What the study's three architectures have in common."""

from collections.abc import Iterable
from pathlib import Path

from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn


class StudyNetwork(nn.Module):
    """`pixels` are batch x side x side x 3, from 0 to 255."""

    def __init__(self, side: int) -> None:
        super().__init__()
        self.side = side

    def start_from(self, weights: str) -> None:
        """Loads the encoder from a Hugging Face name or a folder."""
        raise NotImplementedError

    def loss(self, pixels: Tensor, target: Tensor) -> Tensor:
        raise NotImplementedError

    def score(self, batches: Iterable[tuple[Tensor, Tensor]]) -> dict[str, float | None]:
        """By what is looked for. None where no view shows it."""
        raise NotImplementedError

    def roles(self, pixels: Tensor) -> dict[str, Tensor]:
        """The logit maps that the pipeline reads, by name."""
        raise NotImplementedError


def load_encoder(encoder: nn.Module, weights: str) -> None:
    """From a classifier's weights, which must hold all of the encoder's."""
    name = "model.safetensors"
    file = Path(weights) / name if Path(weights).is_dir() else hf_hub_download(weights, name)
    wanted = encoder.state_dict()
    encoder.load_state_dict({key: value for key, value in load_file(file).items() if key in wanted})
