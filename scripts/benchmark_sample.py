#!/usr/bin/env python3
"""Time a fixed sample of 4x4 jobs with 9 and 10 men, alone or against another build.

Their subtables are made once and kept, in WDL by each build. Every time is of a whole command, files written, and every ratio is
between two times of this run.
"""

import argparse
import re
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from builds import METRICS, Build, Cost, Estimate, find_build

ORDER = "KQRBNP"
COMMANDS = {"solve": [], "prove": ["--verify"], "shrink": ["--shrink"]}
# Leaving out the pawns on their first rank shortens a job without making it narrower.
RANKS = "--pawn-ranks=middle"


@dataclass(frozen=True)
class Job:
    """Some armies against some others, and the share of both levels' positions that they stand for."""

    armies: str
    share: float

    def tables(self) -> list[tuple[str, str]]:
        """Its tables, with either side to move."""
        white, black = (side.split(",") for side in self.armies.split("v"))
        pairs = [(own, other) for own in white for other in black]
        return pairs + [(other, own) for own, other in pairs]

    def subtables(self) -> set[str]:
        """The tables that a capture or a promotion leads to."""
        found = set()
        for own, other in self.tables():
            promoted = [own.replace("P", new, 1) for new in "QRBN" if "P" in own]
            taken = [other.replace(man, "", 1) for man in other[1:]]
            found |= {name(rest, army) for rest in taken for army in [own, *promoted]}
            found |= {name(other, army) for army in promoted}
        return found


# Ten men are 88% of both levels. A lopsided class has three or more men more on one side.
SAMPLE = {
    "10-pawn": Job("KRRBNPvKBNN,KRNN,KRBN", 0.30),
    "10-lopsided": Job("KRRBNNPvKRN", 0.22),
    "10-pawns": Job("KRRBNPvKRNP", 0.36),
    "9-pawn": Job("KRBNP,KRRNPvKBNN,KRNN,KRBN", 0.06),
    "9-pawns": Job("KRBNP,KRRNPvKRNP", 0.06),
}


def name(*armies: str) -> str:
    """The name of a table, given the army to move and the other."""
    return "v".join("".join(sorted(army, key=ORDER.index)) for army in armies)


@dataclass
class Outcome:
    """What one build made of a job."""

    costs: dict[str, Cost]
    sizes: dict[str, int]
    figures: list[dict[str, str]]
    planned: Estimate | None

    def errors_of_plan(self) -> str:
        """By how much `plan` was off for solving."""
        cost, planned = self.costs["solve"], self.planned
        assert planned, "only our own build plans"
        ratios = {
            "time": planned.wall / cost.wall,
            "memory": planned.peak_mib / cost.peak_mib,
            "disk": planned.disk / self.sizes["solve"],
        }
        return ", ".join(f"{what} {ratio - 1:+.0%}" for what, ratio in ratios.items())


def link_tables(source: Path, folder: Path, names: list[str]) -> None:
    """Give a folder the tables of another, since a table is derived only from those beside it.

    The classes of the named tables are left out: one job's tables may be subtables of another.
    """
    classes = {re.sub("[QRBN]", "X", table) for table in names}
    for file in list(source.glob("*/*/*.mtb")):
        if file.name.split(".")[0] in classes:
            continue
        link = folder / file.relative_to(source)
        link.parent.mkdir(parents=True, exist_ok=True)
        link.hardlink_to(file)


def size_of(folder: Path) -> int:
    """The bytes of a folder's tables."""
    return sum(file.stat().st_size for file in folder.rglob("*.mtb"))


def flags_for(folder: Path, options: argparse.Namespace) -> list[str]:
    """What every command that solves is given."""
    metric = f"--metric={options.metric}"
    return [f"--dir={folder}", f"--memory={options.memory}", metric, RANKS]


def subtables_of(is_ours: bool, options: argparse.Namespace) -> Path:
    """Where a build has its subtables. Another may not read our planes."""
    folder: Path = options.subtables
    return folder if is_ours or options.metric != "wdl" else folder / "against"


