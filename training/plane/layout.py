"""Decodes evaluation requests and training records, which tools/src/batched_self_play/layout.rs encodes."""

from dataclasses import dataclass

import torch
from torch import Tensor

CHANNEL_COUNT = 48
SAMPLED_CHANNEL_COUNT = 32
MOVE_FEATURE_COUNT = 32
CANDIDATE_COUNT = 40
SYMMETRY_COUNT = 8
ALIGNMENT = 8


@dataclass
class Batch:
    """Positions of one size, from the mover's side. The comments name each tensor's dimensions."""

    planes: Tensor  # position, row, column, channel
    groups: Tensor  # position, entry; see pooling.py
    features: Tensor  # position, candidate, feature
    coordinates: Tensor  # position, candidate, axis
    is_padding: Tensor  # position, candidate
    policy: Tensor  # position, candidate; the pass is last
    ownership: Tensor  # position, row, column; two samples per unit
    lead: Tensor  # position
    result: Tensor  # position


def round_up(value: int, multiple: int) -> int:
    return -(-value // multiple) * multiple


def transform_grid(grid: Tensor, symmetry: int) -> Tensor:
    """In the first two dimensions, bit 0 of `symmetry` mirrors x, bit 1 mirrors y, and bit 2 then transposes."""
    grid = grid.flip(1) if symmetry & 1 else grid
    grid = grid.flip(0) if symmetry & 2 else grid
    return grid.transpose(0, 1) if symmetry & 4 else grid


class Layout:
    """Offsets and lengths are in 16-bit words."""

    def __init__(self, size: int, device: torch.device) -> None:
        self.size = size
        self.cell_count = size * size
        self.groups_offset = self.cell_count * CHANNEL_COUNT
        group_capacity = self.cell_count // 3 + 8
        self.stones_offset = self.groups_offset + group_capacity + 1
        self.request_length = round_up(self.stones_offset + self.cell_count, ALIGNMENT)
        self.ownership_offset = self.request_length + CANDIDATE_COUNT * (MOVE_FEATURE_COUNT + 3)
        self.scalars_offset = self.ownership_offset + 4 * self.cell_count
        self.record_length = round_up(self.scalars_offset + 3, ALIGNMENT)

        symmetries = range(SYMMETRY_COUNT)
        self.source_words = torch.stack([self.list_source_words(symmetry) for symmetry in symmetries]).to(device)
        cells = torch.arange(self.cell_count).view(size, size)
        target_cells = [transform_grid(cells, symmetry).flatten().argsort() for symmetry in symmetries]
        self.target_cells = torch.stack(target_cells).short().to(device)
        self.symmetry_bits = torch.tensor([[bool(s & bit) for bit in (1, 2, 4)] for s in symmetries], device=device)

    def list_source_words(self, symmetry: int) -> Tensor:
        """Returns the index in the original record of each word of the transformed record."""
        words = torch.arange(self.record_length)
        channels = torch.arange(CHANNEL_COUNT)
        samples = transform_grid(torch.arange(4).view(2, 2), symmetry).flatten()
        channels[:SAMPLED_CHANNEL_COUNT] = channels[:SAMPLED_CHANNEL_COUNT].view(-1, 4)[:, samples].flatten()
        planes = words[: self.groups_offset]
        planes.copy_(transform_grid(planes.clone().view(self.size, self.size, -1), symmetry)[..., channels].flatten())
        ownership = words[self.ownership_offset : self.scalars_offset]
        ownership.copy_(transform_grid(ownership.clone().view(2 * self.size, -1), symmetry).flatten())
        return words

    def decode_requests(self, words: Tensor) -> tuple[Tensor, Tensor]:
        """Returns the planes and the groups."""
        planes = words[:, : self.groups_offset].view(torch.float16).reshape(-1, self.size, self.size, CHANNEL_COUNT)
        groups = words[:, self.groups_offset : self.stones_offset + self.cell_count]
        return planes.contiguous(), groups.contiguous()

    def decode_records(self, records: Tensor, indices: Tensor) -> Batch:
        """Decodes the records in row `s` of `indices` under symmetry `s`."""
        words = records[indices.unsqueeze(2), self.source_words.unsqueeze(1)]
        stone_cells = words[..., self.stones_offset : self.stones_offset + self.cell_count]
        stone_cells.copy_(self.target_cells.gather(1, stone_cells.flatten(1).long()).view_as(stone_cells))
        words = words.flatten(0, 1)
        planes, groups = self.decode_requests(words)
        values = words[:, self.request_length :].view(torch.float16).float()
        candidates, ownership, scalars = values.tensor_split(
            [self.ownership_offset - self.request_length, self.scalars_offset - self.request_length], 1
        )
        features, coordinates, policy = candidates.reshape(len(words), CANDIDATE_COUNT, -1).tensor_split([-3, -1], -1)
        bits = self.symmetry_bits.repeat_interleave(indices.shape[1], 0).unsqueeze(1)
        coordinates = torch.where(bits[..., :2], self.size - coordinates, coordinates)
        return Batch(
            planes=planes,
            groups=groups,
            features=features,
            coordinates=torch.where(bits[..., 2:], coordinates.flip(-1), coordinates),
            is_padding=policy.squeeze(-1) < 0,
            policy=torch.cat([policy.squeeze(-1).clamp(min=0), scalars[:, :1]], 1),
            ownership=ownership.reshape(-1, 2 * self.size, 2 * self.size),
            lead=scalars[:, 1],
            result=scalars[:, 2],
        )
