#!/usr/bin/env python3
"""Run the jobs of `minitb plan` on a Dask cluster, over a folder that all workers share.

Arguments that are not listed here go to `minitb plan` and select the tables, for example
`--board 3x4 --men 8`. Jobs can be repeated safely, so after any failure just run this again.
"""

import argparse
import json
import logging
import os
import subprocess
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import CancelledError
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from heapq import heappop, heappush
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from typing import Any

from dask.utils import format_bytes, parse_bytes, parse_timedelta
from distributed import Client, KilledWorker, LocalCluster
from distributed.system import MEMORY_LIMIT

# Dask spends about 14 KB a task, so it is handed no more than this at a time.
JOBS_AT_ONCE = 10_000
GO_ON = "finished jobs are kept, so run this again to go on"


@dataclass(order=True)
class Job:
    """One command of a plan. Of those that are ready, the least goes first."""

    priority: int
    # The name that other jobs know it by, and the names that it waits for.
    name: str = field(compare=False)
    needs: tuple[str, ...] = field(compare=False)
    memory: int = field(compare=False)
    args: list[str] = field(compare=False)
    failures: int = field(default=0, compare=False)


class Backlog:
    """The jobs that have not been handed to Dask.

    Dask is never told what depends on what. It would keep a finished job for the sake of those that
    need it, and run it again if its worker died.
    """

    def __init__(self, jobs: list[Job]) -> None:
        self.ready: list[Job] = []
        self.unfinished = Counter(job.name for job in jobs)
        self.waiting: dict[str, list[Job]] = defaultdict(list)
        for job in jobs:
            self.place(job)

    def place(self, job: Job) -> None:
        """Make a job wait for the first thing that it still needs, or else ready."""
        need = next((need for need in job.needs if self.unfinished[need]), None)
        if need is None:
            heappush(self.ready, job)
        else:
            self.waiting[need].append(job)

    def finish(self, job: Job) -> None:
        """Count a job as done."""
        self.unfinished[job.name] -= 1
        if not self.unfinished[job.name]:
            for follower in self.waiting.pop(job.name, []):
                self.place(follower)


class ClusterError(Exception):
    """Something that the user can put right."""


@dataclass
class State:
    """What makes a job's records this machine's own: the key that seals them, and the failures seen."""

    # Dask logs the arguments of a task.
    key: bytes = field(repr=False)
    failed: set[str]

    @staticmethod
    def read(folder: Path) -> "State":
        """The state in a folder."""
        failed = {file.name for file in folder.glob("failed/*")}
        return State((folder / "key").read_bytes(), failed)


def add_failures(folder: Path, names: set[str]) -> None:
    """Note some failures in a state folder."""
    for name in names:
        (folder / "failed").mkdir(exist_ok=True)
        (folder / "failed" / Path(name).name).touch()


def minitb(command: list[str], env: dict[str, str] | None = None) -> tuple[str, str]:
    """Run a command, and give its standard output and its standard error."""
    try:
        run = subprocess.run(
            command, capture_output=True, text=True, check=False, env=env
        )
    except OSError as cause:
        raise ClusterError(
            f"cannot run {command[0]}: {cause}; name it with --minitb"
        ) from cause
    if run.returncode != 0:
        raise ClusterError(
            run.stderr.strip().removeprefix("error: ") or f"{command[0]} was killed"
        )
    return run.stdout, run.stderr


def run_job(command: list[str], state: State) -> tuple[str | None, set[str]]:
    """On a worker: run a job with a private copy of the state. Give its error and the failures it saw."""
    with TemporaryDirectory(prefix="minitb-state-") as name:
        folder, error = Path(name), None
        (folder / "key").touch(0o600)
        (folder / "key").write_bytes(state.key)
        add_failures(folder, state.failed)
        try:
            minitb(command, {**os.environ, "MINITB_STATE": name})
        except ClusterError as cause:
            error = str(cause)
        return error, State.read(folder).failed


