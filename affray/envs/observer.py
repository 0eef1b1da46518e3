"""One battle as numbers. It reads the state, which holds no secret, and a side's own Intentions.

A step writes a few dozen numbers. Plain arrays do that in a third of the time that NumPy's calls take.
"""

from array import array
from typing import Any

import numpy as np

from ..agents.tactics import other_party
from ..battle import Battle
from ..engine.changes import Add, Link, Remove, Set
from ..engine.decisions import Decision
from ..engine.events import Chose
from ..engine.grid import COVER, DROP, HAZARD, ROUGH
from ..engine.runner import AnyTable
from .actions import Numbering, Offer, lineup
from .bits import Array, plane
from .layout import BOUND, Layout
from .limits import check_fit

SQUARE = 0.1
"""Positions and distances are in tens of squares."""


class _Side:
    """What all of one side's combatants observe alike."""

    def __init__(self, battle: Battle, name: str, layout: Layout) -> None:
        scenario, t, limits = battle.scenario, battle._runner.table, layout.limits
        self.name = name
        self.numbering = Numbering(scenario, name, limits, layout.actions)
        self.numbers = array("f", bytes(4 * layout.size))
        self.starts = [0] * len(t.roster)
        """Where each combatant's row is, in scenario order."""
        for row, index in enumerate(lineup(scenario, name)):
            self.starts[index] = start = layout._combatants + row * len(layout.combatant)
            self.numbers[start + layout._column["ally"]] = t.roster[index].side == name
        goals = [0, 0]
        for objective in t.setup.objectives:
            for at in (*objective.reach, *objective.hold):
                goals[objective.side != name] |= 1 << t.grid.square(at)
        ground = [t.grid.open, *(t.grid.masks[mark] for mark in (ROUGH, COVER, HAZARD, DROP)), *goals]
        planes = np.frombuffer(self.numbers, np.float32)[layout._map :].reshape(len(layout.planes), -1)
        for row, squares in enumerate(ground):
            if squares:
                ones = np.frombuffer(plane(t.grid, squares, limits.width), np.uint8)
                planes[row, : len(ones)] = ones
        # Beyond the map's edge is wall too.
        planes[0] = 1 - planes[0]


