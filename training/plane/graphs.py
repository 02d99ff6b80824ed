"""CUDA graph capture, with eager execution on the CPU."""

from collections.abc import Callable

import torch


def create_stream(device: torch.device, priority: int = 0) -> torch.cuda.Stream | None:
    return torch.cuda.Stream(priority=priority) if device.type == "cuda" else None


def capture_graph(function: Callable[[], None], stream: torch.cuda.Stream | None) -> Callable[[], None]:
    """Runs `function` once as a warm-up, and returns a function that replays it on `stream`."""
    if stream is None:
        return function
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.stream(stream):
        function()
    with torch.cuda.graph(graph, stream=stream):
        function()

    def replay_graph() -> None:
        with torch.cuda.stream(stream):
            graph.replay()

    return replay_graph
