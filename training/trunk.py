"""The residual trunk that both kinds of Go share, and the weights file. src/bot/network evaluates the same function.

Activations are indexed by position, row, column and channel.
"""

import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from pooling import pool_board, pool_groups

MAGIC = b"LLN2"

# The last of every `BOARD_POOLING_INTERVAL` blocks pools the whole board. The others pool each group of stones.
BOARD_POOLING_INTERVAL = 3

# A weight matrix, indexed by output and input, and its bias. A convolution's inputs are by row, column and channel.
Layer = tuple[Tensor, Tensor]


class NormalisedLayers(nn.Module):
    """A stack of layers of one shape, in which each output's weights have a fixed mean and a learnt norm.

    The mean multiplies the positive offset of ReLU outputs, so an optimiser could disable a whole layer through it.
    Unlike batch normalisation, this does not depend on the board size of a batch.
    """

    def __init__(self, gains: Sequence[float], output_count: int, input_count: int) -> None:
        super().__init__()
        self.direction = nn.Parameter(normalise_rows(torch.randn(len(gains), output_count, input_count)))
        self.gain = nn.Parameter(torch.tensor(gains).view(-1, 1, 1).repeat(1, output_count, 1))
        self.bias = nn.Parameter(torch.zeros(len(gains), output_count))
        # The mean is 0 unless `load_layers` sets it.
        self.mean = nn.Buffer(torch.zeros_like(self.gain), persistent=False)

    def fold_layers(self, dtype: torch.dtype) -> list[Layer]:
        weights = (normalise_rows(self.direction) * self.gain + self.mean).to(dtype)
        return list(zip(weights.unbind(), self.bias.to(dtype).unbind(), strict=True))

    @torch.no_grad()
    def load_layers(self, layers: Sequence[Layer]) -> None:
        """The inverse of `fold_layers`."""
        weights = torch.stack([weight for weight, _ in layers])
        self.direction.copy_(normalise_rows(weights))
        self.mean.copy_(weights.mean(-1, keepdim=True))
        self.gain.copy_((weights - self.mean).norm(dim=-1, keepdim=True))
        self.bias.copy_(torch.stack([bias for _, bias in layers]))


def normalise_rows(matrices: Tensor) -> Tensor:
    return functional.normalize(matrices - matrices.mean(-1, keepdim=True), dim=-1)


class Trunk(nn.Module):
    """The trainable parameters. `input_channel_count` and `width` must be multiples of 16."""

    def __init__(self, input_channel_count: int, width: int, block_count: int) -> None:
        super().__init__()
        self.stem = NormalisedLayers([2.5], width, 9 * input_channel_count)
        self.pooling = NormalisedLayers([0.1] * block_count, width, 2 * width)
        self.convolutions = NormalisedLayers([1.5, 0.3] * block_count, width, 9 * width)

    def fold_layers(self, dtype: torch.dtype = torch.float32) -> list[Layer]:
        """Returns plain layers in file order: the stem, and then each block's pooling and two convolutions."""
        layers = self.stem.fold_layers(dtype)
        convolutions = self.convolutions.fold_layers(dtype)
        for index, pooling in enumerate(self.pooling.fold_layers(dtype)):
            layers += [pooling, *convolutions[2 * index : 2 * index + 2]]
        return layers

    def load_layers(self, layers: Sequence[Layer]) -> None:
        """The inverse of `fold_layers`."""
        self.stem.load_layers(layers[:1])
        self.pooling.load_layers(layers[1::3])
        self.convolutions.load_layers([layer for index, layer in enumerate(layers[1:]) if index % 3])

    @torch.no_grad()
    def raise_inactive_biases(self, activity: Tensor, min_activity: float, step: Tensor | float) -> None:
        """Adds `step` to the bias of each unit whose `activity` is below `min_activity`, which has no gradient."""
        steps = (activity < min_activity) * step
        self.stem.bias.add_(steps[:1])
        self.convolutions.bias.add_(steps[1:])


class FusedConvolution(torch.autograd.Function):
    """cuDNN's convolution with bias, residual and ReLU in one kernel, on NCHW views."""

    @staticmethod
    def forward(context: Any, inputs: Tensor, weight: Tensor, bias: Tensor, residual: Tensor | None) -> Tensor:  # noqa: ANN401
        addend, factor = (inputs, 0.0) if residual is None else (residual, 1.0)
        output = torch.cudnn_convolution_add_relu(inputs, weight, addend, factor, bias, (1, 1), (1, 1), (1, 1), 1)
        context.save_for_backward(inputs, weight, output)
        context.has_residual = residual is not None
        return output

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:  # noqa: ANN401
        inputs, weight, output = context.saved_tensors
        gradient = torch.ops.aten.threshold_backward(gradient, output, 0)
        gradients = torch.ops.aten.convolution_backward(
            gradient, inputs, weight, [len(weight)], [1, 1], [1, 1], [1, 1], False, [0, 0], 1, [True] * 3
        )
        return *gradients, gradient if context.has_residual else None


