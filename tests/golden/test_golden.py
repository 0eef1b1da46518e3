import pytest

from tests.golden.record import FIGHTS, difference


@pytest.mark.parametrize("ruleset", FIGHTS)
def test_a_golden_replay_keeps_its_events(ruleset):
    assert difference(ruleset) is None
