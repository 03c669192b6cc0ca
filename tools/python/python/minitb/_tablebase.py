"""The tables in some folders."""

import os
import secrets
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Literal, Unpack

from numpy.typing import ArrayLike

from . import _native
from ._arrays import (
    MoveValues,
    Positions,
    Values,
    batch_of,
    move_values_from,
    values_from,
)
from ._errors import InputError
from ._native import Position, Probe, Solution
from ._selection import AnyPath, Limits, OnProgress, definitions_in

DEFAULT_MEN = 5


def _given(position: object) -> str | Position:
    return position if isinstance(position, Position) else str(position)


def _place(folder: AnyPath) -> str | Path:
    """An address stays text, since a Path would lose one of its slashes."""
    if isinstance(folder, str) and folder.lower().startswith(("http://", "https://")):
        return folder
    return Path(folder).expanduser().absolute()


class Tablebase:
    """The tables of one game in a folder, or in a list of which only the first is written to.

    A string that begins with http:// or https:// is the address of a published folder.

    A `game` gives the board and the rules; `variant_file` defines more of them. Without one 8x8 is
    chess, and other boards have Kryukov's rules. A Position keeps its own game.

    With a `metric` it makes and probes that alone. Without one it makes DTM, and answers from
    whatever is there. `cache` is the bytes for decoded values.

    No method holds the GIL while it works, and threads can share a tablebase.
    """

    def __init__(
        self,
        folder: AnyPath | Iterable[AnyPath] = "tables",
        *,
        game: str | None = None,
        variant_file: AnyPath | None = None,
        pieces: str = "KQRBNP",
        metric: Literal["dtm", "dtc", "dtz", "wdl"] | None = None,
        cache: int | None = None,
    ) -> None:
        folders = [folder] if isinstance(folder, str | os.PathLike) else list(folder)
        if not folders:
            raise InputError("a tablebase needs at least one folder")
        self.folders = [_place(each) for each in folders]
        definitions = definitions_in(variant_file)
        self._tables = _native.Tables(
            self.folders, game, definitions, pieces, metric, cache
        )
        self._reopen = partial(
            Tablebase,
            self.folders,
            game=game,
            variant_file=variant_file and Path(variant_file).expanduser().absolute(),
            pieces=pieces,
            metric=metric,
            cache=cache,
        )

    def __repr__(self) -> str:
        return f"Tablebase({[str(folder) for folder in self.folders]})"

    def __reduce__(self) -> tuple[object, tuple[()]]:
        return self._reopen, ()

    def generate(
        self,
        *tables: str,
        verify: bool = False,
        shrink: bool = False,
        threads: int | None = None,
        memory: int | None = None,
        progress: OnProgress | None = None,
        **limits: Unpack[Limits],
    ) -> list[str]:
        """Make the selected tables and all that they depend on, and give their names.

        Without names or a limit on men it makes those through 5 men. Ctrl-C or an exception of
        `progress` stops it; what is finished is kept, and the same call goes on from there.
        """
        sizes = [limits.get("men"), limits.get("per_side"), limits.get("possible")]
        if not tables and all(size is None for size in sizes):
            limits["men"] = DEFAULT_MEN
        selection = _native.Selection(tables, **limits)
        return self._tables.generate(
            selection, verify, shrink, (threads, memory, progress)
        )

    def verify(
        self,
        *tables: str,
        quick: bool = False,
        threads: int | None = None,
        memory: int | None = None,
        progress: OnProgress | None = None,
        **limits: Unpack[Limits],
    ) -> int:
        """Prove the tables by a second method, and give the number of positions proved.

        `quick` checks only checksums and counts. Anything wrong raises a CheckError.
        """
        selection = _native.Selection(tables, **limits)
        return self._tables.verify(selection, quick, (threads, memory, progress))

    def probe(self, position: str | Position) -> Probe:
        """Look one position up, with its moves. Its table must be there."""
        return self._tables.probe(_given(position))

    def best_line(self, position: str | Position) -> list[str]:
        """Give the moves of both sides up to mate, in UCI; none for a draw."""
        return self._tables.best_line(_given(position))

    def values(
        self, positions: Positions, white_to_move: ArrayLike | None = None
    ) -> Values:
        """Look a batch up: FENs, or an array of boards, in which White is to move unless told.

        A position that is illegal or in no table is marked, and the rest go on.
        """
        records, _ = self._tables.values(batch_of(positions, white_to_move), False)
        return values_from(records)

    def move_values(
        self, positions: Positions, white_to_move: ArrayLike | None = None
    ) -> MoveValues:
        """Do the same as `values`, and add the value of every legal move."""
        batch = batch_of(positions, white_to_move)
        return move_values_from(*self._tables.values(batch, True))

    def solve(
        self,
        position: str | Position,
        seconds: float = 10.0,
        *,
        threads: int | None = None,
        memory: int | None = None,
        progress: OnProgress | None = None,
    ) -> Solution:
        """Prove the result of a position by search. It is "unknown" if the time runs out."""
        return self._tables.solve(
            _given(position), seconds, (threads, memory, progress)
        )

    def sample(
        self,
        count: int,
        *tables: str,
        seed: int | None = None,
        result: Literal["win", "draw", "loss"] | None = None,
        plies: int | None = None,
        playable: bool = False,
        critical: bool = False,
        split: tuple[int, int] | None = None,
        mirror: bool = False,
        **limits: Unpack[Limits],
    ) -> list[str]:
        """Draw FENs with replacement, each unique position of the selection as likely as another.

        `playable` leaves out positions in which the game is over, and `critical` also those in
        which every move has the same result. `split` takes a fixed share in percent: (0, 90) and
        (90, 100) have no position in common, in any mirror image and whatever the seeds.

        White is to move, unless `mirror` gives each a random mirror image and colour.
        """
        seed = secrets.randbits(64) if seed is None else seed
        selection = _native.Selection(tables, **limits)
        return self._tables.sample(
            selection, count, seed, result, plies, playable, critical, split, mirror
        )
