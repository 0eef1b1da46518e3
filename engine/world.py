"""The live state of one battle, and the reducer that alone writes it."""

from collections.abc import Mapping
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from msgspec import convert, structs

from .board import Board, plain
from .changes import BATTLE, Add, Changes, Link, Place, Remove, Set
from .components import FIRST_COMPONENT, Body, Clock, Unit
from .store import Store

if TYPE_CHECKING:
    from .ruleset import Setup

U = TypeVar("U", bound=Unit)
R = TypeVar("R")

Slot = tuple[str, str]
"""A combatant's id and one of its fields."""

_BODY = frozenset(Body.__struct_fields__)
_INDEX = attrgetter("index")
_STIRRING = _BODY | {"conditions", "out", "completed"}


class World(Generic[U, R]):
    def __init__(self, setup: "Setup[U, R]", source: "World[U, R] | Board") -> None:
        """A world that copies another, or that is built from a board."""
        self.setup = setup
        self.rules = setup.rules
        self.grid = setup.grid
        self._homes = setup.ruleset.homes
        self.journal: list[tuple[str, str, Any]] = []
        """The old values of what has changed since the last boundary."""
        self.stirred = True
        """Whether something that could end the battle has changed."""
        self.memo: dict[Any, Any] = {}
        """Answers that hold until somebody moves."""
        self.roster: list[U] = []
        self.occupant: dict[int, int] = {}
        self.ranks: dict[str, int] = dict.fromkeys(setup.sides, 0)
        """The squares that each side stands on."""
        self.occupied = 0
        self.clock: Clock
        parts = self._copy(source) if isinstance(source, World) else self._build(source)
        self.units: dict[str, U] = {unit.id: unit for unit in self.roster}
        self.store = Store([(self.clock,), *parts])

    def _copy(self, source: "World[U, R]") -> list[list[Any]]:
        self.clock = structs.replace(source.clock)
        self.occupant = source.occupant.copy()
        self.ranks = source.ranks.copy()
        self.occupied = source.occupied
        kind = self.setup.ruleset.unit
        copied = []
        for unit in source.roster:
            values = structs.astuple(unit)
            parts = [part.__copy__() for part in values[FIRST_COMPONENT:]]
            self.roster.append(kind(*values[:FIRST_COMPONENT], *parts))
            copied.append(parts)
        return copied

    def _build(self, board: Board) -> list[list[Any]]:
        self.clock = convert(board[BATTLE], Clock)
        ruleset = self.setup.ruleset
        built = []
        for index, entrant in enumerate(self.setup.entrants):
            parts: list[Any] = [convert(board[entrant.id], kind) for kind in ruleset.components.values()]
            unit = ruleset.unit(
                entrant.id, entrant.side, entrant.name, index, entrant.sheet, entrant.hooks, 0, *parts
            )
            if not self.grid.contains(unit.body.at, unit.body.span):
                raise ValueError(f"{unit.id} is off the map")
            self.roster.append(unit)
            self._stand(unit)
            built.append(parts)
        return built

    def board(self) -> Board:
        """The state as plain data, as folding the log would give it."""
        board: Board = {BATTLE: {}}
        board.update({unit.id: {"name": unit.name, "side": unit.side} for unit in self.roster})
        for fields, components in zip(board.values(), self.store.entities(), strict=True):
            for component in components:
                fields.update(structs.asdict(component))
        result: Board = plain(board)
        return result

    def read(self, who: str, field: str) -> Any:
        return getattr(self._part(who, field), field)

    def _part(self, who: str, field: str) -> Any:
        return getattr(self.units[who], self._homes[field]) if who else self.clock

    def apply(self, changes: Changes) -> None:
        """The reducer."""
        for change in changes:
            who = change.who
            if type(change) is Set:
                field, value = change.field, change.value
                # Most changes are to the clock.
                if not who and field != "completed":
                    self.journal.append((who, field, getattr(self.clock, field)))
                    setattr(self.clock, field, value)
                    continue
            elif type(change) is Place:
                field, value = "at", change.at
            elif type(change) is Link:
                field, value = change.field, change.to
            elif type(change) is Add:
                field, value = (
                    "conditions",
                    tuple(sorted({*self.units[who].status.conditions, change.condition})),
                )
            elif type(change) is Remove:
                names = self.units[who].status.conditions
                field, value = "conditions", tuple([name for name in names if name != change.condition])
            else:
                raise TypeError("a combatant joins at a boundary, not inside a procedure")
            part = getattr(self.units[who], self._homes[field]) if who else self.clock
            self.journal.append((who, field, getattr(part, field)))
            if field not in _STIRRING:
                setattr(part, field, value)
                continue
            self.stirred = True
            if field in _BODY:
                self._lift(self.units[who])
                setattr(part, field, value)
                self._stand(self.units[who])
            else:
                setattr(part, field, value)

    def undo(self, journal: list[tuple[str, str, Any]]) -> None:
        """Go back to before the changes in a journal, which may be that of the world this one copies."""
        self.load({(who, field): old for who, field, old in reversed(journal)})
        self.journal.clear()

    def load(self, values: Mapping[Slot, Any]) -> None:
        """Jump to another state that the reducer has been in."""
        # All are lifted before any is set down, since one may take the place of another.
        movers = {who: self.units[who] for who, field in values if field in _BODY}
        for unit in movers.values():
            self._lift(unit)
        for (who, field), value in values.items():
            setattr(self._part(who, field), field, value)
        for unit in movers.values():
            self._stand(unit)

    def _lift(self, unit: U) -> None:
        if unit.body.solid:
            for square in self._toggle(unit):
                if self.occupant.get(unit.square + square) == unit.index:
                    del self.occupant[unit.square + square]

    def _stand(self, unit: U) -> None:
        unit.square = self.grid.square(unit.body.at)
        self.memo.clear()
        if unit.body.solid:
            for square in self._toggle(unit):
                self.occupant[unit.square + square] = unit.index

    def _toggle(self, unit: U) -> tuple[int, ...]:
        squares, shape = self.grid.shape(unit.body.span)
        footprint = shape << unit.square
        self.occupied ^= footprint
        self.ranks[unit.side] ^= footprint
        return squares

    def around(self, anchor: int, span: int) -> list[U]:
        """Everyone adjacent to a footprint, in scenario order."""
        occupant, roster = self.occupant, self.roster
        found = {occupant[square] for square in self.grid.ring(anchor, span) if square in occupant}
        return [roster[index] for index in sorted(found)]

    def foes_beside(self, unit: U) -> list[U]:
        found: list[U] | None = self.memo.get(unit.index)
        if found is None:
            found = self.memo[unit.index] = []
            if unit.body.solid:
                occupant, roster, side = self.occupant, self.roster, unit.side
                for square in self.grid.ring(unit.square, unit.body.span):
                    if (
                        square in occupant
                        and (other := roster[occupant[square]]).side != side
                        and other not in found
                    ):
                        found.append(other)
                found.sort(key=_INDEX)
        return found

    def allies_beside(self, unit: U) -> list[U]:
        return [other for other in self.around(unit.square, unit.body.span) if other.side == unit.side]

    def foes(self, unit: U) -> list[U]:
        """Every enemy on the grid."""
        return [other for other in self.roster if other.side != unit.side and other.body.solid]

    def standing(self) -> list[U]:
        return [unit for unit in self.roster if not unit.status.out]
