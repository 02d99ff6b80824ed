"""Prints ONNX Runtime's CPU time in microseconds for a network's convolutions on one thread, in fp32 and in int8.

benches/network.rs runs this script. The graph omits the pooling and the heads, which favours ONNX Runtime.
"""

import argparse
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper
from onnxruntime import quantization

from trunk import Weights


def build_model(weights: Weights, input_shape: tuple[int, ...]) -> onnx.ModelProto:
    nodes = []
    initialisers = []

    def add_convolution(index: int, source: str, residual: str | None = None) -> str:
        weight, bias = weights.trunk[index]
        filters = weight.reshape(len(weight), 3, 3, -1).permute(0, 3, 1, 2).contiguous()
        initialisers.append(numpy_helper.from_array(filters.numpy(), f"weight{index}"))
        initialisers.append(numpy_helper.from_array(bias.numpy(), f"bias{index}"))
        nodes.append(
            helper.make_node("Conv", [source, f"weight{index}", f"bias{index}"], [f"conv{index}"], pads=[1] * 4)
        )
        if residual:
            nodes.append(helper.make_node("Add", [f"conv{index}", residual], [f"sum{index}"]))
        nodes.append(helper.make_node("Relu", nodes[-1].output, [f"relu{index}"]))
        return f"relu{index}"

    trunk = add_convolution(0, "planes")
    for first in range(2, len(weights.trunk), 3):
        trunk = add_convolution(first + 1, add_convolution(first, trunk), residual=trunk)
    inputs = [helper.make_tensor_value_info("planes", onnx.TensorProto.FLOAT, input_shape)]
    outputs = [helper.make_tensor_value_info(trunk, onnx.TensorProto.FLOAT, [None] * 4)]
    graph = helper.make_graph(nodes, "trunk", inputs, outputs, initialisers)
    return helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", 21)])


class CalibrationData:
    """Gives the quantiser one input, from which it chooses the activations' scales."""

    def __init__(self, inputs: object) -> None:
        self.remaining = iter([inputs])

    def get_next(self) -> object:
        return next(self.remaining, None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", type=Path)
    parser.add_argument("size", type=int)
    parser.add_argument("repeat_count", type=int)
    options = parser.parse_args()
    weights = Weights.from_bytes(options.weights.read_bytes())
    shape = (1, weights.trunk[0][0].shape[1] // 9, options.size, options.size)
    inputs = {"planes": np.random.default_rng(0).random(shape, dtype=np.float32)}
    session_options = onnxruntime.SessionOptions()
    session_options.intra_op_num_threads = 1
    with tempfile.TemporaryDirectory() as directory:
        paths = [f"{directory}/fp32.onnx", f"{directory}/int8.onnx"]
        onnx.save(build_model(weights, shape), paths[0])
        quantization.quantize_static(*paths, CalibrationData(inputs), activation_type=quantization.QuantType.QUInt8)
        for path in paths:
            session = onnxruntime.InferenceSession(path, session_options)
            timer = timeit.Timer(partial(session.run, None, inputs), timer=time.thread_time)
            print(1e6 * min(timer.repeat(options.repeat_count, number=1)))


if __name__ == "__main__":
    main()
