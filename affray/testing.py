"""Aids for testing rules: dice that fall as scripted, and single actions played with them."""

from collections.abc import Sequence

from .engine.decisions import Decision, legal
from .engine.events import Event
from .engine.odds import next_system, parse_step, unfinished
from .engine.scripted import Script, ScriptedDice, ScriptError
from .engine.table import Table
from .replays import as_text, narrate
from .scenarios.scenario import Scenario
from .scenarios.tactics import listed
from .simulator import simulate
from .state import State, public_state

__all__ = ["Drill", "ScriptError", "ScriptedDice", "simulate"]


class Drill:
    """A scenario as set up, on which to play one action at a time, just as `odds` does."""

    def __init__(self, scenario: Scenario, dice: Script | None = None) -> None:
        """`dice` is for hit points that are rolled at set-up."""
        self._scenario = scenario
        opening = scenario._setup.opening
        self._table = Table(scenario._setup, opening, ScriptedDice())
        self._table.share_log(opening, opening.count)
        self.asked: list[Decision] = []
        """The decisions that the last `do` met."""
        with ScriptedDice(dice) as self._table.dice:
            next_system(self._table, lambda decision: decision.options[0])

    def do(self, step: str, dice: Script | None = None, choose: str | Sequence[str] = ()) -> list[Event]:
        """Play `ID: ACTION`, `upkeep` or `aftermath`, and return its events.

        `choose` answers the decisions that follow, in order. A missing or unused roll or answer fails.
        """
        answers, self.asked = list(listed(choose)), []

        def pick(decision: Decision) -> str:
            if not answers:
                raise ScriptError(
                    f"{decision.chooser} is asked to pick from {decision.options}, with no answer left"
                )
            self.asked += [decision] if decision.options else []
            return legal(decision.unit, answers.pop(0), decision.refusal)

        # On a copy, so that a step that fails changes nothing.
        table = Table(self._table.setup, self._table, ScriptedDice())
        table.share_log(self._table, self._table.count)
        with ScriptedDice(dice) as table.dice:
            parse_step(table.setup, step)(table, pick)
            while unfinished(table):
                next_system(table, pick)
            if answers:
                raise ScriptError(f"nobody was asked for {answers}")
        self._table = table
        return list(table.recent)

    def state(self) -> State:
        return public_state(self._table.board())

    def narrate(self, explain: bool = False) -> str:
        return "\n".join(map(as_text, narrate(self._scenario.ruleset, self._table.events(), explain)))
