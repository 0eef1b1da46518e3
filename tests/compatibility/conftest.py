import shutil

import pytest

from tests.compatibility.stored import FOLDER


@pytest.fixture
def stored(tmp_path):
    """A copy of the stored files, since opening a database writes to it."""
    return shutil.copytree(FOLDER, tmp_path / "stored")
