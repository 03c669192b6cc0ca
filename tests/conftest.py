"""Keeps the tests away from the user's own state."""

import pytest


@pytest.fixture(autouse=True)
def state(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("state")
    monkeypatch.setenv("MINITB_STATE", str(folder))
    return folder
