#!/usr/bin/env python3
"""Check that `minitb uci` wins won games on a short clock, from the tables of any one metric.

It plays sampled wins of 4x4 with five men, and of KQvK, KRvK and KBNvK on 8x8, the longest mates
among them. The defence and the referee are `minitb probe` with DTM tables. A game fails if it gives the
win away or has a position for the third time. Each game has a new engine, which has solved nothing yet.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from match_fairy import Engine, output

ENDINGS = ["KQvK", "KRvK", "KBNvK"]
MOST_PLIES = 1000
SMALL_BOARD = ["--board=4x4", "--men=5"]


@dataclass(frozen=True)
class Outcome:
    """How a game went."""

    fault: str | None
    moves: list[str]
    slowest: float


class Defence:
    """The longest defence, from a `minitb probe` that answers a position a line."""

    def __init__(self, minitb: str, folder: Path, seed: int) -> None:
        command = [minitb, "probe", f"--dir={folder}", "--format=json", "--file=-"]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)
        self.random = random.Random(seed)

    def moves(self, fen: str) -> dict[str, int | None]:
        """Each legal move, with the plies to mate after it: positive if the opponent then wins."""
        assert self.process.stdin and self.process.stdout
        print(fen, file=self.process.stdin, flush=True)
        answer = json.loads(self.process.stdout.readline())
        return {move["uci"]: move["dtm"] for move in answer["moves"]}

    def choose(self, fen: str, seen: Counter[str]) -> str:
        """One of the longest defences, and of those one to the position that has stood most often."""
        moves = self.moves(fen)
        return max(
            moves,
            key=lambda move: (
                moves[move],
                seen[after(fen, move)],
                self.random.random(),
            ),
        )

    def close(self) -> None:
        self.process.communicate()


def after(fen: str, move: str) -> str:
    """The FEN after a legal move, with a 1 for each empty square."""
    placement, turn = fen.split()[:2]
    spread = "".join("1" * int(c) if c.isdigit() else c for c in placement)
    ranks = [list(rank) for rank in reversed(spread.split("/"))]
    (file, rank), (to_file, to_rank) = (
        (ord(move[at]) - ord("a"), int(move[at + 1]) - 1) for at in (0, 2)
    )
    man = (move[4:].upper() if turn == "w" else move[4:]) or ranks[rank][file]
    ranks[rank][file], ranks[to_rank][to_file] = "1", man
    placement = "/".join("".join(rank) for rank in reversed(ranks))
    for run in range(8, 1, -1):
        placement = placement.replace("1" * run, str(run))
    return f"{placement} {'b' if turn == 'w' else 'w'}"


def play(engine: Engine, defence: Defence, start: str, movetime: int) -> Outcome:
    """Play a won position to its end."""
    fen, seen, slowest = start, Counter([start]), 0.0
    moves: list[str] = []
    while seen[fen] < 3:
        if len(moves) == MOST_PLIES:
            return Outcome("does not end", moves, slowest)
        if len(moves) % 2:
            move = defence.choose(fen, seen)
        else:
            began = time.monotonic()
            go = f"position fen {start} moves {' '.join(moves)}\ngo movetime {movetime}"
            move = engine.ask(go, "bestmove").splitlines()[-1].split()[1]
            slowest = max(slowest, time.monotonic() - began)
            plies = defence.moves(fen).get(move, 0)
            if plies is None:
                return Outcome(None, [*moves, move], slowest)
            if plies >= 0:
                return Outcome("gives the win away", [*moves, move], slowest)
        moves.append(move)
        fen = after(fen, move)
        seen[fen] += 1
    return Outcome("repeats", moves, slowest)


def starts(minitb: str, tables: list[str], games: int, seed: int) -> list[str]:
    """So many won positions, of which a tenth are the longest."""
    wanted = max(1, games // 10)
    longest = output(minitb, "find", *tables, "--longest", "--format=epd", "--limit=1")
    moves = int(longest[0].split(" dm ")[1].split(";")[0])
    fens: list[str] = []
    while len(fens) < wanted:
        limit = f"--limit={wanted - len(fens)}"
        fens += output(minitb, "find", *tables, f"--mate={moves}", limit)
        moves -= 1
    sample = ["--result=win", f"--seed={seed}"]
    return fens + output(
        minitb, "sample", *tables, *sample, f"--count={games - wanted}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minitb", required=True, help="the path of the command")
    parser.add_argument(
        "--tables",
        type=Path,
        help="a folder with a subfolder for each metric, in which what is missing is made",
    )
    parser.add_argument("--metrics", nargs="+", default=["wdl", "dtc", "dtz"])
    parser.add_argument("--games", type=int, default=200, help="on 4x4")
    parser.add_argument("--endings", type=int, default=10, help="games of each on 8x8")
    parser.add_argument("--movetime", type=int, default=100, help="in milliseconds")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    sets = [(SMALL_BOARD, args.games)]
    sets += [(["--board=8x8", ending], args.endings) for ending in ENDINGS]
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        root = args.tables or Path(scratch)
        for selection, games in (each for each in sets if each[1] > 0):
            for metric in "dtm", *args.metrics:
                place = [f"--dir={root / metric}", f"--metric={metric}"]
                output(args.minitb, "generate", *place, *selection)
            dtm = [f"--dir={root / 'dtm'}", *selection]
            fens = starts(args.minitb, dtm, games, args.seed)
            for metric in args.metrics:
                command = [args.minitb, "uci", f"--dir={root / metric}"]
                outcomes = []
                with closing(Defence(args.minitb, root / "dtm", args.seed)) as defence:
                    for fen in fens:
                        with closing(Engine(command)) as engine:
                            outcomes.append(play(engine, defence, fen, args.movetime))
                for fen, lost in zip(fens, outcomes, strict=True):
                    if lost.fault:
                        failures += 1
                        print(f"FAILED, {lost.fault}: {fen} {' '.join(lost.moves)}")
                print(
                    f"{' '.join(selection)} from {metric}:",
                    f"{sum(not each.fault for each in outcomes)} of {len(fens)} mated,",
                    f"longest game {max(len(each.moves) for each in outcomes)} plies,",
                    f"slowest move {max(each.slowest for each in outcomes) * 1000:.0f} ms",
                    flush=True,
                )
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