class Cluster:
    """A scheduler with its workers, and the jobs that it has been given."""

    def __init__(self, client: Any, wait: float) -> None:
        self.client, self.wait = client, wait
        self.address = client.scheduler.address
        self.running: dict[Any, Job] = {}
        self.ended: SimpleQueue[Any] = SimpleQueue()

    def offers(self) -> list[int]:
        """The memory of each worker that offers any."""
        if self.client.status != "running":
            raise self.lost()
        try:
            identity = self.client.sync(
                self.client.scheduler.identity, n_workers=-1, callback_timeout=self.wait
            )
        # The client drops its `scheduler` when the connection ends.
        except (OSError, AttributeError) as cause:
            raise self.lost() from cause
        resources = [worker["resources"] for worker in identity["workers"].values()]
        return [int(each["memory"]) for each in resources if each.get("memory")]

    def lost(self) -> ClusterError:
        """The error for a scheduler that has gone, or does not answer."""
        return ClusterError(f"lost the scheduler at {self.address}; {GO_ON}")

    def submit(self, job: Job, command: list[str], state: State) -> None:
        """Hand a job to Dask."""
        options = {"resources": {"memory": job.memory}, "priority": -job.priority}
        try:
            future = self.client.submit(run_job, command, state, pure=False, **options)
        # Dask's error for a closed client has no narrower public type.
        except Exception as cause:
            if self.client.status != "running":
                raise self.lost() from cause
            raise
        self.running[future] = job
        future.add_done_callback(self.ended.put)

    def next_outcome(self) -> tuple[Job, str | None, set[str]]:
        """Wait for a job to end, and give it with what `run_job` gave."""
        future = self.next_ended()
        job = self.running.pop(future)
        try:
            error, failed = future.result(timeout=self.wait)
        except KilledWorker:
            error, failed = (
                f"workers keep dying in `minitb {' '.join(job.args)}`",
                set(),
            )
        except TimeoutError:
            # The worker has gone with the outcome.
            error, failed = f"a worker stopped answering; {GO_ON}", set()
        except (CancelledError, OSError) as cause:
            self.offers()
            error, failed = f"Dask could not run a job: {cause}; {GO_ON}", set()
        future.release()
        return job, error, failed

    def next_ended(self) -> Any:
        """The future of a job that has ended. Dask would wait for ever for a worker with room."""
        deadline = None
        while True:
            try:
                return self.ended.get(timeout=1)
            except Empty:
                needed = min(job.memory for job in self.running.values())
            lack = f"no worker is left with room for a job of {format_bytes(needed)}"
            if any(offer >= needed for offer in self.offers()):
                deadline = None
            elif deadline is None:
                deadline = time.monotonic() + self.wait
                say(f"{lack}; waiting {self.wait:g} s for one to join")
            elif time.monotonic() > deadline:
                raise ClusterError(f"{lack}; start one; {GO_ON}")


def say(text: str) -> None:
    """Write a line to standard error."""
    print(text, file=sys.stderr, flush=True)


def memory_budget(offers: list[int], asked: int | None) -> int:
    """What one job may take."""
    if not offers:
        raise ClusterError(
            "no worker offers memory; start them with --resources memory=BYTES"
        )
    if asked is not None and asked > max(offers):
        most = format_bytes(max(offers))
        raise ClusterError(
            f"--memory is {format_bytes(asked)}, but no worker offers over {most}"
        )
    return asked or min(offers)


def jobs_to_do(plan: str, budget: int) -> list[Job]:
    """The jobs of a plan that are not done. Shrinking frees the disk, so it goes first."""
    lines = [json.loads(line) for line in plan.splitlines()]
    unfit = [line["memory"] for line in lines if not line["done"] and not line["fits"]]
    if unfit:
        raise ClusterError(
            f"a job needs {format_bytes(max(unfit))}, but the budget is {format_bytes(budget)}"
        )
    work = [(line["job"], line["class"], line) for line in lines]
    work += [(0, "shrink", line["shrink"]) for line in lines if "shrink" in line]
    return [
        Job(priority, name, tuple(job["needs"]), job["memory"], job["args"])
        for priority, name, job in work
        if not job["done"]
    ]


