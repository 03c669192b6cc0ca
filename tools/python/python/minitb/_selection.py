"""The keywords that choose configurations, and counting without tables."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Literal, TypedDict, Unpack, overload

from . import _native
from ._errors import FileError, InputError

Counted = Literal["legal", "checkmates", "stalemates"]
OnProgress = Callable[[_native.Progress], object]
AnyPath = str | os.PathLike[str]


class Limits(TypedDict, total=False):
    """A configuration is selected if it passes every limit, as with the command's flags."""

    board: str
    men: int | None
    pawns: int | None
    per_side: int | None
    possible: str | None
    pawn_ranks: Literal["all", "middle"]


class _CountOptions(Limits, total=False):
    what: Counted
    game: str | None
    variant_file: AnyPath | None
    pieces: str
    threads: int | None
    progress: OnProgress | None


def definitions_in(variant_file: AnyPath | None) -> str | None:
    """Read a file of games, in the format of Fairy-Stockfish's variants.ini."""
    if variant_file is None:
        return None
    try:
        return Path(variant_file).expanduser().read_text("utf-8-sig", "replace")
    except OSError as error:
        raise FileError(f"cannot read {variant_file}: {error.strerror}") from error


@overload
def count(*tables: str, by: None = None, **options: Unpack[_CountOptions]) -> int: ...
@overload
def count(
    *tables: str, by: Literal["men"], **options: Unpack[_CountOptions]
) -> dict[int, int]: ...
@overload
def count(
    *tables: str, by: Literal["table"], **options: Unpack[_CountOptions]
) -> dict[str, int]: ...
def count(
    *tables: str,
    by: Literal["men", "table"] | None = None,
    what: Counted = "legal",
    game: str | None = None,
    variant_file: AnyPath | None = None,
    pieces: str = "KQRBNP",
    threads: int | None = None,
    progress: OnProgress | None = None,
    **limits: Unpack[Limits],
) -> int | dict[int, int] | dict[str, int]:
    """Count the unique positions of a selection exactly: in all, by men or by table.

    It needs no tables. Without a limit it takes the whole board.
    """
    if by not in (None, "men", "table"):
        raise InputError(f"`by` must be None, 'men' or 'table', not {by!r}")
    selection = _native.Selection(tables, **limits)
    rules = (game, definitions_in(variant_file), pieces)
    rows = _native.count(selection, rules, what, by == "table", threads, progress)
    if by == "table":
        return {table: int(number) for table, number in rows}
    by_men = {int(men): int(number) for men, number in rows}
    return by_men if by else sum(by_men.values())
