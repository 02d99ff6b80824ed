"""Reads the moves of SGF game records. A move is a row-major cell index, counted from the top left."""

import re
from collections import defaultdict
from pathlib import Path


def read_records(directory: Path) -> dict[int, list[list[int]]]:
    """Returns, by board size, the moves of each SGF file that has no set-up stones or variations."""
    records = defaultdict(list)
    for path in sorted(directory.rglob("*.sgf")):
        text = path.read_bytes()
        size_match = re.search(rb"SZ\[(\d+)\]", text)
        size = int(size_match[1]) if size_match else 19
        moves = re.findall(rb";\s*([BW])\[([a-s])([a-s])\]", text)
        alternates = all(colour[0] == b"BW"[index % 2] for index, (colour, _, _) in enumerate(moves))
        if moves and alternates and not re.search(rb"\bA[BW]\[|\)\s*\(", text):
            records[size].append([(row[0] - ord("a")) * size + column[0] - ord("a") for _, column, row in moves])
    return records
