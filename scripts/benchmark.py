#!/usr/bin/env python3
"""Time minitb's commands, alone or against another build, and check the tables.

Every time is of a whole command, files written, and every ratio is between two times of this run.
"""

import argparse
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from builds import METRICS, Build, find_build
from runners import Runner, Work, runner

# Fastest first, so the first that the processor has is the default.
KERNELS = ["avx512", "avx2", "portable"]
OVERNIGHT = "generate --verify --shrink"
COLUMNS = [
    "work",
    "command",
    "positions",
    "CPU s",
    "wall s",
    "peak MiB",
    "ns a position",
    "bytes",
]
AGAINST_COLUMNS = ["their CPU s", "their peak MiB", "their bytes", "times as fast"]

WORK = {
    "4x4-6": Work("4x4", 6, quick=4),
    "4x4-7": Work("4x4", 7, quick=5),
    "3x3-9": Work("3x3", 9, quick=6),
    "3x4-8": Work("3x4", 8, quick=5),
    "3x4-9": Work("3x4", 9, quick=6),
    "4x4-8": Work("4x4", 8, quick=5),
    "3x4-12": Work("3x4", 12, quick=6),
    "5x5-5": Work("5x5", 5, quick=4),
    "5x5-KRPvKRP": Work("5x5", "KRPvKRP", quick="KPvKP"),
    "5x5-KRBvKNN": Work("5x5", "KRBvKNN", quick="KBNvK"),
    "6x6-KRBvKR": Work("6x6", "KRBvKR", quick="KRvKB"),
    "8x8-KQRvKR": Work(
        "8x8", "KQRvKR", quick="KQvK", given=("KQRvK", "KQvKR", "KRvKR")
    ),
}
NAMES = ["overnight", *WORK, "wdl", "threads", "kernels"]
# These take minutes or hours, and are timed only when they are named.
LONG = ["3x4-9", "4x4-8", "3x4-12"]


@dataclass(frozen=True)
class Benchmark:
    """What to measure, and how often."""

    build: Build
    against: Build | None
    rounds: int
    # The commands that follow each `generate`.
    after: list[str]
    # Whether `generate` gets only a tenth more memory than the other build took.
    is_tight: bool

    def print_row(
        self, ours: Runner, command: str, theirs: Runner | None = None
    ) -> None:
        """Print what a command took, beside what it took another build."""
        cost = ours.fastest(command)
        positions = ours.positions[command]
        cells = [
            f"{positions:,}",
            f"{cost.cpu:.2f}",
            f"{cost.wall:.2f}",
            f"{cost.peak_mib:.0f}",
        ]
        cells += [f"{cost.cpu * 1e9 / positions:.1f}", f"{ours.sizes[command]:,}"]
        if theirs and theirs.turns[command]:
            other = theirs.fastest(command)
            cells += [
                f"{other.cpu:.2f}",
                f"{other.peak_mib:.0f}",
                f"{theirs.sizes[command]:,}",
            ]
            cells += [f"{other.cpu / cost.cpu:.2f}"]
        print(ours.work, command, *cells, sep="\t", flush=True)

    def time_overnight(self, work: Work) -> None:
        """Print a row for the whole job: solved, proved and shrunk."""
        with runner(self.build, work) as ours:
            for _ in range(self.rounds):
                ours.run(OVERNIGHT)
            self.print_row(ours, OVERNIGHT)

    def time_work(self, work: Work) -> None:
        """Print a row for `generate`, and one for each command that is to follow it."""
        commands = ["generate", *self.after]
        with (
            runner(self.build, work) as ours,
            runner(self.against or self.build, work) as theirs,
        ):
            # The builds take turns, since a shared machine's speed drifts.
            for command in commands * self.rounds:
                # An older build may prove a whole level too slowly to wait for.
                if self.against and (command != "verify" or work.is_ending()):
                    theirs.run(command)
                if self.against and self.is_tight:
                    ours.flags = (
                        f"--memory={1.1 * theirs.fastest('generate').peak_mib:.0f}MiB",
                    )
                ours.run(command)
            ours.check_sample()
            if self.against and not ours.has_statistics_of(theirs):
                sys.exit(f"error: the two builds differ in their statistics of {work}")
            for command in commands:
                self.print_row(ours, command, theirs)

    def race(self, first: Runner, second: Runner) -> None:
        """Time two ways to generate."""
        for way in [first, second] * self.rounds:
            way.run("generate")

    def compare_wdl(self, work: Work) -> None:
        """Print what solving only the results takes, beside their distances to mate."""
        with (
            runner(self.build, work) as dtm,
            runner(self.build, replace(work, metric="wdl")) as wdl,
        ):
            self.race(dtm, wdl)
        slow, fast = (way.fastest("generate").cpu for way in (dtm, wdl))
        each = fast * 1e9 / wdl.positions["generate"]
        print(
            f"WDL, {work}: {fast / slow:.2f} of the CPU of DTM ({fast:.2f} s and {slow:.2f} s), {each:.1f} ns a position"
        )

    def compare_threads(self, work: Work) -> None:
        """Print what a second thread gains."""
        with (
            runner(self.build, work, "--threads=1") as one,
            runner(self.build, work, "--threads=2") as two,
        ):
            self.race(one, two)
            if not one.has_files_of(two):
                sys.exit(f"error: one and two threads write different files for {work}")
        slow, fast = (
            min(cost.wall for cost in way.turns["generate"]) for way in (one, two)
        )
        print(
            f"two threads, {work}: {slow / fast:.2f} times as fast as one ({fast:.2f} s and {slow:.2f} s)"
        )

    def compare_kernels(self, work: Work) -> None:
        """Print what each kernel costs beside the default, and beside the other build's."""
        builds = [replace(self.build, kernel=kernel) for kernel in KERNELS]
        default, *others = [build for build in builds if build.runs_here()]
        for build in builds:
            if build == default:
                print(f"kernel {build.kernel}: the default")
            elif build not in others:
                print(f"kernel {build.kernel}: skipped, since this processor lacks it")
            else:
                self.compare_kernel(work, default, build)

    def compare_kernel(self, work: Work, default: Build, build: Build) -> None:
        """Print the line of one kernel."""
        with runner(default, work) as usual, runner(build, work) as ours:
            self.race(usual, ours)
            if not usual.has_files_of(ours):
                sys.exit(
                    f"error: {default.kernel} and {build.kernel} write different files for {work}"
                )
        cpu = ours.fastest("generate").cpu
        line = f"{cpu / usual.fastest('generate').cpu:.2f} times the CPU of {default.kernel}"
        if self.against:
            with runner(replace(self.against, kernel=build.kernel), work) as theirs:
                for _ in range(self.rounds):
                    theirs.run("generate")
            line += f", and {theirs.fastest('generate').cpu / cpu:.2f} times as fast as theirs"
        print(f"kernel {build.kernel}, {work}: {line}", flush=True)


