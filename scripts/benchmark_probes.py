#!/usr/bin/env python3
"""Time probing in bulk against another build's `probe --file`, and check that the answers are the same.

It needs the Python package installed. Every time is CPU time, with nothing decoded beforehand.
"""

import argparse
import filecmp
import json
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import minitb
from builds import Build, Cost, find_build

Answer = TypeVar("Answer")
# A position's result and plies, and the same for each of its moves by their UCI.
Value = tuple[int, int]
Values = tuple[Value, dict[str, Value]]

RESULTS = {"win": 1, "draw": 0, "loss": -1}


def timed(work: Callable[[], Answer]) -> tuple[Answer, float]:
    """What some work gives, and the CPU time of all threads."""
    start = time.process_time()
    return work(), time.process_time() - start


def values_in_tsv(path: Path) -> Iterator[Value]:
    """Those of each row."""
    with path.open() as rows:
        next(rows)
        for row in rows:
            _, result, plies = row.rstrip("\n").split("\t")
            yield RESULTS[result], int(plies or 0)


def values_in_json(path: Path) -> Iterator[Values]:
    """Those of each object, with a move's for the side that makes it."""
    with path.open() as lines:
        for answer in map(json.loads, lines):
            moves = {}
            for move in answer["moves"]:
                result = -RESULTS[move["category"]]
                moves[move["uci"]] = result, abs(result) * (abs(move["dtm"] or 0) + 1)
            yield (RESULTS[answer["category"]], abs(answer["dtm"] or 0)), moves


def values_in_arrays(arrays: minitb.MoveValues) -> Iterator[Values]:
    """The same of a batch."""
    for place, value in enumerate(zip(arrays.results.tolist(), arrays.plies.tolist())):
        own = slice(*arrays.offsets[place : place + 2])
        worths = zip(arrays.move_results[own].tolist(), arrays.move_plies[own].tolist())
        yield value, dict(zip(arrays.uci[own].tolist(), worths))


def demand_same(what: str, ours: Iterable[object], theirs: Iterable[object]) -> None:
    """End the program at the first difference."""
    for line, (our, their) in enumerate(zip(ours, theirs, strict=True), 1):
        if our != their:
            sys.exit(f"error: {what} of position {line} differ: {our} and {their}")


def probe(build: Build, tables: Path, fens: Path, output: Path) -> Cost:
    """Time `probe --file`, in the format that the output's suffix names."""
    flags = [f"--dir={tables}", f"--file={fens}", f"--format={output.suffix[1:]}"]
    return build.measure("probe", *flags, output=output)


def compare(ours: Build, theirs: Build, men: int, count: int, folder: Path) -> None:
    """Print a row for each way to probe. Each build reads tables that it has made."""
    fens, our, their = folder / "fens", folder / "ours", folder / "theirs"
    for build, tables in [(ours, our), (theirs, their)]:
        build.measure("generate", f"--men={men}", f"--dir={tables}")
    names = minitb.count(men=men, by="table").keys()
    names_of_level = names - minitb.count(men=men - 1, by="table").keys()
    flags = [f"--count={count}", "--seed=1", "--mirror", f"--dir={our}"]
    ours.measure("sample", *flags, *sorted(names_of_level), output=fens)

    # A child's peak memory is at least this process's, so these come before any large array.
    with (folder / "more").open("wb") as more:
        for _ in range(10):
            more.write(fens.read_bytes())
    longer = probe(ours, our, folder / "more", folder / "more.tsv")
    cost = {
        (tables, form): probe(build, tables, fens, tables.with_suffix(form))
        for form in [".tsv", ".json"]
        for build, tables in [(theirs, their), (ours, our)]
    }
    boards = minitb.to_boards(fens.read_text().splitlines())
    values, values_cpu = timed(lambda: minitb.Tablebase(our).values(*boards))
    moves, moves_cpu = timed(lambda: minitb.Tablebase(our).move_values(*boards))

    tsv, objects = their.with_suffix(".tsv"), their.with_suffix(".json")
    if not filecmp.cmp(tsv, our.with_suffix(".tsv"), shallow=False):
        sys.exit("error: the two builds print different TSV")
    pairs = zip(values.results.tolist(), values.plies.tolist())
    demand_same("the values", pairs, values_in_tsv(tsv))
    demand_same("the moves", values_in_arrays(moves), values_in_json(objects))
    our_objects = values_in_json(our.with_suffix(".json"))
    demand_same("the objects", our_objects, values_in_json(objects))

    print("way", "CPU s", "against", "their CPU s", "times as fast", sep="\t")
    for way, cpu, form in [
        ("Tablebase.values", values_cpu, ".tsv"),
        ("Tablebase.move_values", moves_cpu, ".json"),
        ("probe --file", cost[our, ".tsv"].cpu, ".tsv"),
        ("probe --file --format json", cost[our, ".json"].cpu, ".json"),
    ]:
        other = cost[their, form].cpu
        cells = [f"{cpu:.2f}", form[1:], f"{other:.2f}", f"{other / cpu:.1f}"]
        print(way, *cells, sep="\t")
    print(
        f"\nThe answers are the same: {count:,} positions, {len(moves.best):,} moves."
    )
    print(
        f"probe --file takes {cost[our, '.tsv'].peak_mib:.0f} MiB for them,"
        f" and {longer.peak_mib:.0f} MiB and {longer.cpu:.2f} s for ten times as many."
    )


def main() -> None:
    """Run the benchmark."""
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--minitb", default="target/release/minitb", help="the binary to time")
    add("--against", required=True, help="a commit to build, or the path of a binary")
    add("--men", type=int, default=6, help="of each position of 4x4 (default 6)")
    add("--count", type=int, default=1_000_000, help="positions (default a million)")
    options = parser.parse_args()
    ours, theirs = find_build(options.minitb), find_build(options.against)
    with tempfile.TemporaryDirectory() as folder:
        compare(ours, theirs, options.men, options.count, Path(folder))


if __name__ == "__main__":
    main()
