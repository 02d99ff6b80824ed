"""Trains the reader's policy network, which src/tactics/plane_life/policy_network.rs evaluates.

`lineless-tools train-reader examples` writes the examples; src/tactics/plane_life/training.rs defines their format.
"""

import argparse
from array import array
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from optimiser import orthogonalise_matrices

MAGIC = b"LLR1"
WIDTH = 32
MOVE_FEATURE_COUNT = 40
GLOBAL_FEATURE_COUNT = 16
HEADER_LENGTH = 4 + GLOBAL_FEATURE_COUNT
ROW_LENGTH = MOVE_FEATURE_COUNT + 2 + 16
FEATURE_SCALE = 1 / 63
OUTCOME_WON = 1
NO_PRIOR = 255

BATCH_SIZE = 192
MOMENTUM = 0.9
VALIDATION_FRACTION = 0.03
BITS = ((torch.arange(256).unsqueeze(1) >> torch.arange(8)) & 1).float()


@dataclass
class Batch:
    wins: Tensor
    node_count: Tensor
    global_features: Tensor
    moves: Tensor  # example, move, feature
    is_present: Tensor
    prior: Tensor
    outcome: Tensor
    blocked: Tensor  # example, move, blocked move; each row sums to 1


class Examples:
    def __init__(self, files: list[Path]) -> None:
        data = bytearray().join(file.read_bytes() for file in files)
        starts = []
        start = 0
        while start < len(data):
            starts.append(start)
            start += HEADER_LENGTH + ROW_LENGTH * data[start + 2]
        data += bytes(256 * ROW_LENGTH)
        self.data = torch.frombuffer(data, dtype=torch.uint8)
        self.starts = torch.tensor(starts)

    def split_batches(self, starts: Tensor) -> list[Tensor]:
        """Groups examples with similar numbers of moves, so that a batch has little padding."""
        starts = starts[(self.data[starts + 2] + 6 * torch.rand(len(starts))).argsort()]
        batches = torch.split(starts, BATCH_SIZE)
        return [batches[index] for index in torch.randperm(len(batches))]

    def decode_batch(self, starts: Tensor) -> Batch:
        max_move_count = int(self.data[starts + 2].max())
        records = self.data.unfold(0, HEADER_LENGTH + max_move_count * ROW_LENGTH, 1).index_select(0, starts)
        header = records[:, :HEADER_LENGTH]
        rows = records[:, HEADER_LENGTH:].view(-1, max_move_count, ROW_LENGTH)
        is_present = torch.arange(max_move_count) < header[:, 2:3]
        blocked = functional.embedding(rows[..., -16:][..., : (max_move_count + 7) // 8].int(), BITS).flatten(2)[
            ..., :max_move_count
        ]
        prior_deficit = rows[..., MOVE_FEATURE_COUNT]
        has_prior = is_present & (prior_deficit != NO_PRIOR)
        return Batch(
            wins=header[:, 1].float(),
            node_count=(header[:, 3] / 16).exp().clamp(max=400),
            global_features=header[:, 4:].view(torch.int8) * FEATURE_SCALE,
            moves=rows[..., :MOVE_FEATURE_COUNT].view(torch.int8) * FEATURE_SCALE,
            is_present=is_present,
            prior=(prior_deficit / -12).masked_fill(~has_prior, -1e4),
            outcome=rows[..., MOVE_FEATURE_COUNT + 1] * has_prior,
            blocked=blocked / blocked.sum(2, keepdim=True).clamp(min=1),
        )


class PolicyNetwork(nn.Module):
    """A new network's output weights are zero, so it does not change the search."""

    def __init__(self) -> None:
        super().__init__()
        self.vectors = nn.Parameter(torch.zeros(5, WIDTH))
        inputs = [GLOBAL_FEATURE_COUNT, GLOBAL_FEATURE_COUNT, MOVE_FEATURE_COUNT, WIDTH, WIDTH, WIDTH, WIDTH, WIDTH]
        self.matrices = nn.ParameterList(torch.randn(count, WIDTH) / (1.5 * count) ** 0.5 for count in inputs)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Returns each move's logit, and the logit of the mover's winning."""
        first_bias, second_bias, value_bias, policy_weights, value_weights = self.vectors
        first_global, value_global, first_move, second_move, second_blocked, second_max, value_max, value_mean = (
            self.matrices
        )
        padding_mask = (~batch.is_present).unsqueeze(2) * -1e4
        first_offset = (batch.global_features @ first_global + first_bias).unsqueeze(1)
        first = (batch.moves @ first_move + first_offset + padding_mask).relu_()
        blocked_mean = batch.blocked @ first[:, : batch.blocked.shape[2]]
        second_offset = (first.max(1).values @ second_max + second_bias).unsqueeze(1)
        second = (first @ second_move + blocked_mean @ second_blocked + second_offset + padding_mask).relu_()
        pooled = second.max(1).values @ value_max + second.sum(1) / batch.is_present.sum(1, keepdim=True) @ value_mean
        value_hidden = (pooled + batch.global_features @ value_global + value_bias).relu_()
        return batch.prior + second @ policy_weights, value_hidden @ value_weights


def compute_losses(network: PolicyNetwork, batch: Batch) -> dict[str, Tensor]:
    """Ranks the winning move above all moves, and additionally above the searched moves that failed."""
    logits, win_logit = network(batch)
    won = batch.outcome == OUTCOME_WON
    weights = won.any(1) * batch.node_count.sqrt()

    def sum_logits(moves: Tensor) -> Tensor:
        return torch.logsumexp(logits.masked_fill(~moves, -1e4), 1)

    winner = sum_logits(won)
    return {
        "policy": ((logits.logsumexp(1) - winner) * weights).sum() / weights.sum().clamp(min=1),
        "tried": ((sum_logits(batch.outcome > 0) - winner) * weights).sum() / weights.sum().clamp(min=1),
        "win_logit": 3 * functional.binary_cross_entropy_with_logits(win_logit, batch.wins),
    }


def train_network(network: PolicyNetwork, examples: Examples, starts: Tensor, epochs: int, rate: float) -> None:
    """Optimises the matrices with Muon and the vectors with Adam."""
    training_starts, validation_starts = starts.tensor_split([-round(VALIDATION_FRACTION * len(starts))])
    adam = torch.optim.Adam([network.vectors])
    momenta = [torch.zeros_like(matrix) for matrix in network.matrices]

    def print_losses(label: str) -> None:
        with torch.no_grad():
            parts = [
                compute_losses(network, examples.decode_batch(batch))
                for batch in examples.split_batches(validation_starts)
            ]
        means = (f"{name} {sum(part[name].item() for part in parts) / len(parts):.3f}" for name in parts[0])
        print(f"  {label}: {', '.join(means)}", flush=True)

    print_losses(f"{len(training_starts)} examples; initial validation losses")
    for epoch in range(epochs):
        batches = examples.split_batches(training_starts)
        for batch_index, batch in enumerate(batches):
            current_rate = rate * (1 - (epoch + batch_index / len(batches)) / epochs)
            network.zero_grad()
            torch.autograd.backward(
                torch.stack(list(compute_losses(network, examples.decode_batch(batch)).values())).sum()
            )
            adam.param_groups[0]["lr"] = current_rate / 2
            adam.step()
            with torch.no_grad():
                for matrix, momentum in zip(network.matrices, momenta, strict=True):
                    momentum.lerp_(matrix.grad, 1 - MOMENTUM)
                    update = orthogonalise_matrices(matrix.grad.lerp(momentum, MOMENTUM).unsqueeze(0))[0]
                    matrix.mul_(1 - current_rate / 100).sub_(update, alpha=current_rate)
        print_losses(f"after pass {epoch + 1}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("weights", type=Path, help="the weights file, which is read if it exists and then overwritten")
    parser.add_argument("examples", type=Path, nargs="*", help="without any, neutral weights are written")
    parser.add_argument("--passes", type=int, default=2, help="the number of passes over the examples")
    parser.add_argument("--rate", type=float, default=0.03, help="the initial learning rate")
    options = parser.parse_args()

    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    networks = nn.ModuleDict({"attacker": PolicyNetwork(), "defender": PolicyNetwork()})
    if options.weights.exists():
        parameters = torch.frombuffer(bytearray(options.weights.read_bytes().removeprefix(MAGIC)), dtype=torch.float32)
        nn.utils.vector_to_parameters(parameters, networks.parameters())
    if options.examples:
        examples = Examples(options.examples)
        for side_index, (side, network) in enumerate(networks.items()):
            print(f"the {side}")
            assert isinstance(network, PolicyNetwork)
            starts = examples.starts[examples.data[examples.starts] == side_index]
            train_network(network, examples, starts, options.passes, options.rate)
    parameters = nn.utils.parameters_to_vector(networks.parameters())
    options.weights.write_bytes(MAGIC + array("f", parameters.tolist()).tobytes())


if __name__ == "__main__":
    main()
