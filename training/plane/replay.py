"""A ring buffer of one board size's records, in the memory of the training device."""

import torch
from torch import Tensor

from plane.layout import SYMMETRY_COUNT, Batch, Layout


class ReplayBuffer:
    def __init__(self, layout: Layout, capacity: int, batch_cell_count: int, device: torch.device) -> None:
        self.layout = layout
        self.records = torch.zeros(capacity, layout.record_length, dtype=torch.int16, device=device)
        self.record_count = 0
        self.batch_shape = (SYMMETRY_COUNT, max(1, batch_cell_count // layout.cell_count // SYMMETRY_COUNT))
        self.window_length = 0
        # The window's first index and length are in a tensor, so that a CUDA graph can read them.
        self.window = torch.tensor([0, 1], device=device)

    def append_records(self, records: Tensor) -> None:
        while len(records):
            target = self.records[self.record_count % len(self.records) :][: len(records)]
            target.copy_(records[: len(target)], non_blocking=True)
            self.record_count += len(target)
            records = records[len(target) :]

    def set_window(self, first_index: int) -> None:
        """Restricts sampling to the records from `first_index` on."""
        self.window_length = min(self.record_count - first_index, len(self.records))
        self.window[0].fill_(self.record_count - self.window_length)
        self.window[1].fill_(max(1, self.window_length))

    def sample_batch(self) -> Batch:
        offsets = torch.randint(2**31 - 1, self.batch_shape, device=self.records.device) % self.window[1]
        return self.layout.decode_records(self.records, (self.window[0] + offsets) % len(self.records))
