"""What an observation says of a combatant in each ruleset, scaled so that usual values are near 0 to 1."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ..engine.dice import Dice
from ..engine.runner import AnyTable
from ..systems.force.arms import missile_arm
from ..systems.force.rules import RANKS
from ..systems.violence.components import arm

Reader = Callable[[AnyTable, Any], float]


class Features(NamedTuple):
    fixed: dict[str, Reader]
    """What no rule changes in a battle."""
    changing: tuple[str, ...]
    read: Callable[[AnyTable, Any], tuple[float, ...]]
    """Those that change, all in one call, since this is on the path of every step."""
    lapses: Callable[[AnyTable, Any], object]
    """Whether a new round may have changed them, with no event about the combatant."""
    tags: tuple[str, ...]
    """Flags, beyond the conditions."""
    tagged: Callable[[Any], list[str]]
    """The flags that are up. Any that this version does not know are left out."""


def _mean(dice: Dice) -> float:
    return dice.count * (dice.sides + 1) / 2 + dice.bonus


def _rating(name: str, scale: int) -> Reader:
    return lambda t, unit: getattr(unit.ratings, name) / scale


def _mastery(track: str) -> Reader:
    return lambda t, unit: RANKS.index(getattr(unit.sheet.block.mastery, track)) / 5


def _trait(name: str) -> Reader:
    return lambda t, unit: name in unit.sheet.block.traits or name in unit.sheet.block.specializations


def _read_force(t: AnyTable, unit: Any) -> tuple[float, ...]:
    health, turn, missile = unit.health, unit.turn, missile_arm(unit)
    return (
        health.hp / 50,
        health.hp / max(1, health.max_hp),
        unit.breath.cb / 10,
        missile.range[2] / 100 if missile and missile.range else 0,
        bool(turn.casting),
        turn.blow / 4,
        turn.swooped,
        turn.idle / 3,
        unit.grapple.lifting,
        unit.grapple.escape / 4,
    )


def _read_violence(t: AnyTable, unit: Any) -> tuple[float, ...]:
    gear, weapon, edges = unit.gear, arm(t, unit), unit.grapple.edges
    return (
        unit.wounds.injuries / 4,
        weapon.reach / 3,
        weapon.lethality / 4,
        gear.shield,
        gear.shield_damage / 4,
        gear.mounted,
        gear.unloaded,
        unit.wounds.arm_broken,
        unit.turn.acted_in == t.clock.round,
        bool(edges) and any(edge.last_round >= t.clock.round for edge in edges),
    )


def _missile(t: AnyTable, unit: Any, name: str) -> float:
    return getattr(t.rules.missiles[unit.sheet.block.missile], name) if unit.sheet.block.missile else 0


_RATINGS = (
    "level",
    "hr",
    "hr_missile",
    "fr",
    "ac",
    "armor_ac",
    "fd",
    "resist",
    "insight",
    "av",
    "av_missile",
)
_TRAITS = (
    *("adhesive-grip", "brute-push", "chop-til-you-drop", "club-smash", "constrictor", "crushing-weight"),
    *("flying-snatch", "hard-to-pin", "immense", "improved-grab", "iron-body", "shield-interpose"),
    *("soft-style", "stomp", "swallow-whole", "swarm", "tail-sweep"),
    *("hafted-guard", "bastion", "flowing-deflection"),
)

FORCE = Features(
    fixed={
        **{name: _rating(name, 20) for name in _RATINGS},
        **{name: _rating(name, 60) for name in ("speed", "fly")},
        "size": lambda t, unit: unit.size.rank / 5,
        "attacks": lambda t, unit: len(unit.sheet.blows) / 4,
        "damage": lambda t, unit: (
            sum(_mean(b.dice) + sum(dict(b.damage).values()) for b in unit.sheet.blows) / 20
        ),
        **{
            f"{track} mastery": _mastery(track) for track in ("weapon", "feint", "wrestling", "force_defense")
        },
        **{name: _trait(name) for name in _TRAITS},
    },
    changing=(
        *("hp", "hp share", "cb", "range", "casting", "attacks made", "swooped", "idle aloft"),
        *("lifting", "escape modifier"),
    ),
    read=_read_force,
    lapses=lambda t, unit: False,
    tags=(
        *("braced", "caught breath", "chains paid", "misstep", "opening", "parting blow", "set-up"),
        *("steel-wall", "steel wall used", "swift shove", "warding-wield", "wrong-footed"),
    ),
    tagged=lambda unit: [mark.name for mark in unit.marks.marks],
)

VIOLENCE = Features(
    fixed={
        "skill": lambda t, unit: unit.gear.skill / 5,
        "injured at": lambda t, unit: (t.rules.armor[unit.sheet.block.armor].injury or 0) / 20,
        "down at": lambda t, unit: t.rules.armor[unit.sheet.block.armor].down / 20,
        "heavy armor": lambda t, unit: t.rules.armor[unit.sheet.block.armor].heavy,
        "range": lambda t, unit: _missile(t, unit, "range") / 100,
        "missile lethality": lambda t, unit: _missile(t, unit, "lethality") / 4,
        "speed": lambda t, unit: (
            (t.rules.speed.on_foot if (own := unit.sheet.block.speed) is None else own) / 60
        ),
        "skilled grappler": lambda t, unit: unit.sheet.block.skilled_grappler,
        "melee advantages": lambda t, unit: len(unit.sheet.advantages["melee"]) / 2,
        "melee disadvantages": lambda t, unit: len(unit.sheet.disadvantages["melee"]) / 2,
    },
    changing=(
        *("injuries", "reach", "lethality", "shield", "shield damage", "mounted", "unloaded"),
        *("arm broken", "acted", "upper hand"),
    ),
    read=_read_violence,
    lapses=lambda t, unit: unit.turn.acted_in >= 0 or unit.grapple.edges,
    tags=(),
    tagged=lambda unit: [],
)
