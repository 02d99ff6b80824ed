"""Pooling over each group of stones and over the whole board, on channels-last tensors.

A row of a `groups` tensor (int16) holds `group_capacity + 1` ascending offsets, followed by one entry per board cell.
Entries `offsets[g]` to `offsets[g + 1]` are the cell indices of group `g`. Unused groups are empty, and unused entries
hold any valid cell index.
"""

import ctypes
import subprocess
import tempfile
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional


class Operation(IntEnum):
    """The kernels of pooling.cu."""

    GATHER_MEAN_MAX = 0
    SCATTER_ADD = 1
    GATHER_SUM = 2
    SCATTER_MEAN_MAX_GRADIENT = 3


@cache
def compile_kernels() -> ctypes.CDLL:
    """Compiles pooling.cu with nvcc and loads the result."""
    with tempfile.TemporaryDirectory() as directory:
        path = f"{directory}/pooling.so"
        source = Path(__file__).with_suffix(".cu")
        subprocess.run(["nvcc", "-O3", "-arch=native", "-shared", "-Xcompiler=-fPIC", source, "-o", path], check=True)
        library = ctypes.CDLL(path)
    integer, pointer = ctypes.c_int, ctypes.c_void_p
    library.launch_operation.argtypes = [integer] * 2 + [pointer] * 4 + [integer] * 4 + [pointer]
    return library


def launch_kernel(operation: Operation, trunk: Tensor, values: Tensor, argmax: Tensor | None, groups: Tensor) -> None:
    assert trunk.dtype in (torch.float16, torch.bfloat16) and groups.dtype == torch.int16
    assert trunk.is_contiguous() and values.is_contiguous() and groups.is_contiguous()
    position_count, size, _, width = trunk.shape
    pointers = [None if tensor is None else tensor.data_ptr() for tensor in (trunk, values, argmax, groups)]
    dimensions = (position_count, size * size, values.shape[1], width)
    stream = torch.cuda.current_stream().cuda_stream
    if code := compile_kernels().launch_operation(
        operation, trunk.dtype == torch.bfloat16, *pointers, *dimensions, stream
    ):
        raise RuntimeError(f"kernel {operation.name} failed with CUDA error {code}")


def gather_groups(trunk: Tensor, groups: Tensor, argmax: Tensor | None = None) -> Tensor:
    position_count, size, _, width = trunk.shape
    pooled = trunk.new_empty(position_count, groups.shape[1] - 1 - size * size, 2 * width)
    launch_kernel(Operation.GATHER_MEAN_MAX, trunk, pooled, argmax, groups)
    return pooled


class GroupPooling(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, trunk: Tensor, weight: Tensor, bias: Tensor, groups: Tensor) -> Tensor:  # noqa: ANN401
        position_count, size, _, width = trunk.shape
        argmax = groups.new_empty(position_count, groups.shape[1] - 1 - size * size, width)
        pooled = gather_groups(trunk, groups, argmax)
        context.save_for_backward(pooled, argmax, weight, groups)
        output = trunk.clone()
        launch_kernel(Operation.SCATTER_ADD, output, functional.linear(pooled, weight, bias), None, groups)
        return output

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:  # noqa: ANN401
        pooled, argmax, weight, groups = context.saved_tensors
        gradient = gradient.clone(memory_format=torch.contiguous_format)
        sums = gradient.new_empty(argmax.shape)
        launch_kernel(Operation.GATHER_SUM, gradient, sums, None, groups)
        launch_kernel(Operation.SCATTER_MEAN_MAX_GRADIENT, gradient, sums @ weight, argmax, groups)
        rows = sums.flatten(0, 1)
        return gradient, rows.T @ pooled.flatten(0, 1), rows.sum(0), None


def pool_groups_portably(trunk: Tensor, weight: Tensor, bias: Tensor, groups: Tensor) -> Tensor:
    cells = trunk.flatten(1, 2)
    position_count, cell_count, width = cells.shape
    offsets, stone_cells = groups.long().tensor_split([groups.shape[1] - cell_count], 1)
    # Unused entries are assigned to one extra group, whose output is masked.
    stone_indices = torch.arange(cell_count, device=trunk.device).repeat(position_count, 1)
    stone_groups = torch.searchsorted(offsets[:, 1:].contiguous(), stone_indices, right=True)
    is_stone = (stone_indices < offsets[:, -1:]).unsqueeze(-1)
    stone_counts = functional.pad(offsets.diff(), (0, 1)).clamp(min=1).unsqueeze(-1)
    stone_cells, stone_groups = (index.unsqueeze(-1).expand_as(cells) for index in (stone_cells, stone_groups))
    stones = cells.gather(1, stone_cells)
    zeros = cells.new_zeros(position_count, offsets.shape[1], width)
    mean = zeros.scatter_add(1, stone_groups, stones) / stone_counts
    maximum = zeros.scatter_reduce(1, stone_groups, stones, "amax")
    updates = functional.linear(torch.cat([mean, maximum], -1), weight, bias).gather(1, stone_groups)
    return cells.scatter_add(1, stone_cells, updates * is_stone).view_as(trunk)


def pool_groups(trunk: Tensor, weight: Tensor, bias: Tensor, groups: Tensor) -> Tensor:
    """Adds a linear function of each group's mean and maximum to the cells of its stones.

    The CUDA kernels handle 16-bit tensors. With gradients disabled, they modify `trunk` in place.
    """
    if not trunk.is_cuda or trunk.dtype == torch.float32:
        return pool_groups_portably(trunk, weight, bias, groups)
    if torch.is_grad_enabled():
        output: Tensor = GroupPooling.apply(trunk, weight, bias, groups)
        return output
    updates = functional.linear(gather_groups(trunk, groups), weight, bias)
    launch_kernel(Operation.SCATTER_ADD, trunk, updates, None, groups)
    return trunk


def pool_board(trunk: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """Adds a linear function of the whole board's mean and maximum to every cell."""
    cells = trunk.flatten(1, 2)
    # The gradient of `max` is cheaper than that of `amax`, and its forward pass is slower.
    maximum = cells.max(1).values if torch.is_grad_enabled() else cells.amax(1)
    return trunk + functional.linear(torch.cat([cells.mean(1), maximum], -1), weight, bias)[:, None, None]
