import re
import shutil
import subprocess
from pathlib import Path

import pytest

CLIENT = Path(__file__).parents[2] / "examples" / "client.mjs"


def test_the_javascript_client_has_under_sixty_lines():
    assert len(CLIENT.read_text("utf-8").splitlines()) < 60


@pytest.mark.skipif(not shutil.which("node"), reason="there is no node on PATH")
@pytest.mark.parametrize("scenario", ["ogre-bridge", "street-fight"])
def test_the_javascript_client_fights_a_battle_to_its_end(client, scenario):
    told = subprocess.check_output(["node", CLIENT, client.url, scenario], text=True, timeout=200)
    assert re.fullmatch(r"(Victory for .+|A draw|A timeout) in round \d+\.", told.splitlines()[-1])
