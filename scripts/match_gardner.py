#!/usr/bin/env python3
"""Play `minitb uci` against Fairy-Stockfish on the clock, with one thread each and no tables.

Each opening is some random plies after which Fairy-Stockfish sees one side ahead, but not winning,
and is played with both colours. A third engine is the referee. Finished games are kept in a file,
so a match that was stopped goes on.
"""

import argparse
import json
import random
import re
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path

from match_fairy import Engine, referee

OPENING_PLIES = 4
UNBALANCED = range(50, 250)
"""The centipawns by which one side is ahead after an opening."""


def after(moves: list[str]) -> str:
    """The command for the position after some moves."""
    return f"position startpos moves {' '.join(moves)}"


def fen_of(judge: Engine, moves: list[str]) -> list[str]:
    """The fields of that position's FEN."""
    board = judge.ask(f"{after(moves)}\nd\nisready", "readyok")
    return str(re.findall(r"Fen: (.*)", board)[0]).split()


def openings(judge: Engine, count: int) -> list[list[str]]:
    """Different ones, the same in each run."""
    chance, found = random.Random(1), dict[str, list[str]]()
    while len(found) < count:
        moves: list[str] = []
        while len(moves) < OPENING_PLIES and (legal := referee(judge, after(moves))[0]):
            moves.append(chance.choice(sorted(legal)))
        reply = judge.ask(f"ucinewgame\n{after(moves)}\ngo nodes 10000", "bestmove")
        kind, score = re.findall(r"score (cp|mate) (-?\d+)", reply)[-1]
        if kind == "cp" and abs(int(score)) in UNBALANCED:
            found[fen_of(judge, moves)[0]] = moves
    return list(found.values())


def play(
    sides: list[Engine], judge: Engine, moves: list[str], base: float, more: float
) -> tuple[float, str]:
    """Add a game to some moves. Give White's points, and how it ended."""
    clocks, seen = [base, base], Counter[tuple[str, ...]]()
    for engine in sides:
        engine.ask("ucinewgame\nisready", "readyok")
    while True:
        mover, fen = len(moves) % 2, fen_of(judge, moves)
        legal, in_check = referee(judge, after(moves))
        seen[tuple(fen[:2])] += 1
        if not legal:
            return (mover, "mate") if in_check else (0.5, "stalemate")
        if seen[tuple(fen[:2])] == 3 or int(fen[4]) >= 100:
            return 0.5, "repetition or 50 moves"
        if re.sub(r"[\d/Kk]", "", fen[0]).upper() in ("", "B", "N"):
            return 0.5, "material"
        white, black, bonus = (int(1000 * seconds) for seconds in (*clocks, more))
        go = f"go wtime {white} btime {black} winc {bonus} binc {bonus}"
        began = time.monotonic()
        reply = sides[mover].ask(f"{after(moves)}\n{go}", "bestmove")
        clocks[mover] -= time.monotonic() - began
        moves.append(reply.splitlines()[-1].split()[1])
        if clocks[mover] < 0 or moves[-1] not in legal:
            return mover, "time" if clocks[mover] < 0 else "an illegal move"
        clocks[mover] += more


def main() -> None:
    """Play the games that the file lacks, and print minitb's share of the points."""
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("file", type=Path, help="has a line of JSON for each game")
    add("--minitb", default="target/release/minitb", metavar="PATH")
    add("--fairy", default="fairy-stockfish", metavar="PATH")
    add("--openings", type=int, default=100)
    add("--seconds", type=float, default=10, help="each side's time")
    add("--increment", type=float, default=0.1, help="the seconds that a move adds")
    options = parser.parse_args()
    options.file.touch()
    games = [json.loads(line) for line in options.file.read_text().splitlines()]
    with ExitStack() as stack:
        commands = [[options.minitb, "uci"], [options.fairy], [options.fairy]]
        engines = [stack.enter_context(closing(Engine(each))) for each in commands]
        minitb, fairy, judge = engines
        minitb.set("TablePath", stack.enter_context(tempfile.TemporaryDirectory()))
        for engine in engines:
            engine.set("UCI_Variant", "gardner")
            engine.set("Threads", 1)
            engine.set("Hash", 16 if engine is judge else 128)
        starts = openings(judge, options.openings)
        for number in range(len(games), 2 * len(starts)):
            moves, is_white = list(starts[number // 2]), number % 2 == 0
            sides = [minitb, fairy] if is_white else [fairy, minitb]
            white, end = play(sides, judge, moves, options.seconds, options.increment)
            points = white if is_white else 1 - white
            games.append({"points": points, "end": end, "moves": " ".join(moves)})
            with options.file.open("a") as file:
                print(json.dumps(games[-1]), file=file)
    tally = Counter(game["points"] for game in games)
    share = (tally[1] + tally[0.5] / 2) / len(games)
    print(f"{tally[1]} won, {tally[0.5]} drawn, {tally[0]} lost: {share:.1%}")


if __name__ == "__main__":
    main()
