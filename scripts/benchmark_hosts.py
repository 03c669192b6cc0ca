#!/usr/bin/env python3
"""Read a folder of 4x4 tables from nginx and from an S3 server: check the answers, and count what a probe asks for.

The folder is published first. Each probe that is counted starts with an empty cache, behind a delay.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from builds import Build
from hosts import nginx, relay, s3, upload

FORMATS = {"value": "tsv", "moves": "json", "line": "pgn"}
COLUMNS = ["host", "probe", "requests", "kB", "round trips", "seconds"]


def cold(build: Build, *args: str) -> str:
    """What a command prints when nothing is cached."""
    with tempfile.TemporaryDirectory() as cache:
        os.environ["MINITB_CACHE"] = cache
        return build.output(*args)


def compare(build: Build, folder: Path, address: str, fens: str) -> None:
    """End the program unless some positions and their moves get the same answers from both."""
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(fens)
        file.flush()
        probe = ["probe", f"--file={file.name}", "--format=json"]
        if cold(build, *probe, f"--dir={address}") != build.output(
            *probe, f"--dir={folder}"
        ):
            sys.exit(f"error: {address} answers otherwise than the folder")


def count(build: Build, address: str, delay: float, *args: str) -> list[float]:
    """The requests, kB, round trips and seconds of one probe."""
    with relay(address, delay) as slow:
        start = time.monotonic()
        cold(build, "probe", *args, f"--dir={slow.address}")
        seconds = time.monotonic() - start
        return [len(slow.log), slow.bytes() / 1000, slow.round_trips(), seconds]


def read_options() -> argparse.Namespace:
    """The arguments."""
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="with DTM tables of 4x4")
    add("--minitb", type=Path, default="target/release/minitb", metavar="PATH")
    add("--men", type=int, default=7, help="the most of a position (default 7)")
    add("--compared", type=int, default=10_000, metavar="N", help="(default 10,000)")
    add("--counted", type=int, default=20, metavar="N", help="(default 20)")
    add("--delay", type=float, default=0.05, metavar="SECONDS", help="(default 0.05)")
    return parser.parse_args()


def main() -> None:
    """Print the median and the most of each figure."""
    options = read_options()
    build, folder = Build(options.minitb.resolve()), options.folder
    build.output("publish", f"--dir={folder}")
    sample = ["sample", f"--dir={folder}", f"--men={options.men}", "--mirror"]
    compared = build.output(*sample, "--seed=1", f"--count={options.compared}")
    counted = build.output(
        *sample, "--seed=2", f"--count={options.counted}", "--playable"
    )
    print(*COLUMNS, sep="\t")
    with nginx(folder) as served, s3() as bucket:
        for host, address in [("nginx", served), ("S3", upload(folder, bucket))]:
            compare(build, folder, address, compared)
            for name, kind in FORMATS.items():
                rows = [
                    count(build, address, options.delay, fen, f"--format={kind}")
                    for fen in counted.splitlines()
                ]
                cells = [
                    f"{statistics.median(column):.3g} ({max(column):.4g})"
                    for column in zip(*rows, strict=True)
                ]
                print(host, name, *cells, sep="\t", flush=True)
    print(f"\n{options.compared:,} positions have the same answers from both hosts.")


if __name__ == "__main__":
    main()
