"""Batches of FENs and of boards."""

import csv
import json
import multiprocessing
import os
import pickle
from pathlib import Path

import minitb
import numpy as np
import pytest
from minitb import ILLEGAL, UNKNOWN

REFERENCE = Path(__file__).resolve().parents[3] / "tests/data/reference"
RESULTS = {"win": 1, "draw": 0, "loss": -1}
PAWN = "4/k1P1/2K1/4 w"
PAWN_BOARD = [[0, 0, 0, 0], [-6, 0, 1, 0], [0, 0, 6, 0], [0, 0, 0, 0]]


def lists(values):
    return [array.tolist() for array in values]


@pytest.mark.parametrize("name", ["4x4-5", "3x4-6"])
def test_fens_and_boards_have_the_values_of_the_reference(tablebase, name):
    lines = (REFERENCE / f"{name}.positions.tsv").read_text().splitlines()
    rows = csv.DictReader([line for line in lines if line[0] != "#"], delimiter="\t")
    rows = [row for row in rows if sum(map(str.isalpha, row["fen"][:-2])) <= 4]
    fens = [row["fen"] for row in rows]
    right = [
        [RESULTS[row["result"]] for row in rows],
        [int(row["plies"] or 0) for row in rows],
    ]
    assert len(rows) > 100
    assert lists(tablebase.values(fens)) == right
    assert lists(tablebase.values(*minitb.to_boards(fens))) == right
    assert minitb.to_fens(*minitb.to_boards(fens)) == fens


def test_every_move_is_as_the_command_has_it(tablebase, folder, command):
    fens = tablebase.sample(500, board="3x4", seed=1, mirror=True)
    flags = ["--file=-", "--format=json", f"--dir={folder}"]
    answers = command("probe", *flags, text="\n".join(fens)).splitlines()
    boards, turns = minitb.to_boards(fens)
    values = tablebase.move_values(boards, turns)
    squares = [f"{file}{rank}" for rank in "4321" for file in "abc"]
    for place, answer in enumerate(map(json.loads, answers)):
        own = range(*values.offsets[place : place + 2])
        # Only the command orders equal moves as lichess does.
        moves = {move["uci"]: move for move in answer["moves"]}
        assert sorted(values.uci[at] for at in own) == sorted(moves)
        for at, same_place in zip(own, answer["moves"], strict=True):
            move = moves[values.uci[at]]
            assert move["dtm"] == same_place["dtm"]
            result = -RESULTS[move["category"]]
            worth = result, abs(result) * (abs(move["dtm"] or 0) + 1)
            promotion = ["", "", "n", "b", "r", "q"][values.promotions[at]]
            uci = squares[values.origins[at]] + squares[values.targets[at]] + promotion
            assert values.uci[at] == uci == move["uci"]
            assert (values.move_results[at], values.move_plies[at]) == worth
            assert values.best[at] == (
                worth == (values.results[place], values.plies[place])
            )
    assert values.promotions.any() and not turns.all()


def test_a_bad_or_unknown_position_is_marked_and_the_rest_go_on(tablebase):
    fens = ["k3/4/4/R2K w", PAWN, None, "k3/4/1K2/1RRR w", "\ud800", "k2R/4/1K2/4 b"]
    right = [[ILLEGAL, 1, ILLEGAL, UNKNOWN, ILLEGAL, -1], [-1, 3, -1, -1, -1, 0]]
    assert lists(tablebase.values(fens)) == right
    values = tablebase.move_values(fens)
    assert [values.results.tolist(), values.plies.tolist()] == right
    assert values.offsets[:4].tolist() == [0, 0, 9, 9]
    assert set(values.move_results[9:].tolist()) == {1, 0, UNKNOWN}
    places = values.find(["a1a2", "c3c4r", "", "d1d2", "", "c3c4r"])
    assert places[[0, 1, 2, 4, 5]].tolist() == [-1, 0, -1, -1, -1]
    assert values.uci[places[3]] == "d1d2"


@pytest.mark.parametrize("code", [7, -7, 257, 0.5, float("nan")])
def test_a_square_with_no_code_is_never_taken_for_another(tablebase, code):
    boards = np.array([PAWN_BOARD, PAWN_BOARD], dtype=type(code))
    boards[0, 1, 2] = code
    assert tablebase.values(boards).results.tolist() == [ILLEGAL, 1]


def test_every_container_gives_the_same(tablebase):
    boards = np.array([PAWN_BOARD], dtype=np.int8)
    batches = [
        (PAWN,),
        iter([minitb.Position(PAWN)]),
        np.array([PAWN]),
        np.array([PAWN], dtype="S"),
        np.array([PAWN], dtype=object),
        [PAWN_BOARD],
        list(boards),
        np.asfortranarray(boards.astype(">i8")),
        boards[:, :, ::-1],
    ]
    assert all(lists(tablebase.values(batch)) == [[1], [3]] for batch in batches)
    for empty in [[], np.array([]), boards[:0]]:
        assert lists(tablebase.values(empty)) == [[], []]
        assert tablebase.move_values(empty).uci.tolist() == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([PAWN], "in brackets"),
        ([np.array(PAWN_BOARD)], "have the shape"),
        ([np.zeros((1, 9, 4))], "3x3 to 8x8"),
        ([np.array([PAWN_BOARD]), [-1]], "one bool"),
        ([np.array([PAWN_BOARD]), [True, False]], "one bool"),
        ([[PAWN], False], "its own side to move"),
    ],
)
def test_a_batch_of_the_wrong_form_is_refused(tablebase, arguments, cause):
    with pytest.raises(minitb.InputError, match=cause):
        tablebase.values(*arguments)


def test_conversion_names_the_position_at_fault():
    with pytest.raises(minitb.InputError, match="position 1 is on 3x3"):
        minitb.to_boards([PAWN, "k2/3/2K w"])
    with pytest.raises(minitb.InputError, match="position 0: .* no king"):
        minitb.to_fens(np.zeros((1, 4, 4)))


def work_in_child(tablebase, folder):
    minitb.Tablebase(folder).generate(board="3x3", men=3, verify=True)
    assert tablebase.values([PAWN] * 5000).plies.sum() == 15_000


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_tablebase_works_after_fork_and_pickling(tablebase, tmp_path):
    work_in_child(pickle.loads(pickle.dumps(tablebase)), tmp_path / "parent")
    child = multiprocessing.get_context("fork").Process(
        target=work_in_child, args=(tablebase, tmp_path / "child"), daemon=True
    )
    child.start()
    child.join(60)
    assert child.exitcode == 0
