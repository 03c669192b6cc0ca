"""The commands that the README and the guide show, and the links between all pages.

A page's commands run in order in one scratch folder. In a `console` block a command follows `$ `,
and its output comes after it, with `…` for whatever is left out. It must exit with 1 if that output
has an error, and otherwise with 0.

Two kinds of command are changed. One whose `--time` is in hours goes through 5 men only, and a
server takes any free port.
"""

import os
import re
import shlex
import subprocess
import urllib.request
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
MINITB = Path(os.environ.get("MINITB", ROOT / "target/debug/minitb")).resolve()
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
ADDRESS = "http://127.0.0.1:9000/"
NOT_OURS = {".git", ".venv", ".pytest_cache", "node_modules", "target", "__pycache__"}


def files(folder):
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(set(folders) - NOT_OURS)
        yield from (Path(parent, name) for name in sorted(names))


def read(path):
    return path.read_text(encoding="utf-8", errors="replace")


def commands(page):
    """Each of a page's minitb commands, with the output that it shows, if any."""
    for language, block in BLOCK.findall(page):
        if language == "console":
            examples = [part.partition("\n") for part in f"\n{block}".split("\n$ ")[1:]]
        else:
            examples = [(line, "", None) for line in block.splitlines()]
        for line, _, shown in examples:
            command = re.sub(r"\s+# .*", "", line)
            command = command.replace("cargo run --release --", "minitb")
            if re.search(r"(^|\| |nohup )minitb ", command):
                yield command, shown


def scaled_down(command):
    if re.search(r"--time \d+h", command):
        return re.sub(r"--men \d+", "--men 5", command)
    return command


def shows(shown, output):
    """Whether the output is as shown, but for the widths of columns."""
    pattern = ""
    for line in shown.strip().splitlines():
        if line == "…":
            pattern += r"(?:.*\n)*?"
        else:
            parts = (re.escape(" ".join(part.split())) for part in line.split("…"))
            pattern += ".*".join(parts) + "\n"
    lines = (" ".join(line.split()) + "\n" for line in output.strip().splitlines())
    return re.fullmatch(pattern, "".join(lines)) is not None


def run(command, folder, environment):
    script = f"{command} wait $!" if command.endswith("&") else command
    return subprocess.run(
        ["bash", "-o", "pipefail", "-c", script],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        check=False,
    )


def visit(command, page, folder, environment):
    """Starts the server, and opens each of its addresses that the page gives."""
    arguments = [MINITB, *shlex.split(command)[1:], "--port", "0"]
    paths = re.findall(re.escape(ADDRESS) + r"([^\s>]*)", page)
    assert paths
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen(
        arguments, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address = server.stdout.readline().split()[-1]
            for path in paths:
                with opener.open(address + path, timeout=30) as answer:
                    assert answer.headers.get_content_type() == "text/html"
        finally:
            server.terminate()


@pytest.mark.parametrize("name", ["README.md", "docs/guide.md"])
def test_the_commands_do_what_the_page_shows(name, tmp_path):
    folder, programs = tmp_path / "work", tmp_path / "bin"
    folder.mkdir()
    programs.mkdir()
    (programs / "minitb").symlink_to(MINITB)
    environment = {k: v for k, v in os.environ.items() if not k.startswith("MINITB")}
    environment["MINITB_STATE"] = str(tmp_path / "state")
    environment["PATH"] = f"{programs}{os.pathsep}{os.environ['PATH']}"

    page = read(ROOT / name)
    examples = list(commands(page))
    assert len(examples) > 5
    for command, shown in examples:
        if command.startswith("minitb serve"):
            visit(command, page, folder, environment)
            continue
        done = run(scaled_down(command), folder, environment)
        story = f"$ {command}\n{done.stdout}"
        assert done.returncode == (1 if shown and "error: " in shown else 0), story
        assert shown is None or shows(shown, done.stdout), story


def test_other_output_than_is_shown_is_noticed():
    assert shows("a  1  …\n…\nend", "a 1 x\nb 2\nend\n")
    assert not shows("a  1  …\n…\nend", "a 2 x\nb 2\nend\n")
    assert not shows("a\nend", "a\nb\nend\n")
    assert not shows("…\nend", "end\nmore\n")


def anchors(path):
    """The names that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", read(path)), re.MULTILINE)
    return {
        re.sub(r"[^\w\- ]", "", text).lower().replace(" ", "-") for text in headings
    }


def resolves(link, folder, page=None):
    name, _, anchor = link.partition("#")
    target = folder / name if name else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_every_link_between_pages_resolves():
    links = [
        (page, link)
        for page in files(ROOT)
        if page.suffix == ".md"
        for link in re.findall(r"\]\(([^)\s]+)\)", BLOCK.sub("", read(page)))
        if "://" not in link
    ]
    assert links
    broken = [(str(p), link) for p, link in links if not resolves(link, p.parent, p)]
    assert broken == []


def test_every_page_that_the_source_names_exists():
    sources = [ROOT / "variants.ini"]
    for folder in ["src", "tests", "scripts", "tools", "benches", "examples", ".ci"]:
        sources += files(ROOT / folder)
    names = [
        (str(source), name)
        for source in sources
        for name in re.findall(r"\bdocs/[\w/-]+\.md(?:#[\w-]+)?", read(source))
    ]
    assert names
    assert [(source, name) for source, name in names if not resolves(name, ROOT)] == []
