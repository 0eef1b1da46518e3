"""Shorthand for scripting `violence` fights."""

import affray
from affray.testing import ScriptedDice
from tests.support import of_type, scenario


def marked(**marks):
    """The usual floor with marks on it, as in `marked(wall=[(7, 5)])`."""
    signs = {"wall": "#", "rough": "~", "cover": "o", "hazard": "^", "drop": "_"}
    placed = {square: signs[name] for name, squares in marks.items() for square in squares}
    return "\n".join("".join(placed.get((x, y), ".") for x in range(16)) for y in range(12))


def script(melee=None, **others):
    """`melee` gives each roller its 2d6 as a sum. The rest are faces by purpose, then roller."""
    faces = {who: {"melee": [total // 2, total - total // 2]} for who, total in (melee or {}).items()}
    for purpose, rollers in others.items():
        for who, face in rollers.items():
            faces.setdefault(who, {})[purpose.rstrip("_")] = face
    return faces


def rout(**others):
    """Dice with which `a` beats `b` outright."""
    return script({"a": 12, "b": 2}, **others)


def conditions(fight, who):
    return fight.state()[who]["conditions"]


def injuries(fight, who):
    return fight.state()[who]["injuries"]


def totals(events, purpose):
    return {roll.who: roll.total for roll in of_type(events, "rolled") if roll.purpose == purpose}


class Fight:
    """A whole battle with scripted dice, in scenario order unless told otherwise."""

    def __init__(self, dice=None, rules=None, **setup):
        self.dice = ScriptedDice(dice)
        loaded = scenario("violence", rules={"initiative": "fixed"} | (rules or {}), **setup)
        self.battle = affray.Battle(loaded, dice=self.dice)

    @property
    def round(self):
        return len(of_type(self.battle.events, "round-began"))

    def state(self):
        return self.battle.state()

    def wait(self, round, who=None, kind=None):
        """Everyone passes until that round, and then until `who` has a decision of that kind."""
        while (decision := self.battle.decision) and not (
            self.round >= round and who in (None, decision.chooser) and kind in (None, decision.kind)
        ):
            self.battle.choose("pass")
        assert self.round == round, f"round {round} went by without that decision"
        return decision

    def play(self, round, step, dice=None, choose=()):
        """Wait for `ID: ACTION` in that round, and play it. Every die scripted so far must be used."""
        who, action = step.split(": ")
        self.wait(round, who, "move" if action.split()[0] in ("move", "stand", "pick-up") else "action")
        self.dice.add(dice or {})
        events = [event for each in (action, *choose) for event in self.battle.choose(each)]
        self.dice.assert_used()
        return events
