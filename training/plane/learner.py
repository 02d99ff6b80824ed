"""The losses, and the training step for each board size."""

import copy
from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

from optimiser import Optimiser
from plane.graphs import capture_graph
from plane.layout import Batch
from plane.model import Model, Output, compute_interpolation_weights, compute_output
from plane.replay import ReplayBuffer
from trunk import format_activity, measure_activity

LOSS_WEIGHTS = {"policy": 1.0, "policy map": 0.4, "ownership": 8.0, "lead": 2.0, "spread": 0.1}

# The lead's gradient grows with the board, so its weight is reduced above this size.
LEAD_REFERENCE_SIZE = 9

# Nearly every gradient is longer than this, so that batches of all sizes have the same influence on the momentum.
MAX_GRADIENT_NORM = 0.1

AVERAGED_STEP_COUNT = 200
MIN_ACTIVITY = 0.01
REPORTED_SIZES = {9, 13, 19}


def compute_losses(output: Output, batch: Batch) -> dict[str, Tensor]:
    side = output.policy_map.shape[1]
    size = side // 2
    x_weights, y_weights = compute_interpolation_weights(batch.coordinates, 2, side).unbind(2)
    map_target = (y_weights * batch.policy[:, :-1, None]).mT @ x_weights
    ownership_target = (batch.ownership + 1) / 2
    lead_loss = functional.huber_loss(output.lead / size, batch.lead / size, delta=0.5)
    # The lead is detached, so that the noisy result trains only the spread.
    error = (batch.result - output.lead.detach()).abs() / output.spread
    return {
        "policy": functional.cross_entropy(output.logits, batch.policy),
        "policy map": functional.cross_entropy(output.policy_map.flatten(1), map_target.flatten(1)),
        "ownership": functional.binary_cross_entropy_with_logits(2 * output.ownership_logits, ownership_target),
        "lead": lead_loss * min(1, LEAD_REFERENCE_SIZE / size),
        "spread": (error + 2 * functional.softplus(-error) + output.spread.log()).mean(),
    }


class Learner:
    """Trains `model`. `average` is the moving average of its parameters, which plays and is saved."""

    def __init__(self, model: Model, buffers: list[ReplayBuffer], stream: torch.cuda.Stream | None) -> None:
        self.model = model
        self.average = copy.deepcopy(model).requires_grad_(False)
        self.optimiser = Optimiser(model)
        self.trunk_dtype = torch.bfloat16 if stream else torch.float32
        convolution_count, width = model.trunk.convolutions.bias.shape
        # The rows are the stem, the other convolutions, and the policy's hidden layer.
        self.activity = model.cell_head.bias.new_full((convolution_count + 2, width), 0.5)
        self.step_count = 0
        self.loss_sums: dict[int, Tensor] = {}
        self.step_functions: dict[int, Callable[[], None]] = {}
        # The warm-up steps of the capture have a learning rate of 0.
        for buffer in buffers:
            self.loss_sums[buffer.layout.size] = self.activity.new_zeros(len(LOSS_WEIGHTS) + 1)
            self.step_functions[buffer.layout.size] = capture_graph(partial(self.compute_step, buffer), stream)
            self.loss_sums[buffer.layout.size].zero_()

    def run_step(self, size: int) -> None:
        self.step_count += 1
        self.step_functions[size]()

    def compute_step(self, buffer: ReplayBuffer) -> None:
        batch = buffer.sample_batch()
        output = compute_output(self.model.fold_weights(self.trunk_dtype), batch)
        losses = compute_losses(output, batch)
        total = torch.stack([LOSS_WEIGHTS[name] * loss for name, loss in losses.items()]).sum()
        self.model.zero_grad()
        torch.autograd.backward(total)
        torch.nn.utils.clip_grad_norm_(self.model.parameters(), MAX_GRADIENT_NORM)
        self.optimiser.apply_gradients()
        with torch.no_grad():
            self.loss_sums[buffer.layout.size] += torch.stack([*losses.values(), torch.ones_like(total)])
            self.update_activity(output)
            torch._foreach_lerp_(
                list(self.average.parameters()), list(self.model.parameters()), 1 / AVERAGED_STEP_COUNT
            )

    def update_activity(self, output: Output) -> None:
        """Tracks each unit's activity, and raises the bias of those below `MIN_ACTIVITY`."""
        # The first candidates are measured because they are rarely padding.
        policy_activity = (output.policy_hidden[:, :4] > 0).mean((0, 1), dtype=torch.float32)
        self.activity.lerp_(torch.cat([measure_activity(output.convolution_outputs), policy_activity[None]]), 0.1)
        step = self.optimiser.learning_rate
        self.model.trunk.raise_inactive_biases(self.activity[:-1], MIN_ACTIVITY, step)
        self.model.policy_hidden.bias.add_((self.activity[-1:] < MIN_ACTIVITY) * step)

    def pop_report(self) -> str:
        """Formats the mean losses since the last call, in the order of `LOSS_WEIGHTS`, and each layer's activity."""
        parts = []
        for size in sorted(self.loss_sums.keys() & REPORTED_SIZES):
            *sums, count = self.loss_sums[size].tolist()
            self.loss_sums[size].zero_()
            parts.append(f"{size}: " + " ".join(f"{total / max(count, 1):.3f}" for total in sums))
        return " | ".join([*parts, format_activity(self.activity)])
