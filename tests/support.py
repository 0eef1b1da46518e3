"""Small scenarios for tests. A test sets only the stats that matter."""

import pytest

import affray
from affray.engine.build import COMPILED
from affray.testing import Drill

patches_a_rule = pytest.mark.skipif(COMPILED, reason="compiled code cannot be patched")

FLOOR = "\n".join(["." * 16] * 12)


def scenario(ruleset, map=FLOOR, rules=None, top=None, **combatants):
    """Ids that start with `a` are red and the rest blue, unless given a side. `a` and `b` start adjacent."""
    squares = {"a": [5, 5], "b": [6, 5]}
    entries = [
        {"id": who, "side": "red" if who.startswith("a") else "blue", "at": squares.get(who), **block}
        for who, block in ({"a": {}, "b": {}} | combatants).items()
    ]
    return affray.load(
        {"ruleset": ruleset, "map": map, "rules": rules or {}, "combatants": entries, **(top or {})}
    )


def force(**setup):
    return Drill(scenario("force", **setup))


def violence(**setup):
    return Drill(scenario("violence", **setup))


def of_type(events, kind):
    return [event for event in events if event.type == kind]


def rolls(events, purpose):
    return [event for event in of_type(events, "rolled") if event.purpose == purpose]


def play_until(battle, kind):
    """Everyone fights and stands still until a decision of this kind."""
    while battle.decision.kind != kind:
        battle.choose("fight" if battle.decision.kind == "intention" else battle.decision.options[-1])
    return battle


def mirror(ids=("red", "blue"), reverse=False):
    """Four identical swordsmen a side, toe to toe."""
    line = {"agent": "brawler", "hp": 11, "ac": 18, "hr": 3, "str": 1, "weapon": "sword"}
    entries = [
        {"id": f"{name}-{y}", "side": side, "at": [x, 2 + y], **line}
        for x, side, name in zip((4, 5), ("red", "blue"), ids, strict=True)
        for y in range(1, 5)
    ]
    grid = "\n".join(["." * 10] * 10)
    return affray.load(
        {"ruleset": "force", "max_rounds": 200, "map": grid, "combatants": entries[:: -1 if reverse else 1]}
    )