def run_jobs(
    cluster: Cluster, jobs: list[Job], program: str, flags: list[str], retries: int
) -> None:
    """Run each job once those that it needs are done."""
    backlog, done = Backlog(jobs), 0
    folder = Path(minitb([program, "state"])[0].rstrip("\n"))
    state = State.read(folder)
    while done < len(jobs):
        while backlog.ready and len(cluster.running) < JOBS_AT_ONCE:
            job = heappop(backlog.ready)
            # Its own memory, and not the budget, which a smaller worker may not have.
            command = [program, *job.args, *flags, f"--memory={job.memory}B"]
            cluster.submit(job, command, state)
        job, error, failed = cluster.next_outcome()
        add_failures(folder, failed - state.failed)
        state.failed |= failed
        if error is None:
            backlog.finish(job)
            done += 1
            say(f"{done} of {len(jobs)} jobs done")
        elif job.failures < retries:
            job.failures += 1
            backlog.place(job)
        else:
            raise ClusterError(error)


def close(client: Any) -> None:
    """Leave a cluster, without waiting long for a scheduler that does not answer."""
    with suppress(OSError):
        client.close(timeout=5)


def solve(options: argparse.Namespace, selection: list[str]) -> None:
    """Start or join a cluster, and run every job that is not done."""
    with ExitStack() as stack:
        scheduler = options.scheduler or stack.enter_context(
            LocalCluster(  # type: ignore[no-untyped-call]
                n_workers=options.workers,
                threads_per_worker=1,
                resources={
                    "memory": options.memory or MEMORY_LIMIT * 3 // 4 // options.workers
                },
                dashboard_address=None,
            )
        )
        # It would log a traceback for each attempt to reach a lost scheduler.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL + 1)
        try:
            client = Client(scheduler, timeout=options.wait)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as cause:
            raise ClusterError(
                f"cannot reach a scheduler at {scheduler}: {cause}; check --scheduler"
            ) from cause
        stack.callback(close, client)
        cluster = Cluster(client, options.wait)
        budget = memory_budget(cluster.offers(), options.memory)
        folder = f"--dir={options.dir.resolve()}"
        flags = [folder, f"--threads={options.threads}"]
        program = (
            str(Path(options.minitb).resolve())
            if "/" in options.minitb
            else options.minitb
        )

        plan, warnings = minitb(
            [
                program,
                "plan",
                "--format=json",
                *flags,
                f"--memory={budget}B",
                *selection,
            ]
        )
        sys.stderr.write(warnings)
        run_jobs(cluster, jobs_to_do(plan, budget), program, flags, options.retries)

    # This checks every file, rebuilds any that is damaged, and removes what killed jobs left. It runs
    # here, so with this machine's memory and threads.
    print(minitb([program, "generate", folder, *selection])[0], end="")


def main() -> int:
    """Read the arguments, and turn errors into an exit code."""
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument(
        "--scheduler",
        metavar="ADDRESS",
        help="join this cluster instead of starting one",
    )
    parser.add_argument(
        "--workers",
        type=int,
        default=2,
        help="workers of the local cluster (default 2)",
    )
    parser.add_argument(
        "--threads", type=int, default=1, help="threads of each job (default 1)"
    )
    parser.add_argument(
        "--memory",
        type=parse_bytes,
        help="the most for one job (default: the smallest worker's)",
    )
    parser.add_argument(
        "--retries", type=int, default=3, help="repeats of a failed job (default 3)"
    )
    parser.add_argument(
        "--wait",
        type=parse_timedelta,
        default="60s",
        metavar="TIME",
        help="how long to wait for the scheduler, or for a worker with room (default 60s)",
    )
    parser.add_argument(
        "--dir", type=Path, default=Path("tables"), help="the same path on every worker"
    )
    parser.add_argument(
        "--minitb", default="minitb", metavar="PATH", help="the same on every worker"
    )
    options, selection = parser.parse_known_args()
    if options.workers < 1:
        parser.error("--workers takes 1 or more")
    if "--discard" in selection:
        parser.error("a cluster cannot discard; use `minitb generate --discard` alone")
    if options.wait <= 0:
        parser.error("--wait takes a time above 0")
    try:
        solve(options, selection)
    except (ClusterError, OSError) as error:
        say(f"error: {error}")
        return 1
    except KeyboardInterrupt:
        say(f"error: stopped; {GO_ON}")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
