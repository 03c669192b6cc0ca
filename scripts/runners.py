"""A piece of work for the benchmark, and one build's way to do it."""

import filecmp
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from builds import Build, Cost


@dataclass(frozen=True)
class Work:
    """The tables of a board through some number of men, or a single ending."""

    board: str
    tables: int | str
    # What stands in for them in a quick run.
    quick: int | str
    # Endings that are made beforehand, and not timed.
    given: tuple[str, ...] = ()
    metric: str = "dtm"

    def __str__(self) -> str:
        if self.is_ending():
            return f"{self.board} {self.tables}{' alone' if self.given else ''}"
        return f"{self.board} through {self.tables}"

    def is_ending(self) -> bool:
        """Whether it is given by name."""
        return isinstance(self.tables, str)


@dataclass
class Runner:
    """One way to do a piece of work, with its folder and what each turn of each command took."""

    build: Build
    work: Work
    folder: Path
    flags: tuple[str, ...]
    turns: dict[str, list[Cost]] = field(default_factory=lambda: defaultdict(list))
    positions: dict[str, int] = field(default_factory=dict)
    sizes: dict[str, int] = field(default_factory=dict)

    def place(self) -> list[str]:
        """The flags that name all tables in its folder."""
        # Older builds have no flag for DTM.
        metric = [f"--metric={self.work.metric}"] * (self.work.metric != "dtm")
        return [f"--dir={self.folder}", f"--board={self.work.board}", *metric]

    def selection(self) -> list[str]:
        """Those that name the work. An ending's subtables are made with it, but not proved or shrunk."""
        flag = "" if self.work.is_ending() else "--men="
        return [*self.place(), f"{flag}{self.work.tables}"]

    def run(self, command: str) -> None:
        """Time a command, which may have flags. `generate` starts from what is given."""
        words, given = command.split(), 0
        if words[0] == "generate":
            shutil.rmtree(self.folder)
            words += self.flags
            if self.work.given:
                self.build.measure("generate", *self.place(), *self.work.given)
                given = self.legal(self.place())
        self.turns[command].append(self.build.measure(*words, *self.selection()))
        covered = self.place() if words[0] == "generate" else self.selection()
        self.positions[command] = self.legal(covered) - given
        self.sizes[command] = sum(
            (self.folder / name).stat().st_size for name in self.files()
        )

    def fastest(self, command: str) -> Cost:
        """The turn of a command that took the least CPU time."""
        return min(self.turns[command], key=lambda cost: cost.cpu)

    def check_sample(self) -> None:
        """Check a few single values of each table by their moves."""
        self.build.measure("verify", *self.selection(), "--sample=3")

    def legal(self, selection: list[str]) -> int:
        """How many positions they have."""
        return sum(int(table["legal"]) for table in self.build.statistics(*selection))

    def has_statistics_of(self, other: "Runner") -> bool:
        """Whether both have the same figures for every table."""
        ours, theirs = (way.build.statistics(*way.place()) for way in (self, other))
        return ours == theirs

    def files(self) -> list[Path]:
        """The table files, by their paths from the folder."""
        return sorted(
            path.relative_to(self.folder) for path in self.folder.rglob("*.mtb")
        )

    def has_files_of(self, other: "Runner") -> bool:
        """Whether both wrote the same table files, byte for byte."""
        names = self.files()
        same, _, _ = filecmp.cmpfiles(self.folder, other.folder, names, shallow=False)
        return names == other.files() and len(same) == len(names) > 0


@contextmanager
def runner(build: Build, work: Work, *flags: str) -> Iterator[Runner]:
    """A runner whose tables are removed afterwards."""
    with tempfile.TemporaryDirectory() as folder:
        yield Runner(build, work, Path(folder), flags)
