from typing import NamedTuple

import pytest

from affray.cli import main


class Done(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def affray(capsys, tmp_path, monkeypatch):
    """Runs a command line in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        return Done(main([str(each) for each in arguments]), *capsys.readouterr())

    return run
