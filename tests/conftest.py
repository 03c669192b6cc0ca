"""Keeps the tests away from the user's own state and cache, and lets them use the scripts' modules."""

import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).resolve().parent.parent / "scripts"))


@pytest.fixture(autouse=True)
def state(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("state")
    monkeypatch.setenv("MINITB_STATE", str(folder))
    monkeypatch.setenv("MINITB_CACHE", str(tmp_path_factory.mktemp("cache")))
    return folder
