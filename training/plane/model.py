"""The heads of the plane's network. src/bot/lineless/evaluator evaluates the same function."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from plane.layout import CHANNEL_COUNT, MOVE_FEATURE_COUNT, Batch
from trunk import NormalisedLayers, Trunk, Weights, compute_trunk

# The cell head has four ownership logits, four samples of the policy map, a standard deviation and a pass logit.
DEVIATION_CHANNEL = 8
HEAD_CHANNEL_COUNT = 10

# The variance of the lead on a fully settled board.
MIN_VARIANCE = 0.01

# This factor reduces the cell head's effective learning rate, since the lead sums its error over the whole board.
HEAD_SCALE = 0.25


@dataclass
class Output:
    """The network's outputs, from the mover's side."""

    ownership_logits: Tensor
    policy_map: Tensor
    lead: Tensor
    spread: Tensor
    logits: Tensor  # position, candidate; the pass is last
    convolution_outputs: list[Tensor]
    policy_hidden: Tensor


class Model(nn.Module):
    """The trainable parameters."""

    def __init__(self, width: int, block_count: int) -> None:
        super().__init__()
        self.trunk = Trunk(CHANNEL_COUNT, width, block_count)
        self.cell_head = nn.Linear(width, HEAD_CHANNEL_COUNT)
        self.policy_hidden = NormalisedLayers([1.0], width, width + MOVE_FEATURE_COUNT)
        self.policy_output = nn.Linear(width, 1)
        with torch.no_grad():
            self.cell_head.weight *= 0.2
            self.cell_head.bias.zero_()[DEVIATION_CHANNEL] = 0.7

    @staticmethod
    def from_weights(weights: Weights) -> "Model":
        """The inverse of `fold_weights`."""
        model = Model(len(weights.trunk[0][0]), len(weights.trunk) // 3)
        model.trunk.load_layers(weights.trunk)
        (head_weight, head_bias), policy_hidden, (output_weight, output_bias) = weights.heads
        model.cell_head.load_state_dict({"weight": head_weight / HEAD_SCALE, "bias": head_bias})
        model.policy_hidden.load_layers([policy_hidden])
        model.policy_output.load_state_dict({"weight": output_weight, "bias": output_bias})
        return model

    def fold_weights(self, trunk_dtype: torch.dtype = torch.float32) -> Weights:
        cell_head = (HEAD_SCALE * self.cell_head.weight, self.cell_head.bias)
        policy_output = (self.policy_output.weight, self.policy_output.bias)
        heads = [cell_head, *self.policy_hidden.fold_layers(torch.float32), policy_output]
        return Weights(self.trunk.fold_layers(trunk_dtype), heads)


def compute_interpolation_weights(coordinates: Tensor, samples_per_unit: int, side: int) -> Tensor:
    """Returns each coordinate's weight for each of `side` lines of samples: one axis of a bilinear interpolation."""
    scaled = (coordinates * samples_per_unit - 0.5).clamp(0, side - 1)
    return (1 - (scaled.unsqueeze(-1) - torch.arange(side, device=scaled.device)).abs()).clamp_(min=0)


def compute_cell_head(weights: Weights, trunk: Tensor) -> tuple[Tensor, Tensor]:
    """Returns the head's output by cell, and each position's lead, spread and pass logit."""
    weight, bias = weights.heads[0]
    # The matrix product is faster with a multiple of 8 outputs.
    padding = -HEAD_CHANNEL_COUNT % 8
    head = functional.linear(trunk, functional.pad(weight, (0, 0, 0, padding)), functional.pad(bias, (0, padding)))
    head = head.float()
    ownership_logits, _, deviation, pass_logits, _ = head.tensor_split([4, 8, 9, 10], -1)
    lead = ownership_logits.tanh().sum((1, 2, 3)) / 4
    spread = (deviation.square().sum((1, 2, 3)) + MIN_VARIANCE).sqrt()
    return head, torch.stack([lead, spread, pass_logits.mean((1, 2, 3))], 1)


def compute_output(weights: Weights, batch: Batch) -> Output:
    convolution_outputs: list[Tensor] = []
    trunk = compute_trunk(weights.trunk, batch.planes, batch.groups, convolution_outputs).float()
    size = trunk.shape[1]
    head, scalars = compute_cell_head(weights, trunk)
    samples = head[..., :DEVIATION_CHANNEL].permute(0, 3, 1, 2).contiguous()
    ownership_logits, policy_map = functional.pixel_shuffle(samples, 2).unbind(1)
    lead, spread, pass_logit = scalars.unbind(1)

    x_weights, y_weights = compute_interpolation_weights(batch.coordinates, 1, size).unbind(2)
    cell_weights = (y_weights.unsqueeze(-1) * x_weights.unsqueeze(-2)).flatten(2)
    inputs = torch.cat([cell_weights @ trunk.flatten(1, 2), batch.features], -1)
    hidden = functional.linear(inputs, *weights.heads[1]).relu()
    output_weight, output_bias = weights.heads[2]
    x_weights, y_weights = compute_interpolation_weights(batch.coordinates, 2, 2 * size).unbind(2)
    logits = ((y_weights @ policy_map) * x_weights).sum(-1) + (hidden * output_weight).sum(-1) + output_bias
    return Output(
        ownership_logits=ownership_logits,
        policy_map=policy_map,
        lead=lead,
        spread=spread,
        logits=torch.cat([logits.masked_fill(batch.is_padding, -1e4), pass_logit.unsqueeze(1)], 1),
        convolution_outputs=convolution_outputs,
        policy_hidden=hidden,
    )