def convolve_relu(inputs: Tensor, layer: Layer, residual: Tensor | None = None) -> Tensor:
    weight, bias = layer
    weight = weight.unflatten(1, (3, 3, -1)).permute(0, 3, 1, 2)
    inputs = inputs.permute(0, 3, 1, 2)
    residual = None if residual is None else residual.permute(0, 3, 1, 2)
    output: Tensor
    if inputs.is_cuda and inputs.dtype != torch.float32 and weight.shape[0] == weight.shape[1]:
        output = FusedConvolution.apply(inputs, weight, bias, residual)
    else:
        output = functional.conv2d(inputs, weight, bias, padding=1)
        output = (output if residual is None else output.add_(residual)).relu_()
    return output.permute(0, 2, 3, 1).contiguous()


def compute_trunk(
    layers: Sequence[Layer], planes: Tensor, groups: Tensor, outputs: list[Tensor] | None = None
) -> Tensor:
    """Returns the trunk's output in the dtype of `layers`, and appends each convolution's output to `outputs`.

    pooling.py describes `groups`.
    """
    trunk = convolve_relu(planes.to(layers[0][0].dtype), layers[0])
    if outputs is not None:
        outputs.append(trunk)
    for block in range(len(layers) // 3):
        pooling, first, second = layers[3 * block + 1 : 3 * block + 4]
        pools_board = (block + 1) % BOARD_POOLING_INTERVAL == 0
        trunk = pool_board(trunk, *pooling) if pools_board else pool_groups(trunk, *pooling, groups)
        hidden = convolve_relu(trunk, first)
        trunk = convolve_relu(hidden, second, residual=trunk)
        if outputs is not None:
            outputs += [hidden, trunk]
    return trunk


@torch.no_grad()
def measure_activity(outputs: Sequence[Tensor], position_count: int = 16) -> Tensor:
    """Returns the fraction of cells on which each unit is positive, by convolution and channel."""
    stride = max(1, len(outputs[0]) // position_count)
    return (torch.stack([output[::stride] for output in outputs]) > 0).mean((1, 2, 3), dtype=torch.float32)


def format_activity(activity: Tensor) -> str:
    """Formats each convolution's median activity in percent, and the number of units that are almost never positive."""
    medians = " ".join(f"{100 * median:.0f}" for median in activity.median(1).values.tolist())
    return f"activity {medians}, inactive units {int((activity < 0.001).sum())}"


@dataclass
class Weights:
    """The contents of a weights file.

    The file is `MAGIC`; the input channel count, width, block count and head count; each head's output and input
    counts; and then each layer's weights and biases. Counts are little-endian uint32, and values are float32.
    """

    trunk: list[Layer]
    heads: list[Layer]

    def list_tensors(self) -> list[Tensor]:
        return [tensor for layer in self.trunk + self.heads for tensor in layer]

    def to_bytes(self) -> bytes:
        width, stem_input_count = self.trunk[0][0].shape
        counts = [stem_input_count // 9, width, len(self.trunk) // 3, len(self.heads)]
        counts += [count for weight, _ in self.heads for count in weight.shape]
        values = torch.cat([tensor.detach().float().flatten() for tensor in self.list_tensors()])
        value_bytes: bytes = values.cpu().numpy().tobytes()
        return MAGIC + struct.pack(f"<{len(counts)}I", *counts) + value_bytes

    @staticmethod
    def from_bytes(data: bytes) -> "Weights":
        if not data.startswith(MAGIC):
            raise ValueError(f"not a weights file: expected the prefix {MAGIC!r}, found {data[:4]!r}")
        input_channel_count, width, block_count, head_count = struct.unpack_from("<4I", data, 4)
        values_offset = 20 + 8 * head_count
        shapes = [(width, 9 * input_channel_count), *[(width, factor * width) for factor in (2, 9, 9)] * block_count]
        shapes += struct.iter_unpack("<2I", data[20:values_offset])
        values = torch.frombuffer(bytearray(data[values_offset:]), dtype=torch.float32)
        lengths = [length for shape in shapes for length in (math.prod(shape), shape[0])]
        parts = iter(torch.split(values, lengths))
        layers = [(next(parts).view(shape), next(parts)) for shape in shapes]
        return Weights(layers[: 3 * block_count + 1], layers[3 * block_count + 1 :])