def read_options() -> argparse.Namespace:
    """The arguments, checked."""
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add(
        "--minitb",
        type=Path,
        default="target/release/minitb",
        metavar="PATH",
        help="the binary to time",
    )
    add(
        "--against",
        metavar="COMMIT",
        help="a commit to build and compare with, or the path of a binary",
    )
    add(
        "--only",
        nargs="*",
        choices=NAMES,
        default=[name for name in NAMES if name not in LONG],
        metavar="NAME",
        help=f"any of %(choices)s (default: all but {', '.join(LONG)})",
    )
    add(
        "--ending",
        nargs=2,
        action="append",
        default=[],
        metavar=("BOARD", "NAME"),
        help="time this ending too",
    )
    add(
        "--rounds",
        type=int,
        default=3,
        metavar="N",
        help="turns, of which the fastest counts (default 3)",
    )
    add(
        "--verify",
        action="store_true",
        help="time a full `verify` of each piece of work too",
    )
    add("--metric", choices=METRICS, default="dtm", help="that of the pieces of work")
    add("--shrink", action="store_true", help="and then a full `shrink`")
    add(
        "--tight",
        action="store_true",
        help="generate in a tenth more memory than the other build took",
    )
    add("--quick", action="store_true", help="fewer men: seconds, not minutes")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if not options.minitb.is_file():
        parser.error(f"no binary at {options.minitb}; run `cargo build --release`")
    return options


def main() -> None:
    """Run the chosen parts of the benchmark."""
    options = read_options()
    against = find_build(options.against) if options.against else None
    after = [command for command in ["verify", "shrink"] if getattr(options, command)]
    benchmark = Benchmark(
        Build(options.minitb.resolve()), against, options.rounds, after, options.tight
    )
    sized = {
        name: replace(work, tables=work.quick, given=()) if options.quick else work
        for name, work in WORK.items()
    }

    print(*COLUMNS, *(AGAINST_COLUMNS if against else []), sep="\t")
    if "overnight" in options.only:
        benchmark.time_overnight(sized["4x4-7"])
    for name, work in sized.items():
        if name in options.only:
            benchmark.time_work(replace(work, metric=options.metric))
    for board, name in options.ending:
        benchmark.time_work(Work(board, name, quick=name, metric=options.metric))
    print()
    if "wdl" in options.only:
        benchmark.compare_wdl(sized["4x4-7"])
    if "threads" in options.only:
        benchmark.compare_threads(sized["4x4-6"])
    if "kernels" in options.only:
        benchmark.compare_kernels(sized["4x4-6"])


if __name__ == "__main__":
    main()
