#!/usr/bin/env python3
"""Play `minitb uci` against Fairy-Stockfish, from won and from drawn positions.

It fails unless minitb mates within the distance that its tables give, and never loses a draw.
Fairy-Stockfish is also the referee: it alone says which moves are legal and when a game is over.
Before the games, it checks that variants.ini gives every board the right moves.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack, closing
from itertools import product
from pathlib import Path

VARIANTS = Path(__file__).resolve().parent.parent / "variants.ini"
BOARDS = {"3x3": 6, "3x4": 5, "4x4": 5, "5x5": 4}
"""The boards that are played on, with their numbers of men."""
DRAWN_PLIES = 40
"""A drawn game is given up after this many plies."""


class Engine:
    """A UCI engine in a process of its own."""

    def __init__(self, command: list[str]) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)
        self.ask("uci", "uciok")

    def ask(self, commands: str, last: str) -> str:
        """Send commands, and return the reply through the line that starts with `last`."""
        assert self.process.stdin and self.process.stdout
        print(commands, file=self.process.stdin, flush=True)
        reply = ""
        for line in self.process.stdout:
            reply += line
            if line.startswith(last):
                return reply
        sys.exit(f"{self.process.args!r} ended after `{commands}`:\n{reply}")

    def set(self, name: str, value: object) -> None:
        self.ask(f"setoption name {name} value {value}\nisready", "readyok")

    def close(self) -> None:
        self.process.communicate("quit\n")


def output(*command: object, may_fail: bool = False) -> list[str]:
    """The lines that a command prints."""
    run = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, check=False
    )
    if run.returncode != 0 and not may_fail:
        sys.exit(run.stderr)
    return run.stdout.splitlines()


def referee(fairy: Engine, position: str) -> tuple[list[str], bool]:
    """The legal moves after a `position` command, and whether the side to move is in check."""
    reply = fairy.ask(f"{position}\nd\ngo perft 1", "Nodes searched")
    return re.findall(r"^(\w+): 1$", reply, re.MULTILINE), bool(
        re.search(r"Checkers: \w", reply)
    )


def play(
    minitb: Engine, fairy: Engine, fen: str, plies: int, nodes: int
) -> tuple[str, list[str]]:
    """Play up to so many plies, minitb first. Return how it ended for minitb, and the moves."""
    moves: list[str] = []
    while True:
        position = f"position fen {fen} - - 0 1 moves {' '.join(moves)}"
        legal, in_check = referee(fairy, position)
        ours = len(moves) % 2 == 0
        if not legal:
            return ("lost" if ours else "won") if in_check else "drawn", moves
        if len(moves) == plies:
            return "drawn", moves
        reply = (minitb if ours else fairy).ask(
            f"{position}\ngo nodes {nodes}", "bestmove"
        )
        moves.append(reply.splitlines()[-1].split()[1])
        if moves[-1] not in legal:
            return "illegal", moves
        if ours and "score mate -" in reply:
            return "lost", moves


def check_variant(minitb: str, fairy: Engine, files: int, ranks: int) -> None:
    """Exit unless both agree on each side's moves, with pawns about to promote and at home."""
    fairy.set("UCI_Variant", f"mini{files}x{ranks}")
    empty, gap = [str(files)] * (ranks - 3), str(files - 2)
    promoting = [f"{files - 1}k", f"P{files - 1}", *empty, f"K{files - 1}"]
    at_home = [f"{files - 1}k", *empty, f"P{files - 1}", f"KP{gap}"]
    for rows in promoting, at_home:
        for fen in "/".join(rows) + " w", "/".join(reversed(rows)).swapcase() + " b":
            answer = json.loads(
                "".join(
                    output(
                        minitb,
                        "probe",
                        fen,
                        f"--game=mini{files}x{ranks}",
                        "--format=json",
                        may_fail=True,
                    )
                )
            )
            theirs, _ = referee(fairy, f"position fen {fen} - - 0 1")
            if sorted(theirs) != sorted(move["uci"] for move in answer["moves"]):
                sys.exit(
                    f"variants.ini gives other moves than minitb in {fen}: {theirs}"
                )


def starts(
    find: list[object], games: int, rng: random.Random
) -> list[tuple[str, int | None]]:
    """Won positions with their plies to mate, the longest among them, and draws with one way out."""
    longest = output(*find, "--longest", "--format", "epd", "--limit", 1)[0]
    most = int(longest.split(" dm ")[1].split(";")[0])
    won: list[tuple[str, int | None]] = [(longest.split(" - ")[0], 2 * most - 1)]
    while len(won) < games:
        moves = rng.randint(2, most)
        if wins := output(*find, "--mate", moves, "--limit", 2000):
            won.append((rng.choice(wins), 2 * moves - 1))
    draws = output(*find, "--result", "draw", "--unique", "--limit", 20_000)
    return won + [(fen, None) for fen in rng.sample(draws, games)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    search_path = os.environ.get("PATH", "") + os.pathsep + "/usr/games"
    parser.add_argument(
        "--minitb", required=True, help="the path of the minitb command"
    )
    parser.add_argument(
        "--fairy", default=shutil.which("fairy-stockfish", path=search_path)
    )
    parser.add_argument(
        "--games", type=int, default=10, help="won games a board, and as many drawn"
    )
    parser.add_argument(
        "--nodes", type=int, default=5000, help="Fairy-Stockfish's nodes a move"
    )
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if not args.fairy:
        sys.exit("fairy-stockfish is not on PATH; install it, or give --fairy")

    rng = random.Random(args.seed)
    failures = 0
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        minitb = stack.enter_context(closing(Engine([args.minitb, "uci"])))
        fairy = stack.enter_context(closing(Engine([args.fairy])))
        fairy.set("VariantPath", VARIANTS)
        minitb.set("TablePath", folder)
        for files, ranks in product(range(3, 9), repeat=2):
            check_variant(args.minitb, fairy, files, ranks)
        for board, men in BOARDS.items():
            tables: list[object] = ["--dir", folder, "--board", board, "--men", men]
            output(args.minitb, "generate", *tables)
            for engine in minitb, fairy:
                engine.set("UCI_Variant", f"mini{board}")
            tally: Counter[str] = Counter()
            for fen, dtm in starts([args.minitb, "find", *tables], args.games, rng):
                result, moves = play(minitb, fairy, fen, dtm or DRAWN_PLIES, args.nodes)
                tally[f"{'wins' if dtm else 'draws'} {result}"] += 1
                if result != "won" and (dtm or result != "drawn"):
                    failures += 1
                    print(
                        f"FAILED: {fen}, mate in {dtm} plies, {result}: {' '.join(moves)}"
                    )
            print(
                f"{board}:",
                ", ".join(f"{games} {kind}" for kind, games in tally.items()),
            )
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
