"""Muon for normalised layers and AdamW for all other parameters. A step can be captured in a CUDA graph."""

import torch
from torch import Tensor, nn

from trunk import NormalisedLayers, normalise_rows

MOMENTUM = 0.9

# AdamW's learning rate as a fraction of Muon's.
ADAM_RATE_FRACTION = 0.25


def orthogonalise_matrices(matrices: Tensor) -> Tensor:
    """Moves all singular values towards 1 by Newton-Schulz iteration. No matrix may have more rows than columns."""
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(5):
        gram = matrices @ matrices.mT
        polynomial = torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrices = torch.baddbmm(matrices, polynomial, matrices, beta=3.4445)
    return matrices


class Optimiser:
    """The learning rate is the relative change of a normalised layer's weights in one step, and is 0 initially."""

    def __init__(self, model: nn.Module) -> None:
        self.directions = [module.direction for module in model.modules() if isinstance(module, NormalisedLayers)]
        self.momenta = [torch.zeros_like(direction) for direction in self.directions]
        self.learning_rate = self.directions[0].new_zeros(())
        self.adam_rate = torch.zeros_like(self.learning_rate)
        self.adam = torch.optim.AdamW(
            [parameter for name, parameter in model.named_parameters() if not name.endswith("direction")],
            lr=self.adam_rate,
            betas=(MOMENTUM, 0.995),
            fused=True,
            capturable=self.learning_rate.is_cuda,
        )

    def set_learning_rate(self, rate: float) -> None:
        self.learning_rate.fill_(rate)
        self.adam_rate.fill_(ADAM_RATE_FRACTION * rate)

    @torch.no_grad()
    def apply_gradients(self) -> None:
        self.adam.step()
        for direction, momentum in zip(self.directions, self.momenta, strict=True):
            assert direction.grad is not None
            momentum.lerp_(direction.grad, 1 - MOMENTUM)
            update = orthogonalise_matrices(direction.grad.lerp(momentum, MOMENTUM))
            direction.copy_(normalise_rows(direction - self.learning_rate * update))
