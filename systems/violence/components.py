"""The state of a `violence` combatant, and the plain questions that rules ask of it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from affray.engine.components import Component, Unit
from affray.engine.decisions import Menu
from affray.engine.table import Table

from .rules import Rules
from .statblock import Roll, StatBlock


class Wounds(Component):
    injuries: int = 0
    arm_broken: bool = False


class Gear(Component):
    skill: int = 0
    shield: bool = False
    shield_damage: int = 0
    mounted: bool = False
    unloaded: bool = False


class Edge(NamedTuple):
    """A bonus that a grapple earned against one foe."""

    target: str
    name: str
    bonus: int
    last_round: int


class Grapple(Component):
    holds: str | None = None
    held_by: tuple[str, ...] = ()
    choke_round: int = 0
    """The round at whose end one who is choking goes Down."""
    edges: tuple[Edge, ...] = ()


class Turn(Component):
    acted_in: int = -1
    """The last round in which it used its action."""


@dataclass(frozen=True, slots=True)
class Sheet:
    block: StatBlock
    actions: Menu[Any, Rules]
    advantages: dict[Roll, tuple[str, ...]]
    disadvantages: dict[Roll, tuple[str, ...]]


class Fighter(Unit, eq=False):
    sheet: Sheet
    wounds: Wounds
    gear: Gear
    grapple: Grapple
    turn: Turn


Field = Table[Fighter, Rules]

FATES = ("dead", "critical", "unconscious")
"""What the aftermath makes of one who is Down, worst first."""


class Arm(NamedTuple):
    name: str
    reach: int
    lethality: int
    harms_shields: bool


def has(unit: Fighter, condition: str) -> bool:
    return condition in unit.status.conditions


def able(unit: Fighter) -> bool:
    """V2.3."""
    conditions = unit.status.conditions
    return not conditions or not (unit.status.out or "pinned" in conditions or "choking" in conditions)


def partner(unit: Fighter) -> str | None:
    """The other end of its hold."""
    return unit.grapple.holds or (unit.grapple.held_by[0] if unit.grapple.held_by else None)


def empty_handed(unit: Fighter) -> bool:
    return has(unit, "disarmed") or has(unit, "arm-locked")


def arm(t: Field, unit: Fighter) -> Arm:
    name = "unarmed" if unit.status.conditions and empty_handed(unit) else unit.sheet.block.weapon
    weapon = t.rules.weapons[name]
    grasp = weapon if unit.gear.shield else weapon.two_hands or weapon
    return Arm(name, grasp.reach, grasp.lethality, weapon.harms_shields)
