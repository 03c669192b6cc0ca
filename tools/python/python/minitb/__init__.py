"""Exact distance-to-mate tablebases for minichess, from 3x3 to 8x8."""

from ._arrays import MoveValues, Values, to_boards, to_fens
from ._errors import (
    CheckError,
    DamagedTableError,
    Error,
    FileError,
    InputError,
    MissingTableError,
    ResourceError,
)
from ._native import (
    BLESSED_LOSS,
    CURSED_WIN,
    ILLEGAL,
    MAYBE_LOSS,
    MAYBE_WIN,
    UNKNOWN,
    Move,
    Position,
    Probe,
    Progress,
    Solution,
)
from ._selection import count
from ._tablebase import Tablebase

__all__ = [
    "BLESSED_LOSS",
    "CURSED_WIN",
    "ILLEGAL",
    "MAYBE_LOSS",
    "MAYBE_WIN",
    "UNKNOWN",
    "CheckError",
    "DamagedTableError",
    "Error",
    "FileError",
    "InputError",
    "MissingTableError",
    "Move",
    "MoveValues",
    "Position",
    "Probe",
    "Progress",
    "ResourceError",
    "Solution",
    "Tablebase",
    "Values",
    "count",
    "to_boards",
    "to_fens",
]
