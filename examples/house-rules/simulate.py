"""Runs affray's conformance simulator on these house rules, in both games."""

from pathlib import Path

import affray
from affray.testing import simulate

BRAWL = {
    "ruleset": "violence",
    "combatants": [
        {"id": side, "side": side, "count": 2, "traits": ["bellow", "bully"]} for side in ("a", "b")
    ],
}

for source in (Path(__file__).with_name("bellowers.toml"), BRAWL):
    scenario = affray.load(source, set={"max_rounds": 8})
    rules = {event.rule for seed in range(4) for event in simulate(scenario, seed)}
    assert {"bellow", "bully"} <= rules, "a house rule never came up"
    print(f"{scenario.ruleset}: the house rules conform")
