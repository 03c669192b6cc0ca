#!/usr/bin/env python3
"""Check the order of src: folders use only those before them, no files use each other in a circle,
no two types have one name, and no folder of src or tests/it has more than a dozen files.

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
    "": "chess index count format store probe picture search verify engine generate explore reproduce server uci cli",
    "engine": "kernel layout rows moves runtime steps",
    "store": "source write",
    "probe": "tables batch output",
}
# Errors name boards and tables, whose parsers return errors.
EXEMPT = SRC / "error"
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
        for kind, name in re.findall(ITEM, code(file), flags=re.MULTILINE):
            homes[name].append(file)
            if kind in ("struct", "enum", "trait", "type"):
                types[name].append(str(file.relative_to(SRC)))
    found = [
        f"{name} is defined in {' and '.join(where)}"
        for name, where in types.items()
        if len(where) > 1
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
    sys.exit("\n".join(problems() + crowded_folders()) or None)
