"""Games other than Kryukov's: their moves against pyffish's, and the limit on moves."""

import csv
import pickle
import random
import re

import minitb
import pyffish
import pytest

QUEENS_ONLY = "[queens-only:gardner]\npromotionPieceTypes = q\n"
ROOK = "8/8/8/4k3/8/8/8/R3K3 w - - {} 1"


@pytest.fixture(scope="module")
def variant_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("games") / "variants.ini"
    file.write_text(QUEENS_ONLY)
    return file


@pytest.fixture(scope="module")
def games(command, variant_file):
    """The row of each game with a name of its own. scripts/check_rules.py takes the rest."""
    pyffish.load_variant_config(command("uci", "--variants") + QUEENS_ONLY)
    listed = command("games", f"--variant-file={variant_file}", "--format=tsv")
    rows = csv.DictReader(listed.splitlines(), delimiter="\t")
    named = [row for row in rows if not row["name"].startswith("mini")]
    assert {"chess", "microchess", "queens-only"} < {row["name"] for row in named}
    return named


def lines_of_play(position, game, fen, plies):
    """Their number, after asserting that pyffish has the same moves and positions."""
    assert position.fen == minitb.Position(fen, position.game).fen, game
    moves = sorted(position.legal_moves())
    assert moves == sorted(pyffish.legal_moves(game, fen, [])), (game, fen)
    if plies == 1:
        return len(moves)
    return sum(
        lines_of_play(
            position.play(move), game, pyffish.get_fen(game, fen, [move]), plies - 1
        )
        for move in moves
    )


def scattered(start, pieces, rng):
    """The kings and rooks of a start with their rights, among other men at random."""
    placement, _, rights, *_ = start.split()
    ranks = re.sub(r"\d", lambda run: "1" * int(run[0]), placement).split("/")

    def square(old, row):
        new = rng.choice(pieces.replace("K", "") + "PPP")
        new = new if rng.random() < 0.5 else new.lower()
        is_allowed = (new, row) not in [("P", 0), ("p", len(ranks) - 1)]
        if old in "KRkr":
            return old
        return new if is_allowed and rng.random() < 0.25 else "1"

    rows = ("".join(square(old, row) for old in rank) for row, rank in enumerate(ranks))
    placement = re.sub("1+", lambda run: str(len(run[0])), "/".join(rows))
    return f"{placement} {rng.choice('wb')} {rights} - 0 1"


@pytest.mark.parametrize("seed", [1])
def test_whole_random_games_have_the_moves_and_positions_of_pyffish(games, seed):
    rng = random.Random(seed)
    for row in games:
        game, fen = row["name"], pyffish.start_fen(row["name"])
        position = minitb.Position(row["start"], row["rules"])
        for _ in range(150):
            if lines_of_play(position, game, fen, 1) == 0:
                break
            move = rng.choice(position.legal_moves())
            position, fen = position.play(move), pyffish.get_fen(game, fen, [move])


@pytest.mark.parametrize("seed", [1])
def test_seeded_positions_have_the_perft_of_pyffish(games, seed):
    rng = random.Random(seed)
    for row in games:
        game, lines = row["name"], 0
        while lines < 500:
            fen = scattered(pyffish.start_fen(game), row["pieces"], rng)
            try:
                position = minitb.Position(fen, row["rules"])
            except minitb.InputError as error:
                assert "check" in str(error)
            else:
                lines += lines_of_play(position, game, fen, 2)


def test_a_file_defines_the_game_of_a_tablebase(tmp_path, variant_file):
    fen = "5/k1P2/2K2/5/5 w"
    usual = minitb.Tablebase(tmp_path, game="gardner")
    queens = pickle.loads(
        pickle.dumps(minitb.Tablebase(tmp_path, variant_file=variant_file))
    )
    for tablebase in usual, queens:
        tablebase.generate("KPvK")
    assert usual.best_line(fen)[0] == "c4c5r"
    assert len(queens.best_line(fen)) > len(usual.best_line(fen))
    position = pickle.loads(pickle.dumps(queens.probe(fen).position))
    assert usual.best_line(position) == queens.best_line(fen)


def test_the_clock_decides_the_result(tmp_path):
    tablebase, fens = minitb.Tablebase(tmp_path), [ROOK.format(0), ROOK.format(95)]
    tablebase.generate("KRvK", board="8x8")
    assert [tablebase.probe(fen).result for fen in fens] == ["win", "maybe-win"]
    assert list(tablebase.values(fens).results) == [1, minitb.MAYBE_WIN]
    minitb.Tablebase(tmp_path, metric="dtz").generate("KRvK", board="8x8")
    assert list(tablebase.values(fens).results) == [1, minitb.CURSED_WIN]
