#!/usr/bin/env python3
"""Compare the legal moves of every named game with pyffish's, through whole random games."""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pyffish  # type: ignore[import-not-found, import-untyped, unused-ignore]

QUEENS_ONLY = "[queens-only:gardner]\npromotionPieceTypes = q\n"
MOST_PLIES = 200


def lines(command: list[str], text: str = "") -> list[str]:
    """What a command prints. Moves are listed without tables, so its exit need not be 0."""
    run = subprocess.run(
        command, input=text, capture_output=True, text=True, check=False
    )
    return run.stdout.splitlines()


def random_game(game: str, rng: random.Random) -> Iterator[tuple[str, list[str]]]:
    """Each position of a game as pyffish plays it, with its legal moves."""
    fen = pyffish.start_fen(game)
    for _ in range(MOST_PLIES):
        moves = sorted(pyffish.legal_moves(game, fen, []))
        yield fen, moves
        if not moves:
            return
        fen = pyffish.get_fen(game, fen, [rng.choice(moves)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minitb", type=Path, required=True, help="the built command")
    parser.add_argument("--games", type=int, default=2, help="random games of each")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    minitb, rng = str(args.minitb.absolute()), random.Random(args.seed)
    pyffish.load_variant_config("\n".join([*lines([minitb, "uci", "--variants"]), QUEENS_ONLY]))
    positions: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "variants.ini")
        file.write_text(QUEENS_ONLY)
        flags = [f"--variant-file={file}", "--format=json"]
        rows = lines([minitb, "games", f"--variant-file={file}", "--format=tsv"])[1:]
        for game in (row.split("\t")[0] for row in rows if not row.startswith("mini")):
            cases = [case for _ in range(args.games) for case in random_game(game, rng)]
            probe = [minitb, "probe", f"--dir={folder}", f"--game={game}", "--file=-"]
            answers = lines(probe + flags, "\n".join(fen for fen, _ in cases))
            for (fen, theirs), answer in zip(cases, map(json.loads, answers), strict=True):
                ours = sorted(move["uci"] for move in answer.get("moves", []))
                if ours != theirs or "error" in answer:
                    sys.exit(f"{game}, {fen}: we have {answer.get('error', ours)}, pyffish {theirs}")
            positions[game] = len(cases)
    if "queens-only" not in positions:
        sys.exit("minitb does not list the game of the file")
    print(f"The moves of {positions.total()} positions of {len(positions)} games agree with pyffish.")


if __name__ == "__main__":
    main()
