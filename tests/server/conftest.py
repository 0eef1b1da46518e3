import pytest

from tests.cli.conftest import affray as affray
from tests.server.support import serving


@pytest.fixture(scope="package")
def client():
    with serving() as client:
        yield client
