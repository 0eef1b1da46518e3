"""The default agent for `force`."""

from typing import cast

from ...engine.decisions import PASS, Decision
from ...engine.geometry import away
from ...engine.paths import slide
from ...engine.streams import Rng
from ...systems.force.arms import missile_arm
from ...systems.force.components import Field, Fighter
from ...view import View
from ..simple import first_open
from .brawler import Brawler


class Tactician(Brawler):
    def choose(self, view: View, decision: Decision, rng: Rng) -> str:
        t: Field = view._table
        unit = cast(Fighter, decision.unit)
        if decision.kind in ("reaction", "pick"):
            return decision.options[0]
        shots = [f"shoot {foe.id}" for foe in t.foes(unit)] if missile_arm(unit) else []
        if decision.kind == "move" and any(
            unit.sheet.actions.refusal(t, unit, shot) is None for shot in shots
        ):
            return PASS
        if decision.kind != "action":
            return super().choose(view, decision, rng)
        wishes = ["grind"]
        foes = list(t.foes_beside(unit))
        rng.shuffle(foes)
        rng.shuffle(shots)
        for foe in foes:
            if (
                slide(t, foe, away(unit.body, foe.body), 2).stop == "drop"
                and foe.ratings.resist <= unit.ratings.fr + 4
            ):
                wishes.append(f"shove {foe.id}")
            if unit.ratings.fr + 6 > foe.ratings.fd and foe.health.hp > 8:
                wishes.append(f"wrestle {foe.id}")
        return first_open(decision, *wishes, *shots) or super().choose(view, decision, rng)
