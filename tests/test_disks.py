"""Several small disks, each a file system in memory that only the test's own processes see."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
MINITB = Path(os.environ.get("MINITB", ROOT / "target/debug/minitb")).resolve()
APART = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]


def on_disks(folder, sizes, script):
    """Runs a script in which `a`, `b` and so on are disks of these sizes, and `$0` is the command."""
    mounts = [
        f"mkdir {name}; mount -t tmpfs -o size={size} none {name}; "
        for name, size in zip("abc", sizes, strict=False)
    ]
    run = subprocess.run(
        [*APART, f"{''.join(mounts)}echo mounted; {script}", MINITB],
        cwd=folder,
        capture_output=True,
        text=True,
        check=False,
    )
    if "mounted" not in run.stdout:
        pytest.skip(f"this system lets no process mount for itself: {run.stderr}")
    return run


def test_a_run_fills_them_in_turn_and_proves_and_shrinks_on_each(tmp_path):
    all_three = "--dir a --dir b --dir c"
    script = f"""
        $0 generate --board 3x4 --men 6 {all_three} --verify
        for disk in a b c; do echo $disk has $(find $disk -name '*.mtb' | wc -l); done
        # Shrinking writes beside the old files, and here one of them is far more than the tenth that is kept free.
        for disk in a b; do mount -o remount,size=8m none $disk; done
        $0 shrink {all_three}
        $0 verify {all_three}
    """
    run = on_disks(tmp_path, ["4m", "4m", "20m"], script)
    assert run.returncode == 0, run.stderr
    assert "Every position of these tables is proved" in run.stdout
    assert " has 0\n" not in run.stdout and "OK: 1001 tables" in run.stdout


def test_it_says_beforehand_that_they_will_not_do(tmp_path):
    script = "$0 generate --men 5 --dir a --dir a/more --dir b || find a b -type f"
    run = on_disks(tmp_path, ["1m", "1m"], script)
    assert "but a and a/more, b have 1.9 MiB free" in run.stderr
    assert run.stdout == "mounted\n"


def test_only_the_first_of_a_list_is_written_to(tmp_path):
    run = on_disks(tmp_path, ["1m", "20m"], "$0 generate --men 5 --dir a:b")
    assert run.returncode == 2 and "but a has 1.0 MiB free" in run.stderr
