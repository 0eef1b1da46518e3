"""What can be wrong with a `force` stat block, beyond the types of its fields."""

from collections.abc import Sequence

from ..common.schema import Fault, known
from .enlist import OUT
from .rules import Rules, at_least
from .statblock import StatBlock
from .traits import SPECIALIZATIONS, TRAITS

_STARTING = ("prone", "grappled", "restrained", "helpless", "winded", "disarmed", "stance", "airborne", *OUT)
_EARNED = ("misdirected", "swallowed", "weapon-stuck")


def names_known(block: StatBlock, rules: Rules, fault: Fault) -> bool:
    found = [
        known(fault, ("size",), "size", block.size, rules.sizes),
        known(fault, ("armor",), "armor", block.armor, rules.armor),
        *(known(fault, ("spells",), "spell", name, rules.spells) for name in block.spells),
        *(known(fault, ("traits",), "trait", name, TRAITS) for name in block.traits),
        *(
            known(fault, ("specialization",), "specialization", name, SPECIALIZATIONS)
            for name in block.specializations
        ),
    ]
    for key in ("weapon", "off_hand", "sidearm"):
        if (name := getattr(block, key)) is not None:
            found.append(known(fault, (key,), "weapon", name, rules.weapons))
    return all(found)


def check_block(block: StatBlock, rules: Rules, fault: Fault) -> None:
    weapon = rules.weapons[block.weapon]
    off_hand = rules.weapons[block.off_hand] if block.off_hand else None
    spent = (
        block.hr_slots + block.fr_slots + ("shield-interpose" in block.traits) * rules.defense.interpose_slots
    )
    conditions = block.conditions
    problems = [
        (
            "shield",
            weapon.two_handed and block.shield,
            f"a {block.weapon} takes two hands, so there is no shield",
        ),
        (
            "off_hand",
            weapon.two_handed and off_hand,
            f"a {block.weapon} takes two hands, so there is no off hand",
        ),
        (
            "off_hand",
            off_hand and (off_hand.two_handed or off_hand.range),
            "an off-hand weapon is a one-handed melee weapon",
        ),
        (
            "routine",
            block.routine and block.weapon != "unarmed" and not weapon.range,
            "give a `routine` or a melee `weapon`, not both",
        ),
        (
            "attacks",
            block.routine and block.attacks and not weapon.range,
            "a `routine` sets the number of attacks",
        ),
        (
            "skill_slots",
            block.skill_slots is not None and spent > block.skill_slots,
            f"{spent} slots are spent, but it has only {block.skill_slots}",
        ),
        (
            "specialization",
            block.specializations and not at_least(block.mastery.weapon, "skilled"),
            'a specialization needs mastery = { weapon = "skilled" } or better',
        ),
        (
            "traits",
            "shield-interpose" in block.traits and "bastion" not in block.specializations,
            'shield-interpose needs specialization = "bastion"',
        ),
        (
            "max_hp",
            isinstance(block.hp, int) and block.hp > (block.max_hp or block.hp),
            "it is less than `hp`",
        ),
        ("max_cb", block.max_cb is not None and (block.cb or 0) > block.max_cb, "it is less than `cb`"),
        ("cb", "winded" in conditions and block.cb, "one who is winded has 0 Combat Breath"),
        ("conditions", "airborne" in conditions and not block.fly, "one who is airborne needs a `fly` speed"),
        (
            "conditions",
            "airborne" in conditions and any(name in conditions for name in ("prone", *OUT)),
            "one who is prone or out cannot be airborne",
        ),
        (
            "conditions",
            "disarmed" in conditions and block.weapon == "unarmed",
            "it has no weapon to have dropped",
        ),
    ]
    for key, wrong, message in problems:
        if wrong:
            fault((key,), message)
    for name in conditions:
        if name in _EARNED:
            fault(
                ("conditions",), f"a fight cannot start with {name!r}, which needs somebody to have caused it"
            )
        else:
            known(fault, ("conditions",), "condition", name, _STARTING)


def check_hold(block: StatBlock, held: StatBlock | None, holders: Sequence[StatBlock], fault: Fault) -> None:
    if held and holders:
        fault(("holds",), f"it is held by {holders[0].id}, and so can hold nobody (F8.2)")
    if held and any(name in block.conditions for name in ("restrained", "helpless")):
        fault(("holds",), "one who is restrained or helpless can hold nobody")
    if "grappled" in block.conditions and not holders:
        fault(("conditions",), f'nobody holds it; give its holder holds = "{block.id}"')
