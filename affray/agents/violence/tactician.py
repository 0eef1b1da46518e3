"""The default agent for `violence`."""

from typing import cast

from ...engine.decisions import PASS, Decision
from ...engine.streams import Rng
from ...systems.violence.components import Field, Fighter
from ...systems.violence.verbs import ACTIONS
from ...view import View
from ..simple import first_open
from .brawler import Brawler


class Tactician(Brawler):
    def choose(self, view: View, decision: Decision, rng: Rng) -> str:
        t: Field = view._table
        unit = cast(Fighter, decision.unit)
        if decision.topic == "injure-or-grapple":
            armoured = decision.subject.sheet.block.armor != "none"
            return "grapple" if armoured and not unit.gear.shield else "injure"
        if decision.kind == "pick":
            return decision.options[0]
        shots = [option for option in ACTIONS.options(t, unit) if option.startswith(("shoot", "reload"))]
        if shots:
            return rng.choice(shots) if decision.kind == "action" else PASS
        return first_open(decision, "pick-up") or super().choose(view, decision, rng)
