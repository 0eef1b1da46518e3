"""The round's frame: its start, its order of turns, and its end."""

from collections.abc import Sequence
from typing import Any

from affray.engine.changes import BATTLE, Changes, Set
from affray.engine.components import Unit
from affray.engine.table import Table
from affray.engine.world import U

from .events import OrderSet, RoundBegan, RoundEnded, TurnBegan
from .objectives import progress

MOVEMENT, ACTION = "movement", "action"

TO_MOVEMENT = (Set(BATTLE, "phase", MOVEMENT),)
_TO_ACTION = Set(BATTLE, "phase", ACTION)
_NO_TURN = Set(BATTLE, "turn", "")


def begin_round(t: Table[Any, Any], then: str, rule: str) -> None:
    number = t.clock.round + 1
    t.emit(RoundBegan(number, rule=rule, changes=(Set(BATTLE, "round", number), Set(BATTLE, "phase", then))))


def ranked(t: Table[Any, Any], units: Sequence[U], totals: Sequence[int], rule: str) -> list[U]:
    """Highest first. Those level draw lots, so that file order counts for nothing."""
    seen: dict[int, bool] = {}
    for total in totals:
        seen[total] = total in seen
    level = [units[place] for place, total in enumerate(totals) if seen[total]]
    lots = t.draw_lots(level, rule) if level else {}
    keys = [(totals[place], lots.get(unit.id, 0), unit) for place, unit in enumerate(units)]
    keys.sort(reverse=True)
    return [key[2] for key in keys]


def set_order(t: Table[Any, Any], units: Sequence[Unit], rule: str) -> None:
    order = tuple([unit.id for unit in units])
    t.emit(OrderSet(order, rule=rule, changes=(Set(BATTLE, "order", order), *TO_MOVEMENT)))


def next_up(t: Table[U, Any]) -> U | None:
    """Who is next in this round's order and not out."""
    order, turn = t.clock.order, t.clock.turn
    place = order.index(turn) + 1 if turn else 0
    while place < len(order):
        unit = t.units[order[place]]
        if not unit.status.out:
            return unit
        place += 1
    return None


def begin_turn(t: Table[Any, Any], unit: Unit, rule: str, changes: Changes = ()) -> None:
    start = (Set(BATTLE, "turn", unit.id), _TO_ACTION)
    t.emit(TurnBegan(unit.id, rule=rule, changes=start + changes))


def end_round(t: Table[Any, Any], then: str, rule: str) -> None:
    number = t.clock.round
    changes: Changes = (Set(BATTLE, "completed", number), _NO_TURN, Set(BATTLE, "phase", then))
    if t.setup.objectives:
        changes += (Set(BATTLE, "progress", progress(t)),)
    t.emit(RoundEnded(number, rule=rule, changes=changes))


def queue(t: Table[Any, Any], system: str) -> Set:
    """The change that gives a system pending work."""
    return Set(BATTLE, "pending", tuple(sorted({*t.clock.pending, system})))


def unqueue(t: Table[Any, Any], system: str) -> Set:
    return Set(BATTLE, "pending", tuple([name for name in t.clock.pending if name != system]))
