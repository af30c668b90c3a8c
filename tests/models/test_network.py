"""The graph that a GPU is given, run here on the CPU."""

import numpy as np
import onnx
import onnxruntime
import pytest

from woundtrack.core import analyze
from woundtrack.models.float_graph import float_graph
from woundtrack.models.model_set import SHIPPED, ModelSet
from woundtrack.models.network import CPU, CUDA
from woundtrack.synthetic import SceneSpec, WoundSpec, render


@pytest.fixture(scope="module")
def photo():
    return render(SceneSpec(1, (WoundSpec(1, 4, mix=(5, 3, 2, 0)),), size=(800, 600))).jpeg()


def test_the_float_graph_has_no_integer_operator_and_gives_the_same_figures(photo, tmp_path):
    for file in SHIPPED.iterdir():
        content = float_graph(file) if file.suffix == ".onnx" else file.read_bytes()
        (tmp_path / file.name).write_bytes(content)
    operators = {node.op_type for node in onnx.load(tmp_path / "backbone.onnx").graph.node}
    assert not operators & {"MatMulInteger", "DynamicQuantizeLinear"}
    exact, usual = analyze(photo, models=tmp_path), analyze(photo)
    assert exact.area_cm2 == pytest.approx(usual.area_cm2, rel=0.01)
    assert exact.shares.slough_pct == pytest.approx(usual.shares.slough_pct, abs=1)


@pytest.mark.skipif(CUDA in onnxruntime.get_available_providers(), reason="CUDA may start here")
def test_where_cuda_is_offered_but_does_not_start_the_int8_graph_runs(photo, monkeypatch):
    usual = analyze(photo).labels.to_array()
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [CUDA, CPU])
    with pytest.warns(UserWarning, match=CUDA):
        models = ModelSet(SHIPPED)
    assert np.array_equal(analyze(photo, models=models).labels.to_array(), usual)
