"""From a log back to a live battle: `restore` trusts the log, and `verify` tests it."""

from collections import Counter
from collections.abc import Callable
from copy import deepcopy
from typing import Any, NamedTuple

from .board import Board, changes_between, empty_board, fold, plain
from .errors import IllegalAction
from .events import Chose, Edited, Ended, Event, Input, Reseeded, Rewound, RulesChanged, throws
from .history import standing_events
from .logfile import as_data
from .ruleset import Setup
from .runner import Runner
from .scripted import Diverged
from .streams import KeyedDice
from .table import Table

AnySetup = Setup[Any, Any]


def rules_changed(old: AnySetup, new: AnySetup, rules: dict[str, Any]) -> RulesChanged:
    """The input that takes a battle from one set-up's rules to another's."""

    def derived(setup: AnySetup) -> Board:
        names = setup.ruleset.derived
        return {each.id: plain({name: each.fields[name] for name in names}) for each in setup.entrants}

    return RulesChanged(rules, changes=changes_between(derived(old), derived(new), ()))


def restore(setup: AnySetup, seed: int, events: list[Event], boundary: int) -> tuple[Runner, bool]:
    """A live battle after these events, and whether changed rules forced it back to the boundary."""
    board = empty_board()
    for event in events[:boundary]:
        fold(board, event.changes)
    tail = events[boundary:]
    runner = _at_boundary(setup, seed, board, events, boundary)
    rewound = False
    if runner.outcome is None and not _follows(runner, tail):
        rewound = True
        after = deepcopy(board)
        for event in tail:
            fold(after, event.changes)
        undone = changes_between(after, board, setup.ruleset.links)
        events = [*events, Rewound(boundary, n=len(events), changes=undone)]
        runner = _at_boundary(setup, seed, board, events, len(events))
        runner.advance()
    choices = Counter(event.who for event in events if isinstance(event, Chose))
    amended = sum(isinstance(event, Input) and not isinstance(event, Reseeded) for event in events)
    runner.resume_counts(choices.total() + amended, dict(choices))
    return runner, rewound


def _at_boundary(setup: AnySetup, seed: int, board: Board, events: list[Event], boundary: int) -> Runner:
    seed = next((event.seed for event in reversed(events) if isinstance(event, Reseeded)), seed)
    dice = KeyedDice(seed)
    dice.skip(throws(standing_events(events)))
    table = Table(setup, board, dice)
    table.recent = events[:boundary]
    table.count = table.boundary = boundary
    runner = Runner(table, seed)
    if table.recent and isinstance(last := table.recent[-1], Ended):
        runner.outcome = last.outcome
    return runner


def _follows(runner: Runner, tail: list[Event]) -> bool:
    start = runner.table.count
    try:
        runner.follow(tail)
    except (Diverged, IllegalAction):
        return False
    again = runner.table.since(start)[: len(tail)]
    return list(map(as_data, again)) == list(map(as_data, tail))


class Difference(NamedTuple):
    """The first place where a log and the rules part ways."""

    n: int
    recorded: Event | None
    replayed: Event | None
    reason: str = ""
    """Why the rules gave no event there."""


def verify(
    setup: AnySetup, seed: int, events: list[Event], under: Callable[[dict[str, Any]], AnySetup]
) -> Difference | None:
    """Run a log's inputs again with real dice. `under` gives the set-up for other rules."""
    runner = Runner.start(setup, seed)
    n = 0
    while True:
        for replayed in runner.table.since(n):
            recorded = events[n] if n < len(events) else None
            if recorded is None or as_data(recorded) != as_data(replayed):
                return Difference(n, recorded, replayed)
            n += 1
        if n == len(events):
            return None
        event = events[n]
        if runner.decision is None:
            return Difference(n, event, None, "the battle is over")
        try:
            _give(runner, event, under, events[n + 1] if n + 1 < len(events) else None)
        except (IllegalAction, ValueError) as error:
            return Difference(n, event, None, str(error))


def _give(
    runner: Runner, event: Event, under: Callable[[dict[str, Any]], AnySetup], then: Event | None
) -> None:
    if isinstance(event, Chose):
        runner.choose(event.action, event.note)
        return
    if isinstance(event, Reseeded):
        runner.reseed(event.seed)
        return
    if isinstance(event, Rewound):
        runner.rewind()
    elif isinstance(event, RulesChanged):
        setup = under(event.rules)
        runner.amend(rules_changed(runner.table.setup, setup, event.rules), setup)
    elif isinstance(event, Edited):
        runner.amend(event)
    else:
        raise IllegalAction(f"the battle waits for a choice by {runner.decision and runner.decision.chooser}")
    # A rewind that makes room for an amendment is followed by it at once.
    if not (isinstance(event, Rewound) and isinstance(then, RulesChanged | Edited)):
        runner.advance()
