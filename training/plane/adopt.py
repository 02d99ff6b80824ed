"""Installs a weights file, and stores PyTorch's outputs for the reference positions, which a Rust test compares."""

import argparse
import sys
from pathlib import Path

import torch

from plane.layout import SYMMETRY_COUNT, Layout
from plane.model import compute_output
from trunk import Weights

REPOSITORY = Path(__file__).resolve().parents[2]
REFERENCE_SIZES = (9, 19)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Pipe in `lineless-tools self-play reference`.")
    parser.add_argument("weights", type=Path)
    data = parser.parse_args().weights.read_bytes()
    weights = Weights.from_bytes(data)
    layouts = [Layout(size, torch.device("cpu")) for size in REFERENCE_SIZES]
    words = torch.frombuffer(bytearray(sys.stdin.buffer.read()), dtype=torch.int16)
    lines = []
    for layout, record in zip(layouts, torch.split(words, [layout.record_length for layout in layouts]), strict=True):
        batch = layout.decode_records(record.unsqueeze(0), torch.zeros(SYMMETRY_COUNT, 1, dtype=torch.int64))
        output = compute_output(weights, batch)
        # The ownership at the centre of the board is a mean of four samples, which no symmetry changes.
        centre = slice(layout.size - 1, layout.size + 1)
        ownership = output.ownership_logits[:, centre, centre].tanh().mean((1, 2))
        rows = torch.column_stack([output.lead, output.spread, ownership, output.logits])
        lines += [" ".join(f"{value:.3f}" for value in row) + "\n" for row in rows.tolist()]
    (REPOSITORY / "assets/lineless.weights").write_bytes(data)
    (REPOSITORY / "tests/network-reference.txt").write_text("".join(lines))


if __name__ == "__main__":
    main()
