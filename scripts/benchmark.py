#!/usr/bin/env python3
"""Time `minitb generate` against the verifier's plain method, and check what it wrote.

Every time is of a whole command, files written, and every ratio is between two times of this run.
"""

import argparse
import csv
import filecmp
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROUNDS = 3


@dataclass(frozen=True)
class Cost:
    """What a command took."""

    cpu: float
    wall: float
    peak_mib: float


@dataclass(frozen=True)
class Bench:
    """The command, and a folder for its tables."""

    minitb: str
    root: Path

    def command(
        self, name: str, folder: str, board: str, men: int, *flags: str
    ) -> list[str]:
        """A command on the tables of a board through some number of men."""
        return [
            self.minitb,
            name,
            f"--dir={self.root / folder}",
            f"--board={board}",
            f"--men={men}",
            *flags,
        ]

    def positions(self, folder: str, board: str, men: range) -> int:
        """The legal positions in the tables with these numbers of men."""
        stats = subprocess.check_output(
            self.command("stats", folder, board, men[-1], "--format=tsv"), text=True
        )
        rows = csv.DictReader(stats.splitlines(), delimiter="\t")
        return sum(int(row["legal"]) for row in rows if int(row["men"]) in men)

    def assert_same(self, ours: str, theirs: str) -> None:
        """End the run unless one folder's files are all in another, byte for byte."""
        names = [
            path.relative_to(self.root / ours)
            for path in (self.root / ours).rglob("*.mtb")
        ]
        same, _, _ = filecmp.cmpfiles(
            self.root / ours, self.root / theirs, names, shallow=False
        )
        if not names or len(same) != len(names):
            sys.exit(f"error: the files of `{ours}` differ from those of `{theirs}`")


def measure(command: list[str], kernel: str = "") -> Cost:
    """Run a command, and end the run if it fails."""
    with tempfile.TemporaryFile("w+") as log:
        start = time.monotonic()
        child = subprocess.Popen(
            command, stdout=log, stderr=log, env={**os.environ, "MINITB_KERNEL": kernel}
        )
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.monotonic() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != 0:
            log.seek(0)
            sys.exit(f"error: `{shlex.join(command)}` failed:\n{log.read()}")
    mib = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(usage.ru_utime + usage.ru_stime, wall, mib)


def plain_methods(bench: Bench, men: int, baseline: str | None) -> dict[str, float]:
    """The nanoseconds that each method to compare with takes for a position of 4x4."""
    measure(bench.command("generate", "plain", "4x4", men))
    positions = bench.positions("plain", "4x4", range(2, men + 1))
    commands = {"verify": bench.command("verify", "plain", "4x4", men)}
    if baseline:
        commands["baseline"] = shlex.split(baseline)
    return {
        name: measure(command).cpu * 1e9 / positions
        for name, command in commands.items()
    }


def fastest(
    bench: Bench, men: int, ways: dict[str, tuple[str, int, str]]
) -> dict[str, Cost]:
    """For each folder, the fastest of some runs with its threads and its kernel.

    The ways take turns, since a shared machine's speed drifts by more than they differ.
    """
    costs: dict[str, list[Cost]] = {folder: [] for folder in ways}
    for _ in range(ROUNDS):
        for folder, (_title, threads, kernel) in ways.items():
            shutil.rmtree(bench.root / folder, ignore_errors=True)
            command = bench.command(
                "generate", folder, "4x4", men, f"--threads={threads}"
            )
            costs[folder].append(measure(command, kernel))
    return {
        folder: min(runs, key=lambda cost: cost.wall) for folder, runs in costs.items()
    }


def run(bench: Bench, fewer: int, baseline: str | None) -> None:
    """Print a row for each piece of work, with `fewer` men than the full benchmark has."""
    plain = plain_methods(bench, max(5 - fewer, 4), baseline)
    for name, nanoseconds in plain.items():
        print(f"{name}: {nanoseconds:,.0f} ns of CPU a position")
    print(
        "\nwork\tpositions\tCPU s\twall s\tpeak MiB\tns a position\t"
        + "\t".join(f"x {name}" for name in plain)
    )

    def row(title: str, folder: str, board: str, men: range, cost: Cost) -> None:
        positions = bench.positions(folder, board, men)
        each = cost.cpu * 1e9 / positions
        cells = [
            f"{board} {title}",
            f"{positions:,}",
            f"{cost.cpu:.1f}",
            f"{cost.wall:.1f}",
            f"{cost.peak_mib:.0f}",
        ]
        print(
            *cells,
            f"{each:.1f}",
            *(f"{other / each:.0f}" for other in plain.values()),
            sep="\t",
            flush=True,
        )

    def case(title: str, board: str, men: range) -> None:
        cost = measure(bench.command("generate", "main", board, men[-1]))
        row(title, "main", board, men, cost)

    six, eight, nine = (range(2, men - fewer + 1) for men in (6, 8, 9))
    ways = {"main": ("2 threads", 2, ""), "one": ("1 thread", 1, "")}
    has_avx2 = subprocess.run(
        bench.command("generate", "avx2", "4x4", 2),
        env={**os.environ, "MINITB_KERNEL": "avx2"},
        capture_output=True,
        check=False,
    )
    if has_avx2.returncode == 0:
        ways["avx2"] = ("AVX2", 2, "avx2")
    costs = fastest(bench, six[-1], ways)
    for folder, (title, _, _) in ways.items():
        row(f"through {six[-1]} men, {title}", folder, "4x4", six, costs[folder])
        if folder != "main":
            bench.assert_same(folder, "main")
    two = costs["main"]
    ratios = [f"two threads: {costs['one'].wall / two.wall:.2f} times as fast as one"]
    if "avx2" in costs:
        ratios.append(
            f"AVX2: {costs['avx2'].cpu / two.cpu:.2f} times the CPU of the default kernel"
        )
    case(f"through {nine[-1]} men", "3x3", nine)
    case(f"through {eight[-1]} men", "3x4", eight)
    case(f"with {six.stop} men", "4x4", range(six.stop, six.stop + 1))
    print("", *ratios, sep="\n")

    # `generate` has compared its counts with the published ones; this checks single values.
    for board, men in [("3x3", nine[-1]), ("3x4", eight[-1]), ("4x4", six.stop)]:
        measure(bench.command("verify", "main", board, men, "--sample=3"))
    print("All answers check.")


def main() -> None:
    """Read the arguments, and run the benchmark in a temporary folder."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minitb", default="target/release/minitb", metavar="PATH")
    size = parser.add_mutually_exclusive_group()
    size.add_argument(
        "--quick", action="store_true", help="two men fewer: seconds, not minutes"
    )
    size.add_argument(
        "--baseline",
        metavar="COMMAND",
        help="another solver of 4x4 through 5 men to time",
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as root:
        run(
            Bench(options.minitb, Path(root)),
            2 if options.quick else 0,
            options.baseline,
        )


if __name__ == "__main__":
    main()
