#!/usr/bin/env python3
"""Check the order of src: folders use only those before them, no files use each other in a circle,
no two types have one name, no folder of src or tests/it has more than a dozen files,
and the bulk verifier imports only what is listed here.

It goes by the `use` lines and `crate::` paths, and follows a name to the file that defines it.
"""

import re
import sys
from collections import Counter, defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SRC = ROOT / "src"
MOST_FILES = 12
# docs/internals/architecture.md shows the first list as a picture.
ORDER = {
    "": "chess index count format store probe picture search verify engine generate explore reproduce page transfer server uci cli",
    "engine": "kernel layout runtime steps planes",
    "engine/planes": "layout steps",
    "store": "source write",
    "probe": "tables batch output",
}
# Errors name boards and tables, whose parsers return errors.
EXEMPT = SRC / "error"
BULK = SRC / "verify" / "bulk"
# The bulk verifier is a second opinion only while it has no rules and no index but its own.
BULK_IMPORTS = {
    "the names of things": "Army Board Configuration PawnRanks Role Rules format::TableSet",
    "the metrics, and what a byte means": "Metric Value chess::Effect format::code format::code::CHECKMATED format::code::DRAW",
    "decoded pages": "format::Codec format::Pages format::planes::PageBand format::planes::PlanePage store::Pack",
    "reports": "Color Error Evaluation Fingerprint Position Result Stats chess::SquareSet error::WrongValue verify::findings::Findings",
    "the machine": "machine::with_idle_threads processor::Processor processor::vectorised processor::with_token",
}
# What those would otherwise give away.
BULK_BARRED = r"\.layout\(|\.class\(|code::(?!byte\b|value\b|CHECKMATED\b|DRAW\b|\{)"
MODULES = {path.stem for path in SRC.rglob("*")}
ITEM = r"^(?:pub(?:\([\w: ]+\))? )?(struct|enum|trait|type|fn|const|static) (\w+)"


def code(file: Path) -> str:
    """A file without its comments and its tests."""
    text = re.split(
        r"^#\[cfg\(test\)\]\nmod \w+ \{", file.read_text(), flags=re.MULTILINE
    )[0]
    return re.sub(r"//.*", "", text)


def uses(file: Path, homes: dict[str, list[Path]]) -> set[Path]:
    """The other files that define what a file takes from the crate."""
    paths = re.findall(
        r"\b(?:crate|super|self)::(\{[^;]*|[\w:]+(?:\{[^;]*)?)", code(file)
    )
    used = set()
    for path in paths:
        words = re.findall(r"\w+", path)
        used |= {
            homes[word][0]
            for word in words
            if len(homes.get(word, [])) == 1
            and is_meant(homes[word][0], word, file, words)
        }
    return {home for home in used if home != file and home.parent != EXEMPT}


def is_meant(home: Path, name: str, user: Path, words: list[str]) -> bool:
    """Whether a name in a path is the item in `home`. A function may share its name with a module."""
    is_near = home.parent in user.parents or home.relative_to(SRC).parts[0] in words
    return name[0].isupper() or (is_near and name not in MODULES)


def is_in_order(user: Path, used: Path) -> bool:
    """Whether `used` is in no later folder than `user`."""
    for parent, names in ORDER.items():
        folders = [SRC / parent / name for name in names.split()]
        ours, theirs = (
            [folder in file.parents for folder in folders] for file in (user, used)
        )
        if any(ours) and any(theirs) and theirs.index(True) > ours.index(True):
            return False
    return True


def crowded_folders() -> list[str]:
    """The folders with too many files side by side."""
    paths = [*SRC.rglob("*"), *(ROOT / "tests" / "it").rglob("*")]
    sizes = Counter(path.parent for path in paths if path.is_file())
    return [
        f"{folder.relative_to(ROOT)} has {files} files, and the most is {MOST_FILES}"
        for folder, files in sorted(sizes.items())
        if files > MOST_FILES
    ]


def imports(file: Path) -> list[str]:
    """The full paths of all that a file takes from the crate. Nested braces stay as they are."""
    module = file.relative_to(SRC).with_suffix("").parts
    module = module[:-1] if file.name == "mod.rs" else module
    found = []
    path = r"\b(crate(?=::)|super(?:::super)*)::((?:\w+::)*)(\{[^;]*\}|[\w*]+)"
    text = re.sub(r"pub\(in [\w:]+\)", "", code(file))
    for start, middle, end in re.findall(path, text):
        root = () if start == "crate" else module[: -start.count("super")]
        names = [name.strip() for name in end.strip("{}").split(",") if name.strip()]
        paths = ["::".join([*root, middle + name]) for name in names]
        found += [path.removesuffix("::self") for path in paths]
    return found


def borrowed_by_bulk() -> list[str]:
    """What the bulk verifier takes from the crate and may not."""
    allowed = " ".join(BULK_IMPORTS.values()).split()
    found = []
    for file in sorted(BULK.rglob("*.rs")):
        outside = [it for it in imports(file) if not it.startswith("verify::bulk::")]
        barred = [path for path in outside if path not in allowed]
        barred += re.findall(BULK_BARRED, code(file))
        found += [f"{file.relative_to(SRC)} may not use {name}" for name in barred]
    return found


def problems() -> list[str]:
    """Everything that is out of order."""
    files = [
        file
        for file in sorted(SRC.rglob("*.rs"))
        if "tests" not in str(file.relative_to(SRC))
    ]
    homes: dict[str, list[Path]] = defaultdict(list)
    types: dict[str, list[str]] = defaultdict(list)
    for file in files:
        # An item may be defined once for each kind of processor.
        items = set(re.findall(ITEM, code(file), flags=re.MULTILINE))
        for kind, name in sorted(items):
            homes[name].append(file)
            if kind in ("struct", "enum", "trait", "type"):
                types[name].append(str(file.relative_to(SRC)))
    found = [
        f"{name} is defined in {' and '.join(where)}"
        for name, where in types.items()
        if len(set(where)) > 1
    ]

    graph = {file: uses(file, homes) for file in files}
    for user, all_used in graph.items():
        found += [
            f"{user.relative_to(SRC)} uses {used.relative_to(SRC)}"
            for used in all_used
            if not is_in_order(user, used)
        ]
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        found.append(
            "a circle: "
            + ", ".join(str(file.relative_to(SRC)) for file in error.args[1])
        )
    return found


if __name__ == "__main__":
    sys.exit("\n".join(problems() + crowded_folders() + borrowed_by_bulk()) or None)
