"""An int8 graph's own weights in float arithmetic, for a GPU.

CUDA has no kernels for dynamic quantisation, and would hand every product back to the CPU.
"""

from collections.abc import Iterator
from pathlib import Path

import onnx
from onnx.helper import make_node


def float_graph(file: Path) -> bytes:
    model = onnx.load(file)
    symmetric = {
        one.name
        for one in model.graph.initializer
        if one.data_type == onnx.TensorProto.INT8 and not onnx.numpy_helper.to_array(one).any()
    }
    nodes = list(model.graph.node)
    products = [node for node in nodes if node.op_type.endswith("Integer")]
    # Graphs quantised in another way than ours stay as they are.
    if all(one.op_type == "MatMulInteger" and one.input[-1] in symmetric for one in products):
        replaced = [new for node in nodes for new in _in_floats(node)]
        model.graph.ClearField("node")
        model.graph.node.extend(replaced)
        model.graph.ClearField("value_info")
    return bytes(model.SerializeToString())


def _in_floats(node: onnx.NodeProto) -> Iterator[onnx.NodeProto]:
    if node.op_type == "DynamicQuantizeLinear":
        values, scale, _ = node.output
        yield make_node("Identity", node.input, [values])
        yield make_node("Constant", [], [scale], value_float=1.0)
    elif node.op_type == "MatMulInteger":
        values, weights, *_ = node.input
        floats = f"{node.output[0]}_weights"
        yield make_node("Cast", [weights], [floats], to=onnx.TensorProto.FLOAT)
        yield make_node("MatMul", [values, floats], node.output)
    else:
        yield node
