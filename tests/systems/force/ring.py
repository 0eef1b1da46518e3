"""Short ways to play `force` with scripted dice.

Unless a test says otherwise, `a` stands at 5,5 and `b` at 6,5. Each is Medium and unarmed (d2), with 8 HP,
1 CB, HR 0, FR 0, AC 11, FD 10, Resist 4 and Insight 11, and saves on 12 (Death), 14 (Paralysis),
15 (Breath) and 16 (Spells). Dice are named ROLLER_PURPOSE, as in `a_attack=11`.
"""

from types import SimpleNamespace

import pytest

import affray
from affray.testing import Drill, ScriptedDice
from tests.support import rolls, scenario

STANCE = ["stance"]
PRONE = ["prone"]
AIRBORNE = ["airborne"]


def marked(marks):
    """The usual floor, with each map mark on its squares."""
    rows = [["."] * 16 for _ in range(12)]
    for mark, squares in marks.items():
        for x, y in squares:
            rows[y][x] = mark
    return "\n".join(map("".join, rows))


def columns(mark, *xs):
    return marked({mark: [(x, y) for x in xs for y in range(12)]})


CLIFF = columns("_", *range(7, 16))
"""`b` stands at its edge."""


def script(dice):
    faces = {}
    for name, value in dice.items():
        who, _, purpose = name.partition("_")
        faces.setdefault(who, {})[purpose.replace("_", "-")] = value
    return faces


class _Watched:
    def __getitem__(self, who):
        return SimpleNamespace(**self.game.state()[who])

    @property
    def a(self):
        return self["a"]

    @property
    def b(self):
        return self["b"]

    def totals(self, purpose):
        return [roll.total for roll in rolls(self.events, purpose)]

    def targets(self, purpose):
        """What each of the latest rolls of this purpose had to meet."""
        return [sum(value for _, value in roll.against) for roll in rolls(self.events, purpose)]


class Ring(_Watched):
    """One action at a time. No duration ends."""

    def __init__(self, dice=None, **setup):
        self.game = Drill(scenario("force", **setup), script(dice or {}))

    def do(self, step, *answers, **dice):
        self.events = self.game.do(step, script(dice), answers)
        return self

    def refuses(self, step, because):
        with pytest.raises(affray.IllegalAction, match=because):
            self.game.do(step)
        return self

    @property
    def offers(self):
        return [decision.options for decision in self.game.asked]


class Bout(_Watched):
    """Whole rounds. Whoever is not told otherwise fights, stands still and declines."""

    def __init__(self, dice=None, **setup):
        self._dice = ScriptedDice(script(dice or {}))
        self.game = affray.Battle(scenario("force", **setup), dice=self._dice)

    def round(self, *steps, order="", **dice):
        """Each step is taken as soon as it is on offer. The dice cover the next round's Upkeep too."""
        standing = [who for who, state in self.game.state().items() if not state["out"]]
        if not any(name.endswith("_initiative") for name in dice):
            turns = dict.fromkeys([*order.split(), *standing])
            dice |= {f"{who}_initiative": 6 - place for place, who in enumerate(turns)}
        self._dice.add(script(dice))
        left, self.events, self.asked = list(steps), [], []
        while (decision := self.game.decision) and all(event.type != "round-ended" for event in self.events):
            self.asked.append(decision)
            action = "fight" if decision.kind == "intention" else decision.options[-1]
            if left and left[0] in [f"{decision.chooser}: {option}" for option in decision.options]:
                action = left.pop(0).partition(": ")[2]
            self.events += self.game.choose(action)
        assert not left, "these were never on offer"
        self._dice.assert_used()
        return self

    def words(self, who, *topics):
        """The first word of everything that it was offered in the latest round."""
        asked = [each for each in self.asked if each.chooser == who and each.topic in topics]
        return {option.split()[0] for each in asked for option in each.options}
