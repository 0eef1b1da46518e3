"""One seeded simulator for every ruleset: it plays random legal choices, and checks the kernel's promises.

python -m tests.simulator RULESET FIRST_SEED [BATTLES] [--quick]
"""

import contextlib
import random
import sys
import tempfile
from pathlib import Path

import pytest

import affray
from affray.engine.board import empty_board, fold
from tests.armies import random_scenario
from tests.coverage import Coverage

ILLEGAL = ["", "dance", "attack nobody", "move 999,999", "move -1,0", "pass now", "push-out up", "attack", 7]
MOST_DECISIONS = 5000


def random_choice(battle, rng):
    """By word first, or squares would crowd out all else; and mostly toward the enemy, so that rules meet."""
    decision = battle.decision
    by_word = {}
    for option in decision.options:
        by_word.setdefault(option.partition(" ")[0], []).append(option)
    if decision.topic == "move" and rng.random() < 0.6 and not {"take-off", "stand"} & set(by_word):
        brawler = affray.agents.bundled("brawler", battle.scenario.ruleset)
        return brawler.choose(affray.View(battle, decision.side), decision, affray.Rng(str(rng.random())))
    if decision.kind == "pick" and rng.random() < 0.5:
        return decision.options[0]
    if decision.kind in ("intention", "action") and rng.random() < 0.6:
        by_word = {word: options for word, options in by_word.items() if word not in ("pass", "stance")}
    return rng.choice(by_word[rng.choice(list(by_word))])


def check_world(battle):
    """What must hold of any state, in either game."""
    table = battle._runner.table
    squares = [
        (unit.square + each, unit.index)
        for unit in table.roster
        if unit.body.solid
        for each in table.grid.shape(unit.body.span)[0]
    ]
    assert len(squares) == len(dict(squares)), "two share a square"
    assert dict(squares) == table.occupant
    assert table.occupied == sum(1 << square for square, _ in squares)
    assert not table.occupied & ~table.grid.open, "somebody is in a wall"
    for unit in table.roster:
        holders = tuple(other.id for other in table.roster if other.grapple.holds == unit.id)
        assert unit.grapple.held_by == holders
        assert ("grappled" in unit.status.conditions) == bool(holders)
        assert not (unit.status.out and (holders or unit.grapple.holds or unit.body.solid))
        if unit.grapple.holds:
            assert not holders
            assert table.units[unit.grapple.holds] in table.foes_beside(unit)


def check_pause(battle, board, rng):
    before = battle._runner.table.count, battle.decision
    assert len(set(battle.decision.options)) == len(battle.decision.options) > 1
    for action in ILLEGAL:
        with pytest.raises(affray.IllegalAction):
            battle.choose(action)
    for option in battle.decision.options:
        with battle.fork() as fork:
            fork.choose(option)
    view = battle.observe(battle.decision.side)
    assert (view.state(), view.fork(1).decision) == (battle.state(), battle.decision)
    with contextlib.suppress(affray.OddsBudgetError):
        chances = battle.odds(rng.choice(battle.decision.options), budget=40)
        assert all(sum(each["at"].values()) == 1 for each in chances.combatants.values())
    assert (battle._runner.table.count, battle.decision) == before
    assert battle._runner.table.board() == board


def simulate(ruleset, seed, quick=False, scenario=None):
    """Play one battle, and return its events. `quick` leaves out the twins, which cost most of the time."""
    try:
        with tempfile.TemporaryDirectory() as folder:
            return _simulate(ruleset, seed, quick, scenario, Path(folder, "save.jsonl"))
    except BaseException as error:
        error.add_note(f"repeat with: python -m tests.simulator {ruleset} {seed}")
        raise


def _simulate(ruleset, seed, quick, scenario, save):
    rng, checking = random.Random(seed), random.Random(seed)
    battle = affray.Battle(scenario or random_scenario(ruleset, rng), seed)
    board, fresh = empty_board(), battle.events
    for _ in range(MOST_DECISIONS):
        for event in fresh:
            fold(board, event.changes)
        check_world(battle)
        if battle.decision is None:
            break
        twins = []
        if not quick:
            check_pause(battle, board, checking)
            battle.save(save)
            twins = [battle.fork(), affray.Battle.resume(save)]
            assert all((twin.decision, twin.events) == (battle.decision, battle.events) for twin in twins)
        action = random_choice(battle, rng)
        fresh = battle.choose(action)
        for twin in twins:
            assert twin.choose(action) == fresh
    assert battle.outcome is not None, "the battle did not end"
    assert battle._runner.table.board() == board
    battle.save(save)
    replay = affray.Replay.open(save)
    assert replay.verify() is None
    assert replay.narrate(explain=True) == battle.narrate(explain=True)
    return battle.events


if __name__ == "__main__":
    name, first, count = [*(word for word in sys.argv[1:] if word != "--quick"), 1][:3]
    with Coverage(name) as coverage:
        for each in range(int(first), int(first) + int(count)):
            coverage.count(simulate(name, each, "--quick" in sys.argv))
    print("never fired:", ", ".join(sorted(coverage.unfired)) or "nothing")
