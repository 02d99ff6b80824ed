"""Trains the plane's network by self-play on one GPU for a fixed time."""

import argparse
import os
import random
import time
from collections import deque
from pathlib import Path

import torch

from plane.graphs import create_stream
from plane.layout import Layout
from plane.learner import LOSS_WEIGHTS, Learner
from plane.model import Model
from plane.replay import ReplayBuffer
from plane.self_check import check_operators
from plane.server import Counter, Lane, Server
from trunk import Weights

# Each lane's board size and games per worker.
DEFAULT_LANES = "9:36,13:16,19:8,7:24,9:36,13:16,5:4,19:8,11:10"

UPDATE_SECONDS = 0.1
WARM_UP_STEP_COUNT = 200
MAX_QUEUED_STEPS = 2
FINAL_RATE_FRACTION = 0.02

# Batches are sampled from the records of the last `WINDOW_FRACTION` of the elapsed time.
WINDOW_FRACTION = 0.15
MIN_WINDOW_SECONDS = 30


class Trainer:
    def __init__(self, options: argparse.Namespace) -> None:
        self.start_time = time.monotonic()
        self.options = options
        device = torch.device(options.device)
        self.stream = create_stream(device)
        if self.stream:
            torch.cuda.set_stream(self.stream)
            check_operators(options.width, device)
        shapes = [(int(size), int(count)) for size, count in (lane.split(":") for lane in options.lanes.split(","))]
        self.buffers = create_buffers(shapes, options, device)

        if options.resume:
            model = Model.from_weights(Weights.from_bytes(options.resume.read_bytes()))
        else:
            model = Model(options.width, options.blocks)
        self.learner = Learner(model.to(device), list(self.buffers.values()), self.stream)
        self.queued_steps: deque[torch.cuda.Event] = deque()
        # Each entry is a time and every buffer's record count at that time.
        self.history = deque([(0.0, [0] * len(self.buffers))])

        dtype = torch.float16 if self.stream else torch.float32
        initial = self.learner.average.fold_weights()
        trunk, heads = (
            [(weight.to(dtype, copy=True), bias.to(dtype, copy=True)) for weight, bias in layers]
            for layers in (initial.trunk, initial.heads)
        )
        self.playing_weights = Weights(trunk, heads)
        if options.teacher:
            self.set_playing_weights(Weights.from_bytes(options.teacher.read_bytes()))
        lanes = [Lane(self.playing_weights, self.buffers[size], count * options.workers) for size, count in shapes]
        if self.stream:
            torch.cuda.synchronize()
        self.server = Server(options.library, lanes, options.workers)

    def set_playing_weights(self, weights: Weights) -> None:
        """A batch that is being evaluated may use a mixture of the old and the new weights."""
        for target, source in zip(self.playing_weights.list_tensors(), weights.list_tensors(), strict=True):
            target.copy_(source)

    def save_checkpoint(self) -> None:
        self.options.output.write_bytes(self.learner.average.fold_weights().to_bytes())

    def count_recorded_cells(self) -> int:
        return sum(buffer.record_count * buffer.layout.cell_count for buffer in self.buffers.values())

    def compute_reuse(self) -> float:
        """Returns the ratio of trained to generated cells, including the next step."""
        trained_cell_count: int = (self.learner.step_count + 1) * self.options.batch_cells
        return trained_cell_count / max(1, self.count_recorded_cells())

    def try_step(self) -> None:
        """Queues a step unless the queue is full. Every record in the windows is equally likely to be sampled."""
        while self.queued_steps and self.queued_steps[0].query():
            self.queued_steps.popleft()
        if len(self.queued_steps) < MAX_QUEUED_STEPS and self.compute_reuse() < self.options.reuse:
            weights = [buffer.window_length * buffer.layout.cell_count for buffer in self.buffers.values()]
            self.learner.run_step(random.choices(list(self.buffers), weights)[0])
            if self.stream:
                self.queued_steps.append(self.stream.record_event())

    def update_buffers(self, elapsed: float) -> None:
        for lane in self.server.lanes:
            lane.transfer_records()
        self.history.append((elapsed, [buffer.record_count for buffer in self.buffers.values()]))
        while self.history[1][0] < elapsed - max(MIN_WINDOW_SECONDS, WINDOW_FRACTION * elapsed):
            self.history.popleft()
        for buffer, first_index in zip(self.buffers.values(), self.history[0][1], strict=True):
            buffer.set_window(first_index)

    def update_learning_rate(self, progress: float) -> None:
        """The rate is constant until `progress` reaches `--decay-start`, and then decreases linearly."""
        decay = max(FINAL_RATE_FRACTION, min(1, (1 - progress) / (1 - self.options.decay_start)))
        warm_up = min(1, (self.learner.step_count + 1) / WARM_UP_STEP_COUNT)
        self.learner.optimiser.set_learning_rate(self.options.rate * decay * warm_up)

    def print_report(self, elapsed: float) -> None:
        idle_fraction = self.server.sum_counter(Counter.IDLE_MICROSECONDS) / 1e6 / elapsed / self.options.workers
        evaluation_rate = self.server.count_evaluations() / elapsed
        print(
            f"{elapsed:.0f} s, {evaluation_rate:.0f} evaluations/s, idle {idle_fraction:.0%},",
            f"{self.learner.step_count} steps, reuse {self.compute_reuse():.1f} | {self.learner.pop_report()}",
        )

    def run(self) -> None:
        options = self.options
        play_start_time = time.monotonic()
        duration = options.seconds - (play_start_time - self.start_time)
        print(f"self-play runs for {duration:.0f} s; the losses are {', '.join(LOSS_WEIGHTS)}")
        next_update = 0.0
        next_report = options.report_seconds
        while (elapsed := time.monotonic() - play_start_time) < duration:
            self.server.launch_ready_batches()
            self.try_step()
            if elapsed >= next_update:
                next_update = elapsed + UPDATE_SECONDS
                self.update_buffers(elapsed)
                self.update_learning_rate(elapsed / duration)
                if not options.teacher or elapsed >= options.teacher_seconds:
                    self.set_playing_weights(self.learner.average.fold_weights())
            if elapsed >= next_report:
                next_report += options.report_seconds
                self.print_report(elapsed)
                self.save_checkpoint()
        self.save_checkpoint()
        self.print_report(elapsed)
        for size, buffer in self.buffers.items():
            print(f"size {size}: {self.server.sum_counter(Counter.GAMES, size)} games, {buffer.record_count} positions")
        self.server.stop_workers()


