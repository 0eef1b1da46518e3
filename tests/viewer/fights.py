"""Battles for the viewer's tests. They name their agents, so that no change to the default one moves them."""

import json

import affray
from tests.support import scenario

ARENA = "\n".join(
    [
        "..........__",
        ".#..^.....__",
        ".#........__",
        "....o.....__",
        "..~~......__",
        "..........__",
        "............",
    ]
)


def melee(ruleset):
    """Many kinds of event, once `random` plays it."""
    if ruleset == "force":
        cast = {
            "a": {"at": [4, 2], "level": 6, "hp": 60, "fr": 16, "hr": 6, "weapon": "dagger"},
            "a2": {
                "at": [5, 4],
                "level": 5,
                "hp": 50,
                "hr": 5,
                "weapon": "short-bow",
                "spells": ["fireball"],
            },
            "b": {"at": [6, 2], "base": "ogre", "hp": 70, "traits": ["stomp", "tail-sweep"]},
            "b2": {"at": [5, 1], "base": "kobold"},
        }
    else:
        cast = {
            "a": {"at": [7, 2], "skill": 3, "armor": "fullmail", "skilled_grappler": True},
            "a2": {"at": [6, 4], "armor": "halfmail", "missile": "bow"},
            "b": {"at": [8, 2], "armor": "fullmail", "weapon": "sword", "shield": True},
            "b2": {"at": [8, 3], "armor": "fullmail", "skill": 2},
        }
    return scenario(ruleset, ARENA, top={"max_rounds": 12}, **cast)


def duel(top=None, **blocks):
    """Two swordsmen, toe to toe."""
    line = {"agent": "brawler", "hp": 14, "hr": 2, "weapon": "sword"}
    cast = {who: line | blocks.get(who, {}) for who in ("a", "b")}
    return scenario("force", top={"title": "Duel", **(top or {})}, **cast)


def record(battle):
    return affray.Replay(battle._encoded().decode())


def fought(setup, seed=1, agents=None):
    battle = affray.Battle(setup, seed)
    battle.run(agents)
    return battle


def play_to(battle, who, kind):
    """Everyone stands idle until this combatant has a decision of this kind."""
    while (battle.decision.chooser, battle.decision.kind) != (who, kind):
        battle.choose("fight" if battle.decision.kind == "intention" else battle.decision.options[-1])
    return battle


def rewritten(battle, edit):
    """The battle's replay, after `edit` has changed the list of its lines in place."""
    lines = [json.loads(line) for line in battle._encoded().splitlines()]
    edit(lines)
    return affray.Replay("\n".join(map(json.dumps, lines)))