class Observer:
    """Keeps each side's numbers, and reads again only the combatants that events have changed."""

    def __init__(self, battle: Battle, layout: Layout) -> None:
        check_fit(battle.scenario, layout.limits)
        self.table: AnyTable = battle._runner.table
        self.runner, self._layout, self._column = battle._runner, layout, layout._column
        t = self.table
        self._sides = {side: _Side(battle, side, layout) for side in battle.scenario.sides}
        self._seen = t.count
        self._offer: Offer | None = None
        self._homes = [
            [(side.numbers, side.starts[unit.index]) for side in self._sides.values()] for unit in t.roster
        ]
        """Each combatant's row, in every side's numbers."""
        self._cells: list[list[int]] = [[] for _ in t.roster]
        """The places in a plane that each combatant stands on."""
        self._marked: list[list[int]] = [[] for _ in t.roster]
        self._turn = ""
        self._waiting: tuple[str, ...] = ()
        self._order: tuple[str, ...] = ()
        marked = [objective.kill for objective in t.setup.objectives]
        runners = [objective.who for objective in t.setup.objectives]
        for unit in t.roster:
            fixed = [1, unit.body.span / 4, unit.id in marked, unit.id in runners]
            fixed += [read(t, unit) for read in layout._features.fixed.values()]
            found = [*enumerate(fixed, self._column["present"])]
            found += [(column, read(t, unit)) for column, read in layout._changing]
            found += [
                (layout._conditions[name], 1) for name in unit.status.conditions if name in layout._conditions
            ]
            for column, value in found:
                if value:
                    self._set(unit, column, value)
            if layout._marks:
                self._read_marks(unit)
        self._place(t.roster)
        self._read_clock()

    def _set(self, unit: Any, column: int, value: float) -> None:
        if not -BOUND <= value <= BOUND:
            value = BOUND if value > 0 else -BOUND
        for numbers, start in self._homes[unit.index]:
            numbers[start + column] = value

    def _read_marks(self, unit: Any) -> None:
        known = self._layout._marks
        for column in self._marked[unit.index]:
            self._set(unit, column, 0)
        self._marked[unit.index] = [known[mark.name] for mark in unit.marks.marks if mark.name in known]
        for column in self._marked[unit.index]:
            self._set(unit, column, 1)

    def _place(self, units: list[Any]) -> None:
        """All are lifted before any is set down, since one may take the place of another."""
        width = self._layout.limits.width
        for unit in units:
            self._paint(unit, 0)
        for unit in units:
            (x, y), span = unit.body.at, unit.body.span * unit.body.solid
            corner = y * width + x
            self._cells[unit.index] = (
                [corner] if span == 1 else [corner + i + j * width for i in range(span) for j in range(span)]
            )
            self._paint(unit, 1)
            self._set(unit, self._column["x"], x * SQUARE)
            self._set(unit, self._column["y"], y * SQUARE)

    def _paint(self, unit: Any, value: int) -> None:
        for side in self._sides.values():
            start = self._layout._plane["allies" if unit.side == side.name else "enemies"]
            for cell in self._cells[unit.index]:
                side.numbers[start + cell] = value

    def _read_clock(self) -> None:
        t, clock, has, yet = (
            self.table,
            self.table.clock,
            self._column["has the turn"],
            self._column["yet to act"],
        )
        before = self._waiting
        self._waiting = waiting = clock.order[clock.order.index(clock.turn) + 1 :] if clock.turn else ()
        if clock.order is self._order and len(waiting) <= len(before):
            before, waiting = before[: len(before) - len(waiting)], ()
        for who in before:
            self._set(t.units[who], yet, 0)
        for who in waiting:
            self._set(t.units[who], yet, 1)
        if self._turn:
            self._set(t.units[self._turn], has, 0)
        if clock.turn:
            self._set(t.units[clock.turn], has, 1)
        self._turn, self._order = clock.turn, clock.order

    def _catch_up(self) -> None:
        t, layout, units = self.table, self._layout, self.table.units
        moved = []
        for event in t.since(self._seen):
            for change in event.changes:
                if type(change) is Set or type(change) is Link:
                    cause = change.field
                elif type(change) is Add or type(change) is Remove:
                    cause = change.condition
                    if cause in layout._conditions:
                        self._set(units[change.who], layout._conditions[cause], type(change) is Add)
                else:
                    cause = "at"
                if cause in layout._after:
                    for unit in [units[change.who]] if change.who else t.roster:
                        for column, read in layout._after[cause]:
                            self._set(unit, column, read(t, unit))
                elif cause == "at" or cause == "solid":
                    moved.append(units[change.who])
                elif cause == "marks":
                    self._read_marks(units[change.who])
        self._seen, self._offer = t.count, None
        if moved:
            self._place(moved)
        if t.clock.turn != self._turn or t.clock.order is not self._order:
            self._read_clock()

    def offer(self) -> Offer | None:
        """The pending decision's options."""
        decision = self.runner.decision
        if self.table.count != self._seen:
            self._catch_up()
        if self._offer is None and decision is not None:
            self._offer = Offer(self._sides[decision.side].numbering, self.table, decision)
        return self._offer

    def observe(self, who: str) -> dict[str, Array]:
        """The mask is all zeros unless the pending decision is this combatant's."""
        t, layout, decision, offer = self.table, self._layout, self.runner.decision, self.offer()
        unit = t.units[who]
        side = self._sides[unit.side]
        found, starts = side.numbers[:], side.starts
        found[layout._asked["round"]] = min(1, t.clock.round / t.setup.max_rounds)
        if t.setup.objectives:
            self._progress(found, side)
        self._relate(found, starts, unit)
        if decision is not None:
            self._ask(found, side, unit, decision)
        found[layout._me : layout._combatants] = found[
            starts[unit.index] : starts[unit.index] + len(self._column)
        ]
        for cell in self._cells[unit.index]:
            found[layout._plane["me"] + cell] = 1
        own = offer and decision and decision.unit is unit
        mask = offer.mask() if offer and own else np.zeros(layout.action_count, np.int8)
        return {"observation": np.frombuffer(found, np.float32), "action_mask": mask}

    def _progress(self, found: "array[float]", side: _Side) -> None:
        t, clock, asked = self.table, self.table.clock, self._layout._asked
        for number, objective in enumerate(t.setup.objectives):
            held = clock.progress[number] / (objective.rounds or 1) if clock.progress else 0
            share = clock.completed / objective.survive if objective.survive else held
            place = asked["own progress" if objective.side == side.name else "enemy progress"]
            found[place] = max(found[place], min(1, share))

    def _relate(self, found: "array[float]", starts: list[int], unit: Any) -> None:
        t, column = self.table, self._column
        across, down = column["x"], column["y"]
        x, y = found[starts[unit.index] + across], found[starts[unit.index] + down]
        # A row starts with dx and dy.
        for start in starts:
            found[start] = found[start + across] - x
            found[start + 1] = found[start + down] - y
        for other in t.foes_beside(unit):
            found[starts[other.index] + column["adjacent"]] = 1
        for who in (unit.grapple.holds, *unit.grapple.held_by):
            if who:
                found[starts[t.units[who].index] + column["partner"]] = 1

    def _ask(self, found: "array[float]", side: _Side, unit: Any, decision: Decision) -> None:
        t, layout, column, prompt = self.table, self._layout, self._column, decision.prompt
        found[layout._asked["own decision"]] = decision.unit is unit
        found[layout._kinds[prompt.kind]] = 1
        if prompt.topic in layout._topics:
            found[layout._topics[prompt.topic]] = 1
        found[side.starts[decision.unit.index] + column["chooser"]] = 1
        if prompt.secret:
            for event in self.runner.tail():
                if event.audience == side.name and type(event) is Chose and event.action != "fight":
                    what = "declared stance" if event.action == "stance" else "declared spell"
                    found[side.starts[t.units[event.who].index] + column[what]] = 1
        elif prompt.kind in ("reaction", "pick") and (other := other_party(t, decision)):
            found[side.starts[other.index] + column["subject"]] = 1