def run(build: Build, job: Job, options: argparse.Namespace, is_ours: bool) -> Outcome:
    """Take a job through the commands, in a folder that is removed afterwards."""
    names = [name(*table) for table in job.tables()]
    with tempfile.TemporaryDirectory(dir=options.subtables) as own:
        link_tables(subtables_of(is_ours, options), Path(own), names)
        given = size_of(Path(own))
        flags = flags_for(Path(own), options)
        outcome = Outcome({}, {}, [], build.plan(*flags, *names) if is_ours else None)
        for command in ["solve", *options.then]:
            outcome.costs[command] = build.measure(
                "generate", *flags, f"--job={job.armies}", *COMMANDS[command]
            )
            outcome.sizes[command] = size_of(Path(own)) - given
            outcome.figures = outcome.figures or build.statistics(
                f"--dir={own}", f"--metric={options.metric}", *names
            )
    return outcome


def read_options() -> argparse.Namespace:
    """The arguments, checked."""
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("subtables", type=Path, help="the folder in which the subtables are kept")
    add("--minitb", type=Path, default="target/release/minitb", metavar="PATH")
    add("--against", metavar="COMMIT", help="a commit, or the path of a binary")
    add("--only", nargs="+", choices=SAMPLE, default=list(SAMPLE), help="some jobs")
    add(
        "--then",
        nargs="*",
        choices=["prove", "shrink"],
        default=["prove", "shrink"],
        help="what follows solving (default: both)",
    )
    add("--metric", choices=METRICS, default="dtm")
    add("--memory", default="20GiB", help="the budget of both builds")
    options = parser.parse_args()
    if not shutil.which(options.minitb.resolve()):
        parser.error(f"no binary at {options.minitb}; run `cargo build --release`")
    return options


def main() -> None:
    """Print a row for each job and command, and then the weighted mean of each command."""
    options = read_options()
    builds = [Build(options.minitb.resolve())]
    builds += [find_build(options.against)] if options.against else []
    jobs = {label: SAMPLE[label] for label in options.only}
    needed = sorted(set().union(*(job.subtables() for job in jobs.values())))
    for build in builds if options.metric == "wdl" else builds[:1]:
        folder = subtables_of(build is builds[0], options)
        build.measure("generate", *flags_for(folder, options), *needed)

    columns = ["ns a position", "bytes of memory", "bits on disk"]
    theirs = [f"their {column}" for column in columns] + ["times as fast"]
    print("job", "command", "positions", *columns, *theirs * len(builds[1:]), sep="\t")
    means = {command: [0.0] * len(builds) for command in ["solve", *options.then]}
    weight = sum(job.share for job in jobs.values())
    for label, job in jobs.items():
        outcomes = [run(build, job, options, build is builds[0]) for build in builds]
        if not outcomes[0].figures or outcomes[0].figures != outcomes[-1].figures:
            sys.exit(f"error: the builds differ in their statistics of {label}")
        positions = sum(int(table["legal"]) for table in outcomes[0].figures)
        for command, mean in means.items():
            times = [one.costs[command].cpu * 1e9 / positions for one in outcomes]
            cells = [f"{positions:,}"]
            for number, (one, time) in enumerate(zip(outcomes, times, strict=True)):
                mean[number] += time * job.share / weight
                memory = one.costs[command].peak_mib * 2**20 / positions
                bits = 8 * one.sizes[command] / positions
                cells += [f"{time:.1f}", f"{memory:.2f}", f"{bits:.2f}"]
            ratio = [f"{other / times[0]:.2f}" for other in times[1:]]
            print(label, command, *cells, *ratio, sep="\t", flush=True)
        print(label, "plan", outcomes[0].errors_of_plan(), sep="\t", flush=True)
    print()
    for command, (ours, *others) in means.items():
        ratios = "".join(f", {other / ours:.2f} times as fast" for other in others)
        print(f"{command}: {ours:.1f} ns a position{ratios}")


if __name__ == "__main__":
    main()
