"""Evaluates the batches of tools/src/batched_self_play, whose worker threads run in this process."""

import ctypes
import random
import threading
from enum import IntEnum
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from plane.graphs import capture_graph, create_stream
from plane.layout import MOVE_FEATURE_COUNT
from plane.model import DEVIATION_CHANNEL, compute_cell_head
from plane.replay import ReplayBuffer
from trunk import Weights, compute_trunk

# The capacity of a lane's staging ring, which holds the records between two transfers to the replay buffer.
STAGED_RECORDS_PER_GAME = 8
MIN_STAGED_RECORD_COUNT = 512


class Counter(IntEnum):
    SUBMISSIONS = 0
    COMPLETIONS = 1
    RECORDS = 2
    GAMES = 3
    IDLE_MICROSECONDS = 4
    STOP_FLAG = 5


class LaneDescriptor(ctypes.Structure):
    _fields_ = [(name, ctypes.c_size_t) for name in ("size", "game_count", "width", "record_capacity")] + [
        (name, ctypes.c_void_p)
        for name in ("requests", "response_cells", "response_scalars", "policy_weights", "records", "counters")
    ]


class Lane:
    """One batch of games. Its CUDA graph copies the requests in, evaluates them, and copies the responses out."""

    def __init__(self, weights: Weights, buffer: ReplayBuffer, game_count: int) -> None:
        self.weights = weights
        self.buffer = buffer
        self.game_count = game_count
        self.device = buffer.records.device
        layout = buffer.layout
        width = len(weights.trunk[0][0])

        def allocate_tensor(dtype: torch.dtype, *shape: int) -> Tensor:
            return torch.zeros(shape, dtype=dtype, pin_memory=self.device.type == "cuda")

        record_capacity = max(MIN_STAGED_RECORD_COUNT, STAGED_RECORDS_PER_GAME * game_count)
        self.requests = allocate_tensor(torch.int16, game_count, layout.request_length)
        self.cells = allocate_tensor(torch.float16, game_count, layout.size, layout.size, DEVIATION_CHANNEL + width)
        self.scalars = allocate_tensor(torch.float32, game_count, 3)
        self.policy_weights = allocate_tensor(torch.float32, (MOVE_FEATURE_COUNT + 1) * width + 1)
        self.records = allocate_tensor(torch.int16, record_capacity, layout.record_length)
        self.counters = allocate_tensor(torch.int64, len(Counter))
        self.counter_values = self.counters.numpy()
        tensors = (self.requests, self.cells, self.scalars, self.policy_weights, self.records, self.counters)
        pointers = (tensor.data_ptr() for tensor in tensors)
        self.descriptor = LaneDescriptor(layout.size, game_count, width, record_capacity, *pointers)

        self.completion_count = torch.zeros(1, dtype=torch.int64, device=self.device)
        self.launch_batch = capture_graph(self.evaluate_batch, create_stream(self.device, priority=-1))
        self.completion_count.zero_()
        self.counters.zero_()
        self.launch_count = 0
        self.transferred_count = 0

    @torch.no_grad()
    def evaluate_batch(self) -> None:
        planes, groups = self.buffer.layout.decode_requests(self.requests.to(self.device, non_blocking=True))
        trunk = compute_trunk(self.weights.trunk, planes, groups)
        (head_weight, head_bias), (hidden_weight, hidden_bias), (output_weight, output_bias) = self.weights.heads
        trunk_weight, feature_weight = hidden_weight.tensor_split([trunk.shape[-1]], 1)
        # The trunk's part of the policy's hidden layer is linear, so it commutes with the bilinear interpolation.
        weight = torch.cat([head_weight[:DEVIATION_CHANNEL], trunk_weight])
        cells = functional.linear(trunk, weight, torch.cat([head_bias[:DEVIATION_CHANNEL], hidden_bias]))
        policy_weights = torch.cat([feature_weight.T.flatten(), output_weight.flatten(), output_bias])
        self.scalars.copy_(compute_cell_head(self.weights, trunk)[1], non_blocking=True)
        self.cells.copy_(cells, non_blocking=True)
        self.policy_weights.copy_(policy_weights.float(), non_blocking=True)
        self.counters.narrow(0, Counter.COMPLETIONS, 1).copy_(self.completion_count.add_(1), non_blocking=True)

    def transfer_records(self) -> None:
        record_count = int(self.counter_values[Counter.RECORDS])
        while self.transferred_count < record_count:
            start = self.transferred_count % len(self.records)
            records = self.records[start:][: record_count - self.transferred_count]
            self.buffer.append_records(records)
            self.transferred_count += len(records)


class Server:
    def __init__(self, library_path: Path, lanes: list[Lane], worker_count: int) -> None:
        self.lanes = lanes
        descriptors = (LaneDescriptor * len(lanes))(*(lane.descriptor for lane in lanes))
        run_worker = ctypes.CDLL(str(library_path.resolve())).run_worker
        run_worker.argtypes = [ctypes.c_void_p, *[ctypes.c_size_t] * 3, ctypes.c_uint64]
        arguments = [(descriptors, len(lanes), i, worker_count, random.getrandbits(64)) for i in range(worker_count)]
        self.workers = [threading.Thread(target=run_worker, args=args, daemon=True) for args in arguments]
        for worker in self.workers:
            worker.start()

    def launch_ready_batches(self) -> None:
        for lane in self.lanes:
            if lane.counter_values[Counter.SUBMISSIONS] >= len(self.workers) * (lane.launch_count + 1):
                lane.launch_count += 1
                lane.launch_batch()

    def sum_counter(self, counter: Counter, size: int | None = None) -> int:
        return sum(int(lane.counter_values[counter]) for lane in self.lanes if size in (None, lane.buffer.layout.size))

    def count_evaluations(self) -> int:
        return sum(lane.launch_count * lane.game_count for lane in self.lanes)

    def stop_workers(self) -> None:
        for lane in self.lanes:
            lane.counter_values[Counter.STOP_FLAG] = 1
        for worker in self.workers:
            worker.join()
