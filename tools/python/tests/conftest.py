"""Tables that the tests share, and the command to compare with."""

import os
import subprocess
from pathlib import Path

import minitb
import pytest

ROOT = Path(__file__).resolve().parents[3]


@pytest.fixture(scope="session", autouse=True)
def state(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MINITB_STATE", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(scope="session")
def command():
    def run(*args, text=""):
        binary = os.environ.get("MINITB", ROOT / "target/debug/minitb")
        return subprocess.run(
            [binary, *args], input=text, capture_output=True, text=True, check=True
        ).stdout

    return run


@pytest.fixture(scope="session")
def folder(tmp_path_factory, command):
    tables = tmp_path_factory.mktemp("shared") / "tables"
    for board in ["4x4", "3x4"]:
        command("generate", "--men=4", f"--board={board}", f"--dir={tables}")
    return tables


@pytest.fixture
def tablebase(folder):
    return minitb.Tablebase(folder)
