"""Putting an agent in front of one decision."""

import affray
from affray.agents import bundled

CLIFF = "\n".join(["." * 8 + "_" * 4] * 12)


def until(scenario, kind, who="a", seed=1, declared=None):
    """A battle at that combatant's first decision of a kind. Till then all fight and stand still."""
    battle = affray.Battle(scenario, seed)
    while (battle.decision.chooser, battle.decision.kind) != (who, kind):
        decision = battle.decision
        intention = (declared or {}).get(decision.chooser, "fight")
        battle.choose(intention if decision.kind == "intention" else decision.options[-1])
    return battle


def ask(battle, agent="tactician", key="0"):
    agent = bundled(agent, battle.scenario.ruleset) if isinstance(agent, str) else agent
    return agent.choose(affray.View(battle, battle.decision.side), battle.decision, affray.Rng(key))


def turn(scenario, who="a", key="0"):
    """The square that the tactician moves to, and its action there."""
    battle = until(scenario, "move", who)
    battle.choose(ask(battle, key=key))
    acts = battle.decision and (battle.decision.chooser, battle.decision.kind) == (who, "action")
    return tuple(battle.state()[who]["at"]), ask(battle, key=key) if acts else None


def steps(one, other):
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]))
