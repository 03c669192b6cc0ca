"""Builds of minitb for the benchmark: getting one, and measuring its commands."""

import csv
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
BAD_USAGE = 2
METRICS = ["dtm", "dtc", "dtz", "wdl"]


@dataclass(frozen=True)
class Cost:
    """What a command took."""

    cpu: float
    wall: float
    peak_mib: float


@dataclass(frozen=True)
class Estimate:
    """What `plan` expects of a run."""

    wall: float
    peak_mib: float
    disk: int


@dataclass(frozen=True)
class Build:
    """A binary, and the kernel that it is told to use; with none it takes its default."""

    binary: Path
    kernel: str = ""

    def environment(self) -> dict[str, str]:
        """The variables to run it with."""
        return {**os.environ, "MINITB_KERNEL": self.kernel}

    def runs_here(self) -> bool:
        """Whether the processor has the kernel."""
        with tempfile.TemporaryDirectory() as folder:
            trial = subprocess.run(
                [self.binary, "generate", f"--dir={folder}", "--men=2"],
                env=self.environment(),
                capture_output=True,
                check=False,
            )
        return trial.returncode != BAD_USAGE

    def output(self, *args: str) -> str:
        """What a command prints."""
        ended = subprocess.run(
            [self.binary, *args], check=False, text=True, capture_output=True
        )
        if ended.returncode != 0:
            sys.exit(f"error: `{shlex.join(args)}` failed:\n{ended.stderr}")
        return ended.stdout

    def statistics(self, *selection: str) -> list[dict[str, str]]:
        """The figures of some tables."""
        text = self.output("stats", *selection, "--by=table", "--format=tsv")
        return list(csv.DictReader(text.splitlines(), delimiter="\t"))

    def plan(self, *args: str) -> Estimate:
        """What the jobs that are not done would take."""
        lines = self.output("plan", *args, "--format=json").splitlines()
        jobs = [job for job in map(json.loads, lines) if not job["done"]]
        return Estimate(
            sum(job["seconds"] for job in jobs),
            max(job["memory"] for job in jobs) / 2**20,
            sum(job["disk"] for job in jobs),
        )

    def measure(self, *args: str, output: Path | None = None) -> Cost:
        """Run a command, which may print to a file, and end the program if it fails."""
        command = [str(self.binary), *args]
        with (
            tempfile.TemporaryFile("w+") as log,
            output.open("w") if output else nullcontext(log) as results,
        ):
            start = time.monotonic()
            child = subprocess.Popen(
                command, stdout=results, stderr=log, env=self.environment()
            )
            _, status, usage = os.wait4(child.pid, 0)
            wall = time.monotonic() - start
            child.returncode = os.waitstatus_to_exitcode(status)
            if child.returncode != 0:
                log.seek(0)
                sys.exit(f"error: `{shlex.join(command)}` failed:\n{log.read()}")
        mib = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Cost(usage.ru_utime + usage.ru_stime, wall, mib)


def find_build(name: str) -> Build:
    """The binary at this path, or else that of the commit with this name."""
    if Path(name).is_file():
        return Build(Path(name).resolve())
    commit = subprocess.run(
        ["git", "rev-parse", "--verify", "--quiet", f"{name}^{{commit}}"],
        cwd=REPOSITORY,
        stdout=subprocess.PIPE,
        text=True,
        check=False,
    )
    if commit.returncode != 0:
        sys.exit(f"error: `{name}` is neither a binary nor a commit")
    return build_commit(commit.stdout.strip())


def build_commit(commit: str) -> Build:
    """Build a commit in a folder of its own, unless an earlier run has."""
    folder = REPOSITORY / "target" / "against" / commit
    binary = folder / "target" / "release" / "minitb"
    if not binary.exists():
        folder.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output(["git", "archive", commit], cwd=REPOSITORY)
        subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
        cargo = ["cargo", "build", "--release", "--locked", "--target-dir=target"]
        if subprocess.run(cargo, cwd=folder, check=False).returncode != 0:
            sys.exit(f"error: commit {commit} does not build")
    return Build(binary)
