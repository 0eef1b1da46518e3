"""From a `violence` stat block to a combatant, and what can be wrong with one."""

from collections.abc import Sequence
from typing import get_args

from affray.engine.ruleset import Entrant

from ..common.schema import Fault, known
from .components import Sheet
from .rules import Rules
from .statblock import Factor, Factors, Roll, StatBlock

_OF_A_HOLD = ("grappled", "pinned", "choking")
_STARTING = ("prone", "moving", "disarmed", "arm-locked", "shield-damaged", "down", "fallen", *_OF_A_HOLD)


def check_block(block: StatBlock, rules: Rules, fault: Fault) -> bool:
    """Returns whether every name in it is known."""
    found = [
        known(fault, ("weapon",), "weapon", block.weapon, rules.weapons),
        known(fault, ("armor",), "armor", block.armor, rules.armor),
        block.missile is None or known(fault, ("missile",), "missile", block.missile, rules.missiles),
        isinstance(block.skill, int) or known(fault, ("skill",), "skill", block.skill, rules.skills),
        *(known(fault, ("conditions",), "starting condition", name, _STARTING) for name in block.conditions),
    ]
    if not all(found):
        return False
    if block.shield and rules.weapons[block.weapon].two_handed:
        fault(("shield",), f"a {block.weapon} takes two hands, so there is no shield")
    if not block.shield and (block.shield_damage or "shield-damaged" in block.conditions):
        fault(("shield_damage",), "there is no shield to be damaged; add shield = true")
    if block.mounted and "prone" in block.conditions:
        fault(("mounted",), "one who is prone is unhorsed")
    if "choking" in block.conditions and rules.armor[block.armor].heavy:
        fault(("conditions",), f"nobody in {block.armor} can be choked")
    return True


def check_hold(block: StatBlock, held: StatBlock | None, holders: Sequence[StatBlock], fault: Fault) -> None:
    if len(holders) + bool(held) > 1:
        fault(("holds",), f"it is in a hold with {holders[0].id} already, and nobody is in two (V5.3)")
    for name in _OF_A_HOLD:
        if name in block.conditions and not holders:
            fault(("conditions",), f'it is {name}, but nobody holds it; give its holder holds = "{block.id}"')


def _by_roll(factors: Factors) -> dict[Roll, tuple[str, ...]]:
    full = [Factor(factor) if isinstance(factor, str) else factor for factor in factors]
    return {roll: tuple(factor.name for factor in full if roll in factor.rolls) for roll in get_args(Roll)}


def enlist(block: StatBlock, rules: Rules) -> Entrant:
    damage = max(block.shield_damage, int("shield-damaged" in block.conditions))
    implied = {"shield-damaged": damage, "disarmed": "pinned" in block.conditions}
    out = "down" in block.conditions or "fallen" in block.conditions
    fields = {
        "span": 1,
        "skill": block.skill if isinstance(block.skill, int) else rules.skills[block.skill],
        "injuries": block.injuries,
        "shield": block.shield,
        "shield_damage": damage,
        "mounted": block.mounted,
        "choke_round": rules.grapple.choke_rounds if "choking" in block.conditions else 0,
        "conditions": sorted({*block.conditions, *(name for name, holds in implied.items() if holds)}),
        "out": out,
        "solid": not out,
    }
    sheet = Sheet(block, _by_roll(block.advantages), _by_roll(block.disadvantages))
    return Entrant(block.id, block.side, block.name or block.id, fields, sheet, {})
