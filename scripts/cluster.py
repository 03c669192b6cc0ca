#!/usr/bin/env python3
"""Run the jobs of `minitb plan` on a Dask cluster, over a folder that all workers share.

Arguments that are not listed here go to `minitb plan` and select the tables, for example
`--board 3x4 --men 8`. Jobs can be repeated safely, so after any failure just run this again.
"""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TypedDict

from dask.utils import format_bytes, parse_bytes
from distributed import Client, LocalCluster, as_completed
from distributed.system import MEMORY_LIMIT

# Dask spends about 14 KB a task, so a long plan is handed over in parts.
JOBS_AT_ONCE = 10_000


class Job(TypedDict):
    """The fields of a line of `minitb plan --format json` that have plain names."""

    job: int
    needs: list[str]
    memory: int
    fits: bool
    done: bool
    args: list[str]


class ClusterError(Exception):
    """Something that the user can put right."""


def minitb(command: list[str], *_after: object) -> str:
    """Run a command and give its output. Dask passes what it had to wait for as `_after`."""
    try:
        run = subprocess.run(command, capture_output=True, text=True, check=False)
    except OSError as cause:
        raise ClusterError(
            f"cannot run {command[0]}: {cause}; name it with --minitb"
        ) from cause
    if run.returncode != 0:
        raise ClusterError(
            run.stderr.strip().removeprefix("error: ") or f"{command[0]} was killed"
        )
    return run.stdout


def all_of(*_jobs: object) -> None:
    """Stand for all jobs of a class, so that the graph needs few edges."""


def memory_budget(client: Any, asked: int | None) -> int:
    """What one job may take. Dask would wait for ever on a job that no worker has room for."""
    workers = client.scheduler_info(n_workers=-1)["workers"].values()
    offers = [int(worker["resources"].get("memory", 0)) for worker in workers]
    if not any(offers):
        raise ClusterError(
            "no worker offers memory; start them with --resources memory=BYTES"
        )
    if asked is not None and asked > max(offers):
        most = format_bytes(max(offers))
        raise ClusterError(
            f"--memory is {format_bytes(asked)}, but no worker offers over {most}"
        )
    return asked or min(offer for offer in offers if offer)


def run_jobs(
    client: Any,
    jobs: list[tuple[str, Job]],
    program: str,
    flags: list[str],
    retries: int,
) -> None:
    """Run some jobs, each given with its class, whose other dependencies are already done."""
    by_class: dict[str, list[Any]] = defaultdict(list)
    gates: dict[str, Any] = {}
    for name, job in jobs:
        needs = [need for need in job["needs"] if need in by_class]
        for need in needs:
            if need not in gates:
                gates[need] = client.submit(all_of, *by_class[need], pure=False)
        command = [program, *job["args"], *flags]
        after = [gates[need] for need in needs]
        options = {"resources": {"memory": job["memory"]}, "priority": -job["job"]}
        by_class[name].append(
            client.submit(
                minitb, command, *after, retries=retries, pure=False, **options
            )
        )

    futures = [future for group in by_class.values() for future in group]
    for done, future in enumerate(as_completed(futures), start=1):  # type: ignore[no-untyped-call]
        future.result()
        print(f"{done} of {len(futures)} jobs done", file=sys.stderr, flush=True)


def solve(options: argparse.Namespace, selection: list[str]) -> None:
    """Start or join a cluster, and run every job that is not done."""
    with ExitStack() as stack:
        cluster = options.scheduler or stack.enter_context(
            LocalCluster(  # type: ignore[no-untyped-call]
                n_workers=options.workers,
                threads_per_worker=1,
                resources={
                    "memory": options.memory or MEMORY_LIMIT * 3 // 4 // options.workers
                },
                dashboard_address=None,
            )
        )
        client = stack.enter_context(Client(cluster))  # type: ignore[no-untyped-call]
        budget = memory_budget(client, options.memory)
        flags = [
            f"--dir={options.dir.resolve()}",
            f"--threads={options.threads}",
            f"--memory={budget}B",
        ]
        program = (
            str(Path(options.minitb).resolve())
            if "/" in options.minitb
            else options.minitb
        )

        plan = minitb(
            [program, "plan", "--format=json", *flags, *selection]
        ).splitlines()
        jobs: list[tuple[str, Job]] = [
            (job["class"], job) for job in map(json.loads, plan)
        ]
        jobs = [(name, job) for name, job in jobs if not job["done"]]
        if needed := max(
            (job["memory"] for _, job in jobs if not job["fits"]), default=0
        ):
            raise ClusterError(
                f"a job needs {format_bytes(needed)}, but the budget is {format_bytes(budget)}"
            )
        for start in range(0, len(jobs), JOBS_AT_ONCE):
            run_jobs(
                client,
                jobs[start : start + JOBS_AT_ONCE],
                program,
                flags,
                options.retries,
            )

    # This checks every file, rebuilds any that is damaged, and removes what killed jobs left.
    print(minitb([program, "generate", *flags, *selection]), end="")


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
        "--dir", type=Path, default=Path("tables"), help="the same path on every worker"
    )
    parser.add_argument(
        "--minitb", default="minitb", metavar="PATH", help="the same on every worker"
    )
    options, selection = parser.parse_known_args()
    if options.workers < 1:
        parser.error("--workers takes 1 or more")
    try:
        solve(options, selection)
    except (ClusterError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
