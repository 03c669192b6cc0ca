#!/usr/bin/env python3
"""Compare legality, legal moves and SAN with pyffish on random positions of every board."""

import argparse
import itertools
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyffish  # type: ignore[import-not-found, import-untyped, unused-ignore]

VARIANT = """\
[{name}:chess]
maxFile = {files}
maxRank = {ranks}
promotionRank = {ranks}
promotionRegionWhite = *{ranks}
promotionRegionBlack = *1
doubleStep = false
castling = false
nMoveRule = 0
startFen = {start} - - 0 1
"""

# A run that meets none of one kind proves too little, and fails.
KINDS = {
    "captures": r"x",
    "promotions": r"=",
    "checks": r"\+",
    "mates": r"#",
    "told apart by file": r"^[QRBN][a-h]x?[a-h]",
    "told apart by rank": r"^[QRBN][1-8]",
    "told apart by both": r"^[QRBN][a-h][1-8]x?[a-h]",
}

Answer = dict[str, Any]


def random_fen(rng: random.Random, files: int, ranks: int) -> str:
    """A placement that need not be legal. Few types make like men, which SAN must tell apart."""
    area = files * ranks
    letters = rng.choices("QRBNPPqrbnpp", k=rng.randint(1, 6))
    men = ["K", "k", *rng.choices(letters, k=rng.randint(1, min(area - 2, 9)))]
    cells = men + ["."] * (area - len(men))
    rng.shuffle(cells)
    # pyffish does not judge pawns on their last rank, so they are left out.
    cells[:files] = [cell.replace("P", ".") for cell in cells[:files]]
    cells[-files:] = [cell.replace("p", ".") for cell in cells[-files:]]
    rows = "/".join("".join(cells[at : at + files]) for at in range(0, area, files))
    return re.sub(r"\.+", lambda run: str(len(run[0])), rows) + " " + rng.choice("wb")


def probe(minitb: Path, game: str, fens: list[str]) -> list[Answer]:
    """Our answers. Moves are listed without tables, so the folder is empty and the exit not 0."""
    with tempfile.TemporaryDirectory() as empty:
        command = [
            str(minitb),
            "probe",
            "--dir",
            empty,
            f"--game={game}",
            "--file",
            "-",
            "--format",
            "json",
        ]
        run = subprocess.run(
            command, input="\n".join(fens), capture_output=True, text=True, check=False
        )
    answers = [json.loads(line) for line in run.stdout.splitlines()]
    if len(answers) != len(fens):
        sys.exit(
            f"{len(answers)} answers for {len(fens)} positions:\n{run.stderr[-2000:]}"
        )
    return answers


def differences(variant: str, fen: str, answer: Answer) -> Iterator[str]:
    """Where pyffish sees a position otherwise than we do."""
    placement, turn = fen.split()
    passed = f"{placement} {'b' if turn == 'w' else 'w'} - - 0 1"
    illegal = pyffish.gives_check(variant, passed, [])
    if illegal != ("error" in answer):
        yield f"{fen}: we say {answer.get('error', 'legal')}; pyffish does not"
    elif not illegal:
        full = f"{fen} - - 0 1"
        moves = pyffish.legal_moves(variant, full, [])
        theirs = Counter((uci, pyffish.get_san(variant, full, uci)) for uci in moves)
        ours = Counter((move["uci"], move["san"]) for move in answer["moves"])
        if ours != theirs:
            yield f"{fen}: only ours {list(ours - theirs)}, only pyffish's {list(theirs - ours)}"


def cases(
    minitb: Path, rng: random.Random, files: int, ranks: int, count: int
) -> list[tuple[str, Answer]]:
    """`count` positions that we take to be legal, then as many that we refuse."""
    fens = [random_fen(rng, files, ranks) for _ in range(20 * count + 100)]
    answered = list(zip(fens, probe(minitb, f"mini{files}x{ranks}", fens), strict=True))
    legal = [case for case in answered if "error" not in case[1]]
    refused = [case for case in answered if "error" in case[1]]
    if len(legal) < count:
        sys.exit(
            f"only {len(legal)} of {len(fens)} placements on {files}x{ranks} were accepted"
        )
    return legal[:count] + refused[:count]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minitb", type=Path, required=True, help="the built command")
    parser.add_argument(
        "--positions", type=int, default=20, help="legal positions a board"
    )
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    rng = random.Random(args.seed)
    problems: list[str] = []
    sans: list[str] = []
    positions = 0
    for files, ranks in itertools.product(range(3, 9), repeat=2):
        chosen = cases(args.minitb.absolute(), rng, files, ranks, args.positions)
        name = f"mini{files}x{ranks}"
        pyffish.load_variant_config(
            VARIANT.format(name=name, files=files, ranks=ranks, start=chosen[0][0])
        )
        for fen, answer in chosen:
            problems.extend(differences(name, fen, answer))
            sans.extend(move["san"] for move in answer.get("moves", []))
        positions += len(chosen)

    print(f"{positions} placements on 36 boards, {len(sans)} moves")
    for kind, pattern in KINDS.items():
        met = sum(1 for san in sans if re.search(pattern, san))
        print(f"  {met} {kind}")
        if met == 0:
            problems.append(f"no moves were {kind}; raise --positions")
    if problems:
        sys.exit("\n".join(problems))
    print("Legality, moves and SAN agree with pyffish.")


if __name__ == "__main__":
    main()
