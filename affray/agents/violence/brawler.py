"""The baseline for `violence`."""

from typing import cast

from ...engine.decisions import PASS, Decision
from ...engine.rng import Rng
from ...systems.violence.fighter import Field, Fighter, partner
from ...systems.violence.verbs import MOVE
from ...view import View
from ..simple import close_in, first_open


class Brawler:
    """Walks to the nearest enemy, attacks it, and always injures. It gets up when prone."""

    def choose(self, view: View, decision: Decision, rng: Rng) -> str:
        t: Field = view._table
        unit = cast(Fighter, decision.unit)
        if decision.kind == "move":
            if t.foes_beside(unit) or MOVE.barred(t, unit):
                return first_open(decision, "stand") or PASS
            return close_in(t, unit, MOVE.reach(t, unit), rng)
        if decision.kind != "action":
            return first_open(decision, "injure") or decision.options[-1]
        foes = t.foes_beside(unit)
        return f"attack {partner(unit) or rng.choice(foes).id}" if foes else PASS
