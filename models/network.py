"""ONNX files run one after another."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

CPU, CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"


class Network:
    """Each file takes, by name, `pixels` or an output of a file before it."""

    def __init__(self, files: Sequence[Path]) -> None:
        self._sessions = [_session(file) for file in files]

    def __call__(self, pixels: NDArray[np.uint8]) -> dict[str, NDArray[np.float32]]:
        """From height x width x 3 in sRGB, every output by name, without the batch axis."""
        inputs: dict[str, np.ndarray] = {"pixels": np.ascontiguousarray(pixels)[None]}
        outputs: dict[str, NDArray[np.float32]] = {}
        for session in self._sessions:
            results = session.run(
                None, {one.name: inputs[one.name] for one in session.get_inputs()}
            )
            for output, result in zip(session.get_outputs(), results, strict=True):
                inputs[output.name], outputs[output.name] = result, result[0]
        return outputs


def _session(file: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Idle threads that spin would take the cores from decoding and from the next file.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    if CUDA in onnxruntime.get_available_providers() and find_spec("onnx"):
        from woundtrack.models.float_graph import float_graph

        onnxruntime.preload_dlls()  # CUDA's libraries, where pip installed them.
        # Crops come in many shapes, and by default cuDNN would try every algorithm on each.
        cuda = CUDA, {"cudnn_conv_algo_search": "HEURISTIC"}
        options.log_severity_level = 3  # Or it names every zero point that is no longer used.
        session = onnxruntime.InferenceSession(float_graph(file), options, [cuda, CPU])
        # The package offers CUDA on a machine with no GPU too.
        if CUDA in session.get_providers():
            return session
    return onnxruntime.InferenceSession(file, options, [CPU])