def create_buffers(
    shapes: list[tuple[int, int]], options: argparse.Namespace, device: torch.device
) -> dict[int, ReplayBuffer]:
    """Divides the memory among the sizes so that every buffer holds the same duration of self-play."""
    layouts = {size: Layout(size, device) for size, _ in sorted(shapes)}
    byte_count = sum(2 * layouts[size].record_length * game_count for size, game_count in shapes)
    buffers = {}
    for size, layout in layouts.items():
        game_count = sum(count for lane_size, count in shapes if lane_size == size)
        capacity = int(options.buffer_gigabytes * 1e9 / byte_count * game_count)
        buffers[size] = ReplayBuffer(layout, capacity, options.batch_cells, device)
    return buffers


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("library", type=Path, help="the path of libbatched_self_play.so")
    parser.add_argument("output", type=Path, help="the weights file to write at each report")
    parser.add_argument("--resume", type=Path, help="a weights file to continue, instead of random parameters")
    parser.add_argument("--teacher", type=Path, help="a weights file of the same shape that plays at first")
    parser.add_argument("--teacher-seconds", type=float, default=40, help="how long the teacher plays")
    parser.add_argument("--width", type=int, default=64, help="the trunk's channels, a multiple of 16")
    parser.add_argument("--blocks", type=int, default=8, help="the trunk's residual blocks")
    parser.add_argument("--device", default="cuda", help="a PyTorch device; `cpu` is only fast enough for testing")
    parser.add_argument("--seconds", type=float, default=580, help="the duration of the run, including its setup")
    parser.add_argument("--report-seconds", type=float, default=30, help="the interval of reports and checkpoints")
    parser.add_argument("--workers", type=int, default=max(1, (os.cpu_count() or 1) - 1), help="self-play threads")
    parser.add_argument("--lanes", default=DEFAULT_LANES, help="each batch's board size and games per worker")
    parser.add_argument("--batch-cells", type=int, default=64_000, help="the cells in a training batch")
    parser.add_argument("--buffer-gigabytes", type=float, default=40, help="the replay buffers' total size")
    parser.add_argument("--reuse", type=float, default=8, help="the maximum ratio of trained to generated positions")
    parser.add_argument("--rate", type=float, default=0.007, help="the peak learning rate")
    parser.add_argument("--decay-start", type=float, default=0.1, help="the fraction of the time at the peak rate")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the parameters and the games")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    # Each lane's stream needs its own hardware queue, or it would wait behind training steps.
    os.environ["CUDA_DEVICE_MAX_CONNECTIONS"] = "32"
    torch.set_num_threads(1)
    torch.set_float32_matmul_precision("high")
    torch.manual_seed(options.seed)
    random.seed(options.seed)
    Trainer(options).run()


if __name__ == "__main__":
    main()
