"""`minitb annotate` on games that pyffish has played, against `probe` on pyffish's positions."""

import os
import random
import re
import subprocess
from pathlib import Path

import pyffish

ROOT = Path(__file__).resolve().parent.parent
MINITB = os.environ.get("MINITB", ROOT / "target/debug/minitb")
VARIANT = "mini4x4"
NOTE = re.compile(r"(\d+\.+) (\S+?)(\?[?!])?\s(?:\$\d+\s)*\{tb: ([^;}]*)")

pyffish.load_variant_config((ROOT / "variants.ini").read_text())


def minitb(folder, *args, text=""):
    command = [MINITB, *args, "--dir", folder]
    return subprocess.run(
        command, input=text, capture_output=True, text=True, check=False
    )


def play(rng, fen, depth, record):
    """Random movetext. The record gets each move in SAN, with the positions around it."""
    words = []
    for _ in range(rng.randint(1, 8)):
        legal = pyffish.legal_moves(VARIANT, fen, [])
        if not legal:
            break
        move = rng.choice(legal)
        san = pyffish.get_san(VARIANT, fen, move)
        after = pyffish.get_fen(VARIANT, fen, [move])
        number = fen.split()[5] + ("." if " w " in fen else "...")
        record.append((number, san, fen, after))
        words += [f"{number} {san}" if " w " in fen or not words else san]
        words += rng.choice([[], [], ["$1"], ["{ (a) 1-0\nremark }"], ["; 2. Ka1\n"]])
        if depth < 2 and rng.random() < 0.3:
            words.append(f"({play(rng, fen, depth + 1, record)})")
        fen = after
    return " ".join(words)


def test_every_move_of_random_games_has_its_value_and_its_mark(tmp_path):
    assert minitb(tmp_path, "generate", "--men=4").returncode == 0
    starts = minitb(tmp_path, "sample", "--count=60", "--seed=1", "--mirror").stdout
    rng, record, games = random.Random(1), [], []
    for start in starts.splitlines():
        fen = f"{start} - - 0 {rng.randint(1, 30)}"
        tags = f'[Event "?"]\n[Variant "{VARIANT}"]\n[FEN "{fen}"]\n[SetUp "1"]'
        games.append(f"{tags}\n\n{play(rng, fen, 0, record)} *\n")
    games.insert(7, '[FEN "k3/4/1K2/3R b - - 0 9"]\n\n9... Ka3 10. Rd4 *\n')

    run = minitb(tmp_path, "annotate", "-", text="\n".join(games))
    assert run.returncode == 2
    assert re.search(r"game 8 \(line \d+\): Black's move 9: `Ka3` is not", run.stderr)
    assert "1 of 61 games" in run.stderr
    for kept in ["{ (a) 1-0\nremark }", "; 2. Ka1\n", "$1", "(", ")"]:
        assert run.stdout.count(kept) == "".join(games).count(kept)

    fens = [fen for *_, before, after in record for fen in (before, after)]
    rows = minitb(tmp_path, "probe", "--file=-", text="\n".join(fens)).stdout
    values = [row.split("\t")[1:] for row in rows.splitlines()[1:]]
    notes, marks = NOTE.findall(run.stdout), set()
    assert len(notes) == len(record) > 400
    for place, (number, san, mark, words) in enumerate(notes):
        before, (result, plies) = values[2 * place : 2 * place + 2]
        result = {"win": "loss", "draw": "draw", "loss": "win"}[result]
        plies = plies and str(int(plies) + 1)
        verb = {"win": f"wins in {plies} pl", "loss": f"loses in {plies} pl"}
        assert (number, san) == record[place][:2]
        assert words.startswith(verb.get(result, "draws"))
        assert mark == ("??" if result != before[0] else "?!" * (plies != before[1]))
        marks.add(mark)
    assert marks == {"", "?!", "??"}
