from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Final, Literal, Self, TypeAlias, final

__all__ = [
    "BLESSED_LOSS",
    "CURSED_WIN",
    "ILLEGAL",
    "MAYBE_LOSS",
    "MAYBE_WIN",
    "UNKNOWN",
    "Batch",
    "Move",
    "Position",
    "Probe",
    "Progress",
    "Selection",
    "Solution",
    "Tables",
    "count",
    "to_boards",
    "to_fens",
]

UNKNOWN: Final = 2
ILLEGAL: Final = 3
CURSED_WIN: Final = 4
BLESSED_LOSS: Final = -4
MAYBE_WIN: Final = 5
MAYBE_LOSS: Final = -5

_Category: TypeAlias = Literal[
    "win", "maybe-win", "cursed-win", "draw", "blessed-loss", "maybe-loss", "loss"
]
_Result: TypeAlias = _Category | Literal["unknown"]
_OnProgress: TypeAlias = Callable[[Progress], object] | None
_Resources: TypeAlias = tuple[int | None, int | None, _OnProgress]

@final
class Position:
    def __new__(cls, fen: str, game: str | None = None) -> Self: ...
    @property
    def game(self) -> str: ...
    @property
    def fen(self) -> str: ...
    @property
    def board(self) -> str: ...
    @property
    def white_to_move(self) -> bool: ...
    @property
    def is_check(self) -> bool: ...
    def legal_moves(self, pieces: str = "KQRBNP") -> list[str]: ...
    def play(self, move: str) -> Position: ...
    def svg(self, flip: bool = False) -> str: ...
    def _repr_svg_(self) -> str: ...

@final
class Move:
    def __new__(
        cls, uci: str, san: str, result: _Result, plies: int | None, is_best: bool
    ) -> Self: ...
    @property
    def uci(self) -> str: ...
    @property
    def san(self) -> str: ...
    @property
    def result(self) -> _Result: ...
    @property
    def plies(self) -> int | None: ...
    @property
    def is_best(self) -> bool: ...

@final
class Probe:
    def __new__(
        cls,
        position: Position,
        result: _Result,
        plies: int | None,
        moves: Sequence[Move],
        svg: str,
    ) -> Self: ...
    @property
    def position(self) -> Position: ...
    @property
    def result(self) -> _Category: ...
    @property
    def plies(self) -> int | None: ...
    @property
    def moves(self) -> list[Move]: ...
    def _repr_svg_(self) -> str: ...

@final
class Solution:
    def __new__(
        cls, result: _Result, plies: int | None, exact: bool, line: Sequence[str]
    ) -> Self: ...
    @property
    def result(self) -> _Result: ...
    @property
    def plies(self) -> int | None: ...
    @property
    def exact(self) -> bool: ...
    @property
    def line(self) -> list[str]: ...

@final
class Progress:
    def __new__(
        cls,
        stage: str,
        unit: str,
        done: int,
        total: int,
        part: float,
        seconds_left: float | None,
    ) -> Self: ...
    @property
    def stage(self) -> str: ...
    @property
    def unit(self) -> str: ...
    @property
    def done(self) -> int: ...
    @property
    def total(self) -> int: ...
    @property
    def part(self) -> float: ...
    @property
    def seconds_left(self) -> float | None: ...

@final
class Batch:
    @staticmethod
    def of_fens(fens: Iterable[object]) -> Batch: ...
    @staticmethod
    def of_boards(
        ranks: int, files: int, codes: bytes, white_to_move: bytes
    ) -> Batch: ...

@final
class Selection:
    def __new__(
        cls,
        tables: Sequence[str],
        *,
        board: str | None = None,
        men: int | None = None,
        pawns: int | None = None,
        per_side: int | None = None,
        possible: str | None = None,
        pawn_ranks: str = "all",
    ) -> Self: ...

@final
class Tables:
    def __new__(
        cls,
        folders: Sequence[str | Path],
        game: str | None,
        definitions: str | None,
        pieces: str,
        metric: str | None,
        cache: int | None,
    ) -> Self: ...
    def generate(
        self, selection: Selection, verify: bool, shrink: bool, resources: _Resources
    ) -> list[str]: ...
    def verify(
        self, selection: Selection, quick: bool, resources: _Resources
    ) -> int: ...
    def probe(self, position: str | Position) -> Probe: ...
    def best_line(self, position: str | Position) -> list[str]: ...
    def values(self, batch: Batch, wants_moves: bool) -> list[bytearray]: ...
    def solve(
        self, position: str | Position, seconds: float, resources: _Resources
    ) -> Solution: ...
    def sample(
        self,
        selection: Selection,
        count: int,
        seed: int,
        result: str | None,
        plies: int | None,
        playable: bool,
        critical: bool,
        split: tuple[int, int] | None,
        mirror: bool,
    ) -> list[str]: ...

def count(
    selection: Selection,
    rules: tuple[str | None, str | None, str],
    what: str,
    by_table: bool,
    threads: int | None,
    progress: _OnProgress,
) -> list[tuple[str, str]]: ...
def to_boards(batch: Batch) -> tuple[tuple[int, int], bytearray, bytearray]: ...
def to_fens(batch: Batch) -> list[str]: ...
