"""A pretrained DINOv2, cut to the blocks that we read, and its int8 ONNX form."""

import math
import tempfile
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from typing import cast

import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn
from torch.nn import functional
from transformers import Dinov2Model
from transformers.models.dinov2.modeling_dinov2 import Dinov2Attention

from woundtrack.research.training.export import export_onnx

PATCH = 14
IMAGENET_MEAN = (0.485, 0.456, 0.406)
IMAGENET_STD = (0.229, 0.224, 0.225)


def normalise(pixels: Tensor) -> Tensor:
    """From batch x height x width x 3 bytes to what ImageNet networks expect."""
    mean, std = (255 * torch.tensor(v, device=pixels.device) for v in (IMAGENET_MEAN, IMAGENET_STD))
    # ONNX Runtime is slow to broadcast along a last axis of three.
    return (pixels.permute(0, 3, 1, 2).float() - mean[:, None, None]) / std[:, None, None]


class Backbone(nn.Module):
    """Pixels to batch x rows x columns x channels: the chosen blocks' tokens, side by side."""

    def __init__(self, pretrained: str, taps: Sequence[int]) -> None:
        super().__init__()
        # On a CPU in bf16, plain attention is quicker than the fused kind.
        dino = Dinov2Model.from_pretrained(pretrained, attn_implementation="eager")
        self.embeddings = dino.embeddings
        self.blocks = dino.encoder.layer[: max(taps)]
        self.taps = taps
        self.channels = dino.config.hidden_size * len(taps)

    def forward(self, pixels: Tensor) -> Tensor:
        batch, height, width, _ = pixels.shape
        rows, columns = height // PATCH, width // PATCH
        patches = self.embeddings.patch_embeddings(normalise(pixels))
        summary = self.embeddings.cls_token + self.embeddings.position_embeddings[:, :1]
        tokens = torch.cat([summary.expand(batch, 1, -1), patches + self._places(rows, columns)], 1)
        tapped = []
        for depth, block in enumerate(self.blocks, start=1):
            tokens = block(tokens)
            if depth in self.taps:
                tapped.append(functional.layer_norm(tokens[:, 1:], tokens.shape[-1:]))
        return torch.cat(tapped, dim=-1).reshape(batch, rows, columns, -1)

    def _places(self, rows: int, columns: int) -> Tensor:
        """Bicubic position embeddings. Two products are far quicker in ONNX than a Resize."""
        trained = self.embeddings.position_embeddings[0, 1:]
        side = math.isqrt(len(trained))
        identity = torch.eye(side, device=trained.device)[None, None]
        down, across = (
            functional.interpolate(identity, size=(side, count), mode="bicubic")[0, 0]
            for count in (rows, columns)
        )
        grid = trained.T.reshape(-1, side, side) @ across
        return (grid.transpose(1, 2) @ down).permute(2, 1, 0).flatten(0, 1)


class _WholeAttention(nn.Module):
    """Exports as one ONNX operator, which runs a quarter quicker than its parts."""

    def __init__(self, parts: Dinov2Attention) -> None:
        super().__init__()
        self.parts = parts

    def forward(self, tokens: Tensor, **_: object) -> tuple[Tensor, None]:
        parts, heads = self.parts, self.parts.config.num_attention_heads
        queries, keys, values = parts.q_proj(tokens), parts.k_proj(tokens), parts.v_proj(tokens)
        mixed = torch.onnx.ops.attention(
            queries, keys, values, q_num_heads=heads, kv_num_heads=heads
        )[0]
        return parts.o_proj(mixed), None


def export_backbone(backbone: Backbone, path: Path) -> None:
    backbone = deepcopy(backbone)
    for block in backbone.blocks:
        block.attention = _WholeAttention(cast(Dinov2Attention, block.attention))
    rows, columns = torch.export.Dim("rows", min=2), torch.export.Dim("columns", min=2)
    pixels = torch.zeros(1, 16 * PATCH, 18 * PATCH, 3, dtype=torch.uint8)
    with tempfile.TemporaryDirectory() as folder:
        exact = Path(folder) / "float.onnx"
        axes = {"pixels": {1: PATCH * rows, 2: PATCH * columns}}
        export_onnx(backbone, {"pixels": pixels}, axes, ["features"], exact)
        # Seven-bit weights cannot overflow on processors without VNNI, so all agree on a result.
        quantize_dynamic(
            exact, path, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True
        )
