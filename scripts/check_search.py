#!/usr/bin/env python3
"""Measure how many random positions `minitb solve` proves, and compare its answers with larger tables.

The positions are uniformly random among the legal ones that have a move. The search has one thread.
"""

import argparse
import csv
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

COLUMNS = ["board", "men", "sample", "positions", "proved", "exact", "draws"]
Row = dict[str, str]


def run(minitb: Path, *args: str, lines: list[str] | None = None) -> list[str]:
    """The lines that a command prints. It exits with 1 or 2 for any position that it leaves open."""
    ended = subprocess.run(
        [minitb.absolute(), *args],
        input="\n".join(lines or []),
        text=True,
        capture_output=True,
        check=False,
    )
    if not ended.stdout:
        sys.exit(f"error: `{args[0]}` failed:\n{ended.stderr}")
    return ended.stdout.splitlines()


def answers(minitb: Path, fens: list[str], *args: str) -> list[Row]:
    """A row of `probe` or `solve` for each position."""
    printed = run(minitb, *args, "--file=-", "--format=tsv", lines=fens)
    rows = list(csv.DictReader(printed, delimiter="\t"))
    if len(rows) != len(fens) or any(row["result"] == "error" for row in rows):
        sys.exit(f"error: `{args[0]}` did not answer every position")
    return rows


def placement(board: str, men: int, chance: random.Random) -> str:
    """Two kings and any other men on any squares, legal or not."""
    files, ranks = map(int, board.split("x"))
    squares = ["K", "k", *chance.choices("QRBNPqrbnp", k=men - 2)]
    squares += ["."] * (files * ranks - men)
    chance.shuffle(squares)
    rows = ("".join(squares[at : at + files]) for at in range(0, len(squares), files))
    return "/".join(rows) + " w"


def sample(minitb: Path, board: str, men: int, count: int, seed: int) -> list[str]:
    """Random legal positions that have a move."""
    chance, found = random.Random(seed), list[str]()
    with tempfile.TemporaryDirectory() as empty:
        while len(found) < count:
            fens = [placement(board, men, chance) for _ in range(2000)]
            flags = ["--file=-", "--format=json", f"--dir={empty}"]
            printed = run(minitb, "probe", *flags, lines=fens)
            for fen, line in zip(fens, printed, strict=True):
                if json.loads(line).get("moves"):
                    found.append(fen)
    return found[:count]


def is_right(ours: Row, truth: Row) -> bool:
    """Whether all that the search says agrees with a table."""
    if ours["result"] == "unknown":
        return truth["result"] != "unknown"
    if ours["exact"] == "yes":
        return (ours["result"], ours["plies"]) == (truth["result"], truth["plies"])
    is_same = ours["result"] == truth["result"]
    return is_same and int(ours["plies"]) >= int(truth["plies"])


def check(options: argparse.Namespace, men: int, name: str, fens: list[str]) -> bool:
    """Print the row of some positions, and tell whether every answer is right."""
    flags = [f"--dir={options.dir}", f"--time={options.time}", "--threads=1"]
    rows = answers(options.minitb, fens, "solve", *flags)
    proved = sum(row["result"] != "unknown" for row in rows)
    exact = sum(row["exact"] == "yes" for row in rows)
    draws, wrong = str(sum(row["result"] == "draw" for row in rows)), []
    if options.truth:
        truths = answers(options.minitb, fens, "probe", f"--dir={options.truth}")
        draws += f" of {sum(truth['result'] == 'draw' for truth in truths)}"
        wrong = [pair for pair in zip(rows, truths) if not is_right(*pair)]
    cells = [options.board, men, name, len(rows), proved, exact, draws]
    print(*cells, sep="\t", flush=True)
    for ours, truth in wrong:
        print(f"error: the search has {ours}, and the tables {truth}", file=sys.stderr)
    return not wrong


def read_options() -> argparse.Namespace:
    """The arguments."""
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--minitb", type=Path, default="target/release/minitb", metavar="PATH")
    add("--dir", type=Path, required=True, help="the tables that the search ends in")
    add("--truth", type=Path, metavar="DIR", help="tables that have the positions")
    add("--board", default="4x4")
    add("--men", type=int, nargs="+", required=True, metavar="N")
    add("--count", type=int, default=300, help="positions for each number of men")
    add("--time", default="1s", help="for each position")
    add("--seed", type=int, default=1)
    return parser.parse_args()


def main() -> None:
    """Search a sample for each number of men, and with `--truth` some of the longest mates."""
    options, is_sound = read_options(), True
    print(*COLUMNS, sep="\t")
    for men in options.men:
        fens = sample(options.minitb, options.board, men, options.count, options.seed)
        is_sound &= check(options, men, "random", fens)
        if options.truth:
            place = [f"--dir={options.truth}", f"--board={options.board}"]
            flags = [f"--men={men}", "--longest", "--limit=10"]
            fens = run(options.minitb, "find", *place, *flags)
            is_sound &= check(options, men, "longest", fens)
    sys.exit(0 if is_sound else 1)


if __name__ == "__main__":
    main()
