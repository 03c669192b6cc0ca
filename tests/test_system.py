"""The command on unusual Linux systems, which fake_system.c plays, and under valgrind."""

import errno
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

ROOT = Path(__file__).resolve().parent.parent
MINITB = os.environ.get("MINITB", ROOT / "target/debug/minitb")
PAWN = "4/k1P1/2K1/4 w"
MEMINFO, GROUPS, CGROUP = "proc/meminfo", "proc/self/cgroup", "sys/fs/cgroup"
GIB = str(2**30)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    built = tmp_path_factory.mktemp("library") / "fake_system.so"
    source = ROOT / "tests/fake_system.c"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", built, source, "-ldl"], check=True)
    return built


@pytest.fixture
def minitb(library, tmp_path):
    def run(*args, under=(), text="", **variables):
        variables |= {"LD_PRELOAD": library, "MINITB_DIR": tmp_path / "tables"}
        env = os.environ | {name: str(value) for name, value in variables.items()}
        return subprocess.run(
            [*under, MINITB, *args],
            env=env,
            input=text,
            capture_output=True,
            text=True,
            check=False,
        )

    return run


def assert_all_works(minitb, **options):
    for args, text, words in [
        (["generate", "--men", "3"], "", "3,378"),
        (["verify"], "", "OK"),
        (["probe", PAWN], "", "3 plies"),
        (["solve", "k3/4/4/1RRK w", "--time", "10min"], "", "wins"),
        (["sample", "--count", "1"], "", " w"),
        (["uci"], f"position fen {PAWN}\ngo depth 3\n", "bestmove c3c4r"),
    ]:
        run = minitb(*args, text=text, **options)
        assert run.returncode == 0 and words in run.stdout, run


def fake_root(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="latin-1")
    return folder


def memory(minitb, root):
    run = minitb("generate", "--memory", "1000TiB", FAKE_ROOT=root)
    assert run.returncode == 2, run
    return re.search("this machine has only (.*);", run.stderr)[1]


@pytest.mark.parametrize(
    "files",
    [
        {},
        {MEMINFO: "", GROUPS: "", f"{CGROUP}/memory.max": ""},
        {MEMINFO: "MemTotal: 0 kB", GROUPS: "0::/", f"{CGROUP}/memory.max": "0"},
        {MEMINFO: "\xff:", GROUPS: "\xff", f"{CGROUP}/memory.max": "-1"},
        {GROUPS: "0::/../..\n:\n1:memory:", f"{CGROUP}/memory.max": "9" * 30},
        {GROUPS: "0::/", f"{CGROUP}/memory.max": "max", f"{CGROUP}/cpu.max": "0 0"},
    ],
)
def test_without_a_word_on_memory_the_kernel_is_asked(minitb, tmp_path, files):
    root = fake_root(tmp_path / "root", files)
    total = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    told = fake_root(tmp_path / "told", {MEMINFO: f"MemTotal: {total // 1024} kB"})
    assert memory(minitb, root) == memory(minitb, told)
    assert_all_works(minitb, FAKE_ROOT=root)


@pytest.mark.parametrize(
    "files",
    [
        {MEMINFO: f"MemTotal: {2**20} kB"},
        {f"{CGROUP}/memory.max": GIB},
        {f"{CGROUP}/memory/memory.limit_in_bytes": GIB},
        {
            GROUPS: "0::/a/b",
            f"{CGROUP}/a/memory.max": GIB,
            f"{CGROUP}/a/b/memory.max": "0",
        },
        {
            GROUPS: "4:cpu,memory:/a:b",
            f"{CGROUP}/memory/a:b/memory.limit_in_bytes": GIB,
        },
    ],
)
def test_a_limit_counts_wherever_it_stands(minitb, tmp_path, files):
    assert memory(minitb, fake_root(tmp_path / "root", files)) == "1.0 GiB"


@pytest.mark.parametrize("what", ["FOLDER_FSYNC", "FILE_FSYNC"])
@pytest.mark.parametrize("error", ["EINVAL", "ENOTSUP", "ENOSYS", "ENOTTY", "EBADF"])
def test_a_sync_that_the_file_system_lacks_is_passed_over(minitb, what, error):
    for args in [["generate", "--men", "3", "--verify"], ["shrink"]]:
        run = minitb(*args, **{what: getattr(errno, error)})
        assert run.returncode == 0, run
    assert minitb("manifest").stdout.count("\tyes") == 11


@pytest.mark.parametrize("what", ["FOLDER_FSYNC", "FILE_FSYNC"])
@pytest.mark.parametrize("error", [errno.EIO, errno.ENOSPC])
def test_a_sync_that_fails_is_an_error_though_a_second_would_pass(minitb, what, error):
    run = minitb("generate", "--men", "2", FSYNC_WORKS_AGAIN=1, **{what: error})
    assert run.returncode == 1 and os.strerror(error) in run.stderr, run


def test_it_runs_under_valgrind(minitb):
    # Optimised code compares the unused part of an empty Option, which valgrind would report.
    flags = ["--quiet", "--error-exitcode=9", "--undef-value-errors=no"]
    assert_all_works(minitb, under=["valgrind", *flags])
