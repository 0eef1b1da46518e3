"""The loop that runs procedures, pauses at their decisions, and forks."""

from collections.abc import Container
from typing import Any

from .board import changes_between, empty_board, fold
from .changes import BATTLE, Set
from .decisions import DECLINE, Decision, Procedure, legal
from .errors import IllegalAction
from .events import (
    NOBODY,
    Chose,
    Defaulted,
    Edited,
    Ended,
    Event,
    Input,
    Outcome,
    Reseeded,
    Rewound,
    Rolled,
    RulesChanged,
    throws,
)
from .history import last_boundary, standing_events
from .ruleset import Setup
from .scripted import RecordedDice
from .streams import DiceSource, KeyedDice, Rng
from .table import Table

AnyTable = Table[Any, Any]

_OVER = (Set(BATTLE, "over", True),)


def answer(t: AnyTable, decision: Decision, action: str, note: str = "") -> None:
    """Log a legal choice."""
    prompt, unit, n = decision.prompt, decision.unit, t.count
    decision.table = None
    audience = unit.side if prompt.secret else None
    t.recent.append(
        Chose(
            unit.id, prompt.topic, action, note,
            n=n, rule=prompt.rule, cause=t.cause, audience=audience, changes=prompt.changes,
        )
    )  # fmt: skip
    t.count = n + 1
    if action != DECLINE or t.cause is None:
        t.cause = t.deed = n
    if prompt.changes:
        t.apply(prompt.changes)


def next_decision(t: AnyTable, procedure: Procedure, action: str | None) -> Decision | None:
    """Run a procedure up to its next real decision, or to its end."""
    try:
        while True:
            decision = procedure.send(action)  # type: ignore[arg-type]
            decision.table, menu = t, decision.menu
            if len(menu) > 1 if isinstance(menu, tuple) else menu.has_choice(t, decision.unit):
                return decision
            action = menu[0] if isinstance(menu, tuple) else menu.last
            prompt = decision.prompt
            if prompt.changes:
                t.emit(
                    Defaulted(
                        decision.unit.id, prompt.topic, action, rule=prompt.rule, changes=prompt.changes
                    )
                )
    except StopIteration:
        return None


