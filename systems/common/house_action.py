"""A house rule's action, as a word of a menu."""

from collections.abc import Callable, Iterable
from typing import Any

from affray.engine.decisions import Procedure
from affray.engine.unit import Unit

from .scene import AnyTable, Combatant, Powers
from .verbs import Targeted, out_of_range

Test = Callable[[Combatant, Combatant], bool]


class HouseAction(Targeted[Any, Any]):
    def __init__(
        self,
        word: str,
        feet: int,
        when: Test | None,
        play: Callable[[AnyTable, Unit, Unit], Procedure],
        powers: Powers,
    ) -> None:
        self.word, self._feet, self._when, self._play, self._powers = word, feet, when, play, powers

    def barred(self, t: AnyTable, unit: Unit) -> str | None:
        return self._powers.barred(t, unit)

    def targets(self, t: AnyTable, unit: Unit) -> Iterable[Unit]:
        return t.foes(unit)

    def objection(self, t: AnyTable, unit: Unit, target: Unit) -> str | None:
        problem = out_of_range(t, unit, target, self._feet)
        if problem is None and self._when and not self._when(Combatant(t, unit), Combatant(t, target)):
            return f"{self.word} does not apply to {target.id} now"
        return problem

    def aim(self, t: AnyTable, unit: Unit, target: Unit) -> Procedure:
        self._powers.spend_action(t, unit)
        return self._play(t, unit, target)
