"""Batches on their way in, and their values on the way out."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import InputError

Positions = Iterable[str | _native.Position] | NDArray[Any]

# The records that batch.rs writes.
_VALUE = [("result", "i1"), ("plies", "<i2")]
_POSITION = np.dtype([*_VALUE, ("moves", "<u2")])
_SQUARES = [("origin", "u1"), ("target", "u1"), ("promotion", "i1")]
_MOVE = np.dtype([*_VALUE, *_SQUARES, ("best", "?"), ("uci", "u1", 5)])
_NO_PIECE = 127


class Values(NamedTuple):
    """The value of each position of a batch, for the side to move."""

    results: NDArray[np.int8]
    """1, 0 or -1 for a win, a draw or a loss; or else UNKNOWN or ILLEGAL.

    Under a limit on moves it may also be CURSED_WIN, BLESSED_LOSS, MAYBE_WIN or MAYBE_LOSS.
    """
    plies: NDArray[np.int16]
    """The distance of a win or a loss, 0 for a draw, and -1 where it is not known."""


@dataclass(frozen=True, eq=False)
class MoveValues:
    """The values of a batch, and of each legal move for the side that makes it.

    The arrays from `origins` on have an entry for each move. Those of position i are at
    `offsets[i]:offsets[i + 1]`, best first.
    """

    results: NDArray[np.int8]
    plies: NDArray[np.int16]
    offsets: NDArray[np.int64]
    origins: NDArray[np.uint8]
    """The square that it leaves, as `row * files + column` of a board."""
    targets: NDArray[np.uint8]
    promotions: NDArray[np.int8]
    """The code of the new piece, always positive, or 0."""
    move_results: NDArray[np.int8]
    move_plies: NDArray[np.int16]
    """The move itself is counted."""
    best: NDArray[np.bool_]
    """Whether it keeps the position's result and distance."""
    _letters: NDArray[np.uint8]

    @cached_property
    def uci(self) -> NDArray[np.str_]:
        """Each move as text, such as "c3c4r"."""
        return self._letters.astype(np.uint32).view("U5").reshape(-1)

    def find(self, moves: ArrayLike) -> NDArray[np.int64]:
        """The place of one move of each position, given in UCI; -1 where it is not legal."""
        wanted = np.asarray(moves, dtype=np.str_)
        if wanted.shape != self.results.shape:
            raise InputError(f"give one move for each of {len(self.results)} positions")
        owners = np.repeat(np.arange(len(wanted)), np.diff(self.offsets))
        hits = np.flatnonzero(self.uci == wanted[owners])
        places = np.full(len(wanted), -1, dtype=np.int64)
        places[owners[hits]] = hits
        return places


def values_from(positions: bytearray) -> Values:
    """The arrays in the records of some positions."""
    records = np.frombuffer(positions, _POSITION)
    return Values(records["result"].copy(), records["plies"].astype(np.int16))


def move_values_from(positions: bytearray, moves: bytearray) -> MoveValues:
    """The arrays in the records of some positions and of their moves."""
    counts = np.frombuffer(positions, _POSITION)["moves"]
    records = np.frombuffer(moves, _MOVE)
    offsets = np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])
    names = ["origin", "target", "promotion", "result", "plies", "best", "uci"]
    columns = [records[name].copy() for name in names]
    return MoveValues(*values_from(positions), offsets, *columns)


def batch_of(positions: Positions, white_to_move: ArrayLike | None) -> _native.Batch:
    """Take FENs, positions, or an array of boards with their turns."""
    if isinstance(positions, str | bytes | _native.Position):
        raise InputError("a batch is a list of positions; put this one in brackets")
    # A tensor or a column of a data frame becomes an array too.
    if hasattr(positions, "__array__"):
        array = np.asarray(positions)
        if array.dtype.kind in "iuf" and array.shape != (0,):
            return _batch_of_boards(array, white_to_move)
        if array.ndim != 1:
            raise InputError(f"an array of FENs has one axis, not {array.ndim}")
        texts = (array.astype(np.str_) if array.dtype.kind == "S" else array).tolist()
    else:
        texts = list(positions)
        if texts and isinstance(texts[0], list | np.ndarray):
            return batch_of(np.asarray(texts), white_to_move)
    if white_to_move is not None:
        raise InputError("a FEN has its own side to move; leave `white_to_move` out")
    return _native.Batch.of_fens(texts)


def _batch_of_boards(
    boards: NDArray[Any], white_to_move: ArrayLike | None
) -> _native.Batch:
    if boards.ndim != 3:
        raise InputError(
            f"boards have the shape (positions, ranks, files), not {boards.shape}"
        )
    count, ranks, files = boards.shape
    turns = np.asarray(True if white_to_move is None else white_to_move)
    # Numbers could mean either side: some write 0 for White, and some -1 for Black.
    if turns.dtype != np.bool_ or turns.shape not in [(), (count,)]:
        raise InputError(
            f"`white_to_move` is one bool, or one for each of the {count} boards"
        )
    with np.errstate(invalid="ignore"):
        codes = boards.astype(np.int8)
    codes[codes != boards] = _NO_PIECE
    turns = np.broadcast_to(turns, count)
    return _native.Batch.of_boards(ranks, files, codes.tobytes(), turns.tobytes())


def to_boards(positions: Positions) -> tuple[NDArray[np.int8], NDArray[np.bool_]]:
    """The boards of some legal positions of one size, and whether White is to move in each."""
    shape, codes, turns = _native.to_boards(batch_of(positions, None))
    boards = np.frombuffer(codes, np.int8).reshape(len(turns), *shape)
    return boards, np.frombuffer(turns, np.bool_)


def to_fens(boards: NDArray[Any], white_to_move: ArrayLike | None = None) -> list[str]:
    """The FEN of each of some legal boards."""
    return _native.to_fens(batch_of(boards, white_to_move))
