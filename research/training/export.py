"""Torch networks as ONNX files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from onnx_ir.passes.common import ClearMetadataAndDocStringPass
from torch import Tensor, nn


def export_onnx(
    network: nn.Module,
    inputs: dict[str, Tensor],
    dynamic_axes: Mapping[str, Mapping[int, Any]],
    outputs: list[str],
    path: Path,
) -> None:
    program = torch.onnx.export(
        network.eval(),
        kwargs=inputs,
        dynamic_shapes=dict(dynamic_axes),
        output_names=outputs,
        opset_version=23,
        verbose=False,
    )
    assert program is not None
    # The exporter notes a stack trace on every node, with this machine's paths.
    ClearMetadataAndDocStringPass()(program.model)
    program.save(path, external_data=False)
