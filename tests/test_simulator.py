import pytest

from affray.systems import RULESETS
from tests.simulator import simulate


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("ruleset", RULESETS)
def test_every_pause_keeps_the_kernels_promises(ruleset, seed):
    assert simulate(ruleset, seed)[-1].type == "ended"
