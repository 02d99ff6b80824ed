"""Compares the 16-bit CUDA operators with plain PyTorch, so that a faulty kernel stops a run at its start."""

import torch
from torch import Tensor

from plane.layout import CHANNEL_COUNT
from trunk import Trunk, compute_trunk

POSITION_COUNT = 32
SIZE = 9
GROUP_COUNT = 12
MAX_RELATIVE_ERROR = 0.2


def compute_results(
    trunk: Trunk, planes: Tensor, groups: Tensor, dtypes: tuple[torch.dtype, torch.dtype]
) -> list[Tensor]:
    """Returns the output without gradients in `dtypes[0]`, and the output and the gradients in `dtypes[1]`."""
    with torch.no_grad():
        inference_output = compute_trunk(trunk.fold_layers(dtypes[0]), planes, groups).float()
    output = compute_trunk(trunk.fold_layers(dtypes[1]), planes, groups).float()
    return [inference_output, output.detach(), *torch.autograd.grad(output.square().mean(), list(trunk.parameters()))]


def check_operators(width: int, device: torch.device) -> None:
    trunk = Trunk(CHANNEL_COUNT, width, 3).to(device)
    planes = torch.randn(POSITION_COUNT, SIZE, SIZE, CHANNEL_COUNT, device=device) / 3
    group_sizes = torch.randint(SIZE**2 // GROUP_COUNT, (POSITION_COUNT, GROUP_COUNT))
    offsets = torch.nn.functional.pad(group_sizes.cumsum(1), (1, 0))
    groups = torch.cat([offsets, torch.randint(SIZE**2, (POSITION_COUNT, SIZE**2))], 1).to(device, torch.int16)
    actual = compute_results(trunk, planes, groups, (torch.float16, torch.bfloat16))
    expected = compute_results(trunk, planes, groups, (torch.float32, torch.float32))
    errors = [round(float((a - b).norm() / b.norm()), 3) for a, b in zip(actual, expected, strict=True)]
    if not all(error < MAX_RELATIVE_ERROR for error in errors):
        raise RuntimeError(f"the CUDA operators have the relative errors {errors}; the limit is {MAX_RELATIVE_ERROR}")
    print(f"the CUDA operators have a relative error of at most {max(errors)}")
