"""The components that the kernel itself reads, and the handle that caches them."""

from typing import Any

from msgspec import Struct


class Component(Struct, gc=False):
    """Only the reducer writes one. Values are immutable, and field names are unique in a ruleset."""


class Clock(Component):
    """The battle's own state."""

    round: int = 0
    completed: int = 0
    """Rounds that have ended."""
    phase: str = "muster"
    """The system that runs next, unless work is pending."""
    pending: tuple[str, ...] = ()
    """Systems with work left over. The one of highest priority runs first."""
    order: tuple[str, ...] = ()
    turn: str = ""
    progress: tuple[int, ...] = ()
    """A count for each objective."""
    over: bool = False


class Body(Component):
    at: tuple[int, int] = (0, 0)
    span: int = 1
    """Squares a side."""
    solid: bool = True
    """Whether it takes up its squares."""


class Conditions(Component):
    conditions: tuple[str, ...] = ()
    out: bool = False


class Unit(Struct, eq=False):
    """One entity, with a cached reference to each component. A ruleset's subclass adds its own."""

    id: str
    side: str
    name: str
    index: int
    """Its place in scenario order."""
    sheet: Any
    """What the ruleset worked out from the stat block. It is not state."""
    hooks: dict[Any, tuple[Any, ...]]
    square: int
    """`body.at` as the grid numbers it."""
    body: Body
    status: Conditions

    def __repr__(self) -> str:
        return f"<{self.id}>"


FIRST_COMPONENT = Unit.__struct_fields__.index("body")
