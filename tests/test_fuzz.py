"""Spoiled input gets an AffrayError or is accepted, and never crashes. To go on for longer:

python -m tests.test_fuzz FIRST_SEED COUNT
"""

import copy
import json
import random
import sys
import tempfile
import tomllib
import warnings
from functools import cache
from pathlib import Path

import pytest

import affray
from affray.scenarios.bestiary import bundled
from tests.scenarios.test_rosters import ROSTER, SCENARIO

JUNK = [
    *(None, True, 0, 1, -1, 3, 999, 10**30, 1.5, float("nan")),
    *(
        "",
        " ",
        "x",
        "1d0",
        "2d6",
        "100d1000",
        "-3",
        "\0",
        "\ud800",
        "{0}",
        "²",
        "a" * 300,
        "prone",
        "kobold",
        "#.\n.#",
    ),
    *([], [0], [1, 1], [[]], ["x"], [None], [{}], {}, {"x": 1}, {"": {}}),
]
TACTICS = [
    {"do": "attack", "on": "weakest", "when": "hp < 50%"},
    {"do": "move", "on": "nearest", "when": ["round > 1", "not prone"]},
]


def slots(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


def spoil_data(data, rng):
    for _ in range(rng.choice([1, 1, 2])):
        everywhere = list(slots(data)) or [([None], 0)]
        holder, key = rng.choice(everywhere)
        other, other_key = rng.choice(everywhere)
        if rng.random() < 0.15:
            del holder[key]
        else:
            holder[key] = copy.deepcopy(other[other_key] if rng.random() < 0.25 else rng.choice(JUNK))
    return data


def spoil_text(text, rng):
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(text) + 1)
        text = (
            text[:at]
            + rng.choice(["", *"[]{}\"'=,.;#\n\\ 0d-²\0", '"""'])
            + text[at + rng.choice([0, 1, 1, 9]) :]
        )
    return text


def play_a_little(battle, rng):
    for _ in range(20):
        if battle.decision:
            battle.choose(rng.choice(battle.decision.options))
    battle.narrate(explain=True)


def scenario_data(rng, folder):
    name = rng.choice(list(bundled()))
    data = tomllib.loads(bundled()[name].read_text()) if rng.random() < 0.6 else affray.load(name).to_dict()
    play_a_little(affray.Battle(affray.load(spoil_data(data, rng)), 1), rng)


def tactics(rng, folder):
    orders = spoil_data(copy.deepcopy(TACTICS), rng) if rng.random() < 0.5 else None
    orders = orders or [
        {key: spoil_text(str(text), rng) if rng.random() < 0.4 else text for key, text in TACTICS[0].items()}
    ]
    army = [{"id": "a", "side": "a", "tactics": orders}, {"id": "b", "side": "b"}]
    affray.Battle(affray.load({"ruleset": "force", "max_rounds": 2, "combatants": army}), 1).run()


def scenario_text(rng, folder):
    text = bundled()[rng.choice(list(bundled()))].read_text()
    text = json.dumps(tomllib.loads(text), indent=1) if rng.random() < 0.3 else text
    (folder / "fight").write_text(spoil_text(text, rng), "utf-8")
    affray.load(folder / "fight")


def roster(rng, folder):
    (folder / "my roster.csv").write_text(spoil_text(ROSTER, rng), "utf-8")
    (folder / "fight").write_text(SCENARIO)
    affray.load(folder / "fight")


def override(rng, folder):
    paths = [
        "combatants.brand.mastery.weapon",
        "combatants.kobold-2.at.1",
        "rules.weapons.sword.damage",
        "map",
        "ruleset",
    ]
    path = rng.choice(paths)
    affray.load("ogre-bridge", {spoil_text(path, rng) if rng.random() < 0.5 else path: rng.choice(JUNK)})


@cache
def recorded(name):
    battle = affray.Battle(affray.load(name), 1)
    play_a_little(battle, random.Random(1))
    battle = battle.fork(
        seed=2, rules={"initiative": "fixed"} if name == "street-fight" else {"chain_cost": "rising"}
    )
    battle.edit(next(iter(battle.state())), add="prone")
    play_a_little(battle, random.Random(1))
    battle.undo()
    return battle._encoded().decode()


def replay(rng, folder):
    lines = recorded(rng.choice(["ogre-bridge", "street-fight"])).splitlines()
    n = rng.choice([0, -1, -2, -3, *rng.sample(range(len(lines)), 12)])
    data = json.loads(lines[n])
    spoil_data(data.get("changes", data) if rng.random() < 0.6 else data, rng)
    lines[n] = json.dumps(data) if rng.random() < 0.9 else spoil_text(lines[n], rng)
    (folder / "fight").write_text("\n".join(lines), "utf-8")
    record = affray.Replay.open(folder / "fight")
    assert record.rounds >= 0
    record.narrate(explain=True)
    record.state()
    record.verify()
    play_a_little(affray.Battle.resume(record), rng)


def action(rng, folder):
    battle = affray.Battle(affray.load(rng.choice(list(bundled()))), 1)
    for _ in range(30):
        if battle.decision:
            option = rng.choice(battle.decision.options)
            try:
                battle.choose(spoil_text(option, rng) if rng.random() < 0.8 else rng.choice(JUNK))
            except affray.IllegalAction:
                battle.choose(option)


READERS = [scenario_data, tactics, scenario_text, roster, override, replay, action]


def fuzz(reader, seeds):
    """Returns how many inputs were refused."""
    refused = 0
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        for seed in seeds:
            try:
                reader(random.Random(seed), Path(folder))
            except (affray.ScenarioError, affray.ReplayError):
                refused += 1
            except Exception as error:
                error.add_note(f"repeat with: python -m tests.test_fuzz {seed} 1")
                raise
    return refused


@pytest.mark.parametrize("reader", READERS)
def test_spoiled_input_is_refused_or_accepted_and_never_crashes(reader):
    assert (fuzz(reader, range(40)) > 0) == (reader is not action)


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    for each in READERS:
        print(each.__name__, fuzz(each, range(first, first + count)), "refused")
