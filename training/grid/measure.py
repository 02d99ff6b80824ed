"""Measures a build of lineless over GTP, against KataGo's analysis and the results of professional games."""

import argparse
import json
import re
import shlex
import statistics
import subprocess
from dataclasses import asdict, dataclass
from pathlib import Path
from random import Random

from grid.records import read_records

COLUMN_LETTERS = "ABCDEFGHJKLMNOPQRST"
KOMI = 6.5

# A shorter record of a counted game almost always omits the endgame.
MIN_COUNTED_MOVE_COUNT = 200


class Engine:
    def __init__(self, command: str) -> None:
        self.process = subprocess.Popen(shlex.split(command), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def send_command(self, command: str) -> str:
        assert self.process.stdin is not None and self.process.stdout is not None
        print(command, file=self.process.stdin, flush=True)
        response = ""
        while (line := self.process.stdout.readline()).strip():
            response += line
        if not response.startswith("="):
            raise RuntimeError(f"the engine answered {command!r} with {response!r}")
        return response[1:].strip()

    def set_position(self, size: int, moves: list[int]) -> None:
        for command in (f"boardsize {size}", "clear_board", f"komi {KOMI}"):
            self.send_command(command)
        for index, move in enumerate(moves):
            self.send_command(f"play {'BW'[index % 2]} {COLUMN_LETTERS[move % size]}{size - move // size}")


@dataclass
class Reference:
    """KataGo's analysis of a position."""

    size: int
    moves: list[int]
    black_lead: float
    best_moves: list[str]


def write_references(katago: Engine, records: Path, count: int, output_path: Path) -> None:
    """Analyses `count` random positions of the records. Each record is used once before any is used again."""
    rng = Random(1)
    games = [(size, moves) for size, games in read_records(records).items() for moves in games]
    rng.shuffle(games)
    with output_path.open("w") as output:
        for index in range(count):
            size, moves = games[index % len(games)]
            moves = moves[: rng.randrange(len(moves))]
            katago.set_position(size, moves)
            candidates = re.findall(r"info move (\S+) .*? scoreLead (\S+)", katago.send_command("kata-search_analyze"))
            black_lead = float(candidates[0][1]) * (-1) ** len(moves)
            reference = Reference(size, moves, black_lead, [move for move, _ in candidates[:3]])
            print(json.dumps(asdict(reference)), file=output, flush=True)


def compare_analyses(engine: Engine, references_path: Path) -> None:
    lead_errors = []
    match_count = 0
    for line in references_path.read_text().splitlines():
        reference = Reference(**json.loads(line))
        engine.set_position(reference.size, reference.moves)
        report = json.loads(engine.send_command("lineless-analyze"))
        lead_errors.append(abs(report["lead"] - reference.black_lead))
        match_count += report["moves"][0]["move"] in reference.best_moves
    print(f"median difference in the lead: {statistics.median(lead_errors):.2f} points")
    print(f"90th percentile: {statistics.quantiles(lead_errors, n=10)[-1]:.2f} points")
    print(f"best move among KataGo's first three: {match_count} of {len(lead_errors)}")


def parse_black_lead(result: str) -> float:
    return 0 if result == "0" else float(result[2:]) * (1 if result[0] == "B" else -1)


def compare_scores(engine: Engine, records: Path, count: int) -> None:
    """Compares `final_score` with the results of `count` games that were counted by Japanese rules."""
    errors: list[float] = []
    for path in sorted(records.rglob("*.sgf")):
        text = path.read_text(encoding="latin-1")
        result = re.search(r"RE\[([BW]\+\d+\.5)\]", text)
        is_japanese = re.search(r"KM\[[456]\.5\]", text) and not re.search(r"RU\[(?!Japanese|Korean)", text)
        if len(errors) == count or not result or not is_japanese or text.count(";") <= MIN_COUNTED_MOVE_COUNT:
            continue
        engine.send_command(f"loadsgf {path}")
        score = engine.send_command("final_score")
        errors.append(abs(parse_black_lead(score) - parse_black_lead(result[1])))
        if errors[-1] > 2:
            print(f"{path}: expected {result[1]}, got {score}", flush=True)
    print(f"within 2 points: {sum(error <= 2 for error in errors)} of {len(errors)}")
    print(f"off by 5 or more: {sum(error >= 5 for error in errors)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    references = commands.add_parser("references", help="analyse positions of the records with KataGo")
    analyses = commands.add_parser("analyses", help="compare leads and best moves with the references")
    scores = commands.add_parser("scores", help="compare final scores with the results of the records")
    for command in (references, analyses, scores):
        command.add_argument("--engine", required=True, help="the command line of a GTP engine with Japanese rules")
    for command in (references, scores):
        command.add_argument("--records", type=Path, required=True, help="a directory of SGF files")
        command.add_argument("--count", type=int, default=100)
    for command in (references, analyses):
        command.add_argument("path", type=Path, help="the file of references")
    arguments = parser.parse_args()
    engine = Engine(arguments.engine)
    match arguments.command:
        case "references":
            write_references(engine, arguments.records, arguments.count, arguments.path)
        case "analyses":
            compare_analyses(engine, arguments.path)
        case "scores":
            compare_scores(engine, arguments.records, arguments.count)
    engine.process.communicate()


if __name__ == "__main__":
    main()
