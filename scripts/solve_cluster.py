#!/usr/bin/env python3
"""Prove one goal on a Dask cluster, over tables and a --state folder that all workers share.

Arguments that are not listed here go to `minitb solve`, which needs a position, --goal and --state.
Each round divides the open lines among the workers. Before it, this machine joins what they have
found, and ends once that is a proof. After any failure just run this again.
"""

import argparse
import subprocess
import sys
from typing import Any

from distributed import Client, KilledWorker


def solve(command: list[str]) -> tuple[bool, str]:
    """Run `minitb solve`. Give whether there is more to do, and what it printed."""
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    is_unfinished = run.returncode == 1 and "\nUnfinished: " in run.stdout
    if run.returncode != 0 and not is_unfinished:
        raise ChildProcessError(run.stderr.strip() or f"{command[0]} was killed")
    return is_unfinished, run.stdout


def prove(client: Any, command: list[str], options: argparse.Namespace) -> str:
    """Work in rounds until the goal is proved, and give the last answer."""
    proof = ["--proof", options.proof] if options.proof else []
    while True:
        is_unfinished, text = solve([*command, "--time", options.alone, *proof])
        if not is_unfinished:
            return text
        print("Unfinished:", text.split("\nUnfinished: ")[1].splitlines()[0])
        client.wait_for_workers(1)
        shares = len(client.nthreads())
        jobs = [
            [*command, "--time", options.round, f"--share={share + 1}/{shares}"]
            for share in range(shares)
        ]
        client.gather(client.map(solve, jobs, pure=False))


def main() -> None:
    """Connect, and prove the goal."""
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("--scheduler", required=True, metavar="ADDRESS")
    add("--minitb", default="minitb", help="the command, the same on every machine")
    add("--round", default="30m", help="how long the workers search at a time")
    add("--alone", default="10s", help="how long this machine does between rounds")
    add("--proof", metavar="FILE", help="where the certificate is written")
    options, rest = parser.parse_known_args()
    try:
        with Client(options.scheduler) as client:  # type: ignore[no-untyped-call]
            print(prove(client, [options.minitb, "solve", *rest], options), end="")
    except (OSError, KilledWorker) as cause:
        sys.exit(f"error: {str(cause).removeprefix('error: ')}")


if __name__ == "__main__":
    main()
