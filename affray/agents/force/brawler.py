"""The baseline for `force`."""

from ...engine.decisions import PASS, Decision
from ...engine.rng import Rng
from ...systems.force.attacks import open_to_attack
from ...systems.force.fighter import Field
from ...systems.force.movement import MOVE
from ...view import View
from ..simple import close_in, first_open


class Brawler:
    """Declares `fight`, walks to the nearest enemy, attacks it, and declines all else.

    It gets up when prone, and struggles when it cannot attack, since it could otherwise never go on.
    """

    def choose(self, view: View, decision: Decision, rng: Rng) -> str:
        kind = decision.prompt.kind
        if kind == "intention":
            return "fight"
        t: Field = decision.table or view._table
        unit = t.roster[decision.unit.index]
        if kind == "move":
            if unit.conditions and (action := first_open(decision, "stand")):
                return action
            if t.foes_beside(unit) or decision.prompt.topic != "move" or MOVE.barred(t, unit):
                return PASS
            return close_in(t, unit, MOVE.reach(t, unit), rng)
        if kind != "action":
            return decision.options[-1]
        targets = open_to_attack(t, unit)
        attack = f"attack {rng.choice(targets).id}" if targets else PASS
        if not unit.conditions:
            return attack
        escapes = [f"escape {rng.choice(unit.grapple.held_by)}"] if unit.grapple.held_by else []
        return first_open(decision, *([attack] if targets else []), *escapes, "cut-free") or PASS