class Runner:
    """One battle in progress."""

    def __init__(self, table: AnyTable, seed: int) -> None:
        self.table = table
        self.seed = seed
        self.decision: Decision | None = None
        self.outcome: Outcome | None = None
        self.serial = 0
        """The id of the pending decision."""
        self.choices: dict[str, int] = {}
        """How many decisions each combatant has made."""
        self._procedure: Procedure | None = None
        self._systems = table.setup.ruleset.by_name

    @classmethod
    def start(cls, setup: Setup[Any, Any], seed: int, dice: DiceSource | None = None) -> "Runner":
        opening = setup.opening
        table = Table(setup, opening, dice or KeyedDice(seed))
        table.share_log(opening, opening.count)
        runner = cls(table, seed)
        runner.advance()
        return runner

    def advance(self, action: str | None = None) -> None:
        """Run to the next decision, or to the end."""
        t, procedure = self.table, self._procedure
        self.decision = None
        while True:
            if procedure is not None:
                decision = next_decision(t, procedure, action)
                if decision is not None:
                    decision.id = self.serial
                    self.decision, self._procedure = decision, procedure
                    return
                if t.count == t.boundary:
                    raise RuntimeError(f"the {t.clock.phase} system did nothing, and would run for ever")
            t.journal.clear()
            t.boundary = t.count
            t.cause = t.deed = action = None
            if t.stirred and self._ends():
                self._procedure = None
                return
            clock = t.clock
            system = (
                t.setup.ruleset.first_pending(clock.pending) if clock.pending else self._systems[clock.phase]
            )
            procedure = system.process(t)

    def _ends(self) -> bool:
        t = self.table
        t.stirred = False
        verdict = t.setup.ruleset.verdict(t)
        if verdict is None:
            return False
        self.outcome = t.setup.ruleset.conclude(t, verdict)
        t.emit(Ended(self.outcome, changes=_OVER))
        t.journal.clear()
        t.boundary = t.count
        return True

    def choose(self, action: str, note: str = "") -> None:
        decision = self.decision
        if decision is None:
            raise IllegalAction(f"nobody can {action!r}: the battle is over")
        t, menu, unit = self.table, decision.menu, decision.unit
        if type(action) is not str or (
            action not in menu
            if isinstance(menu, tuple)
            else action != menu.last and menu.refusal(t, unit, action)
        ):
            action = legal(unit, action, decision.refusal)
        who = unit.id
        self.choices[who] = self.choices.get(who, 0) + 1
        self.serial += 1
        answer(t, decision, action, note)
        self.advance(action)

    def rng_key(self, who: str) -> str:
        return f"agent\0{self.seed}\0{who}"

    def rng(self, who: str) -> Rng:
        """For this combatant's next decision. It follows from the log, so a resumed battle goes on alike."""
        return Rng(self.rng_key(who), self.choices.get(who, 0))

    def tail(self) -> list[Event]:
        """The events of the procedure that is paused."""
        return self.table.since(self.table.boundary)

    def secrets(self) -> list[Chose]:
        """The choices not yet revealed. A procedure reveals them before it asks anything in the open."""
        if self.decision is None or not self.decision.prompt.secret:
            return []
        return [each for each in self.tail() if isinstance(each, Chose) and each.audience is not None]

    def fork(self, seed: int | None = None, as_side: str | None = None) -> "Runner":
        """A copy that goes on alone. A generator cannot be copied, so the paused one is run again."""
        source = self.table
        table = Table(source.setup, source, source.dice.copy())
        table.undo(source.journal)
        table.share_log(source, source.boundary)
        twin = Runner(table, self.seed)
        twin.outcome = self.outcome
        if self.decision is None:
            return twin
        table.stirred = False
        hidden = [each.n for each in self.secrets() if each.audience != as_side] if as_side else ()
        twin.follow(self.tail(), hidden, seed)
        twin.resume_counts(self.serial, self.choices.copy())
        if seed is not None:
            twin.reseed(seed)
        return twin

    def follow(self, tail: list[Event], hidden: Container[int] = (), seed: int | None = None) -> None:
        """From a boundary, do again what these events record. The dice must already stand after them.

        The choices numbered in `hidden` are drawn anew, from the seed.
        """
        t = self.table
        live = t.dice
        if tail:
            t.dice = RecordedDice(throws(tail), live)
        self.advance()
        for event in tail:
            if event.n in hidden and self.decision:
                self.choose(Rng(f"hidden\0{seed}", self.serial).choice(self.decision.options))
            elif isinstance(event, Chose):
                self.choose(event.action, event.note)
            elif isinstance(event, Reseeded):
                t.record(Reseeded(event.seed, audience=NOBODY))
        t.dice = live

    def resume_counts(self, serial: int, choices: dict[str, int]) -> None:
        self.serial, self.choices = serial, choices
        if self.decision is not None:
            self.decision.id = serial

    def reseed(self, seed: int) -> None:
        """Fresh dice from here on."""
        t = self.table
        self.seed = seed
        t.dice = KeyedDice(seed, t.dice.positions if isinstance(t.dice, KeyedDice) else None)
        t.record(Reseeded(seed, audience=NOBODY))

    def rewind(self, to: int) -> None:
        """Take back everything since a boundary. The dice will fall the same way again."""
        t = self.table
        events, board = t.events(), empty_board()
        for event in events[:to]:
            fold(board, event.changes)
        t.dice.put_back(list(throws(event for event in standing_events(events) if event.n >= to)))
        self.amend(Rewound(to, changes=changes_between(t.board(), board, t.setup.ruleset.links)), t.setup)

    def pause_at_boundary(self) -> None:
        """Take back the paused procedure, so that the rules or the state can be changed."""
        if self.outcome is not None:
            raise IllegalAction("the battle is over")
        if any(not isinstance(each, Reseeded) for each in self.tail()):
            self.rewind(self.table.boundary)

    def amend(self, event: Input, setup: Setup[Any, Any]) -> None:
        """Build the world anew as an input leaves it. The caller goes on with `advance`."""
        old = self.table
        board = old.board()
        fold(board, event.changes)
        self.table = t = Table(setup, board, old.dice)
        t.share_log(old, old.count)
        t.record(event)
        t.boundary, t.cause, t.deed = t.count, event.n, event.n
        old.store.close()
        self.serial += 1
        self.decision = self._procedure = self.outcome = None

    def undo(self, side: str | None) -> None:
        """Go back to the last decision made, or the last made by one side."""
        events, units = self.table.events(), self.table.units
        choices = [event for event in standing_events(events) if isinstance(event, Chose)]
        last = next((each for each in reversed(choices) if side in (None, units[each.who].side)), None)
        if last is None:
            raise IllegalAction(f"there is no choice{f' by {side}' if side else ''} to undo")
        boundary = last_boundary(events[: last.n + 1])
        rolled = False
        for event in events[boundary:]:
            rolled = rolled or (event.n < last.n and isinstance(event, Rolled))
            if isinstance(event, RulesChanged | Edited) or (
                isinstance(event, Reseeded) and (rolled or event.n > last.n)
            ):
                raise IllegalAction(
                    "that choice cannot be undone: the rules, the dice or the state were changed since"
                )
        self.rewind(boundary)
        self.advance()
        for event in choices:
            if boundary <= event.n < last.n:
                self.choose(event.action, event.note)

    def close(self) -> None:
        self.decision = self._procedure = None
        self.table.store.close()
