"""Small scenarios for tests. A test sets only the stats that matter."""

import affray
from affray.testing import Drill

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
