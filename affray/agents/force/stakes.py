"""One currency for wounds, kills and lost turns.

A side's strength is its staying power times its hitting power. A deed is worth the fraction of each
that it takes from the enemy, so a blow at one who is dangerous and nearly dead is worth the most.
"""

from typing import Final

from ...engine.dice import Dice
from ...engine.events import add_up
from ...systems.force import defence
from ...systems.force.arms import first_arm, melee_arm
from ...systems.force.attacks import shot_terms
from ...systems.force.fighter import Arm, Field, Fighter
from ...systems.force.posture import HELPLESS
from ...systems.force.rolls import attack_terms
from ..chance import SURE, WHOLE, wound
from ..goals import prizes
from .profiles import hit_chance, profiles

_ON_ACCOUNT: Final = 60
"""The percentage of a combatant's hitting power that its wounds pay for; the rest comes with the kill."""
_TURN: Final = 18 * WHOLE // 10
"""Harm takes both staying power and, nearly as fast, hitting power."""


class Stakes:
    """The prices of one moment, as one side sees them."""

    __slots__ = ("hitting", "prizes", "profiles", "side", "staying", "t")

    def __init__(self, t: Field, side: str) -> None:
        self.t, self.side = t, side
        self.profiles = profiles(t.setup)
        self.prizes = prizes(t) if t.setup.objectives else {}
        our_hp = their_hp = our_blows = their_blows = 1
        for unit, profile in zip(t.roster, self.profiles, strict=True):
            if unit.out:
                continue
            threat = self.threat(unit) if profile.casts else profile.armed
            if unit.side == side:
                our_hp += unit.health.hp * profile.hardness
                our_blows += threat
            else:
                their_hp += unit.health.hp * profile.hardness
                their_blows += threat
        self.staying = their_hp, our_hp
        """The enemy's and then this side's, as is `hitting`."""
        self.hitting = their_blows, our_blows

    def threat(self, unit: Fighter) -> int:
        profile = self.profiles[unit.index]
        return (profile.armed + profile.magic) // 2 if len(unit.kit.spent) < profile.casts else profile.armed

    def rounds_left(self) -> int:
        """Thousandths of the rounds that this side needs to win, or of six if that is less."""
        return min(6 * SURE, SURE * self.staying[0] // self.hitting[1])

    def _parts(self, unit: Fighter) -> tuple[int, int]:
        """The worth of each of its hit points as staying power, and of all its hitting power."""
        ours, profile = unit.side == self.side, self.profiles[unit.index]
        share = WHOLE * (self.threat(unit) if profile.casts else profile.armed) // self.hitting[ours]
        return WHOLE * profile.hardness // self.staying[ours], share + self.prizes.get(unit.id, 0)

    def life(self, unit: Fighter) -> int:
        """The worth of putting it out."""
        point, share = self._parts(unit)
        return point * unit.health.hp + share

    def harm(self, unit: Fighter, taken: int, fatal: int = 0) -> int:
        """The worth of so many thousandths of its hit points, with that chance of its death."""
        point, share = self._parts(unit)
        paid = _ON_ACCOUNT * taken // (unit.health.hp or 1) + (100 - _ON_ACCOUNT) * fatal
        return (point * taken + share * paid // 100) // SURE

    def damage(self, unit: Fighter, thrown: Dice, bonus: int) -> int:
        return self.harm(unit, *wound(thrown, bonus, self.t.rules.attacks.least_damage, unit.health.hp))

    def deed(self, unit: Fighter, threat: int) -> int:
        """The worth of one of its actions that does this much."""
        return min(2 * WHOLE, _TURN * threat // self.staying[unit.side != self.side])

    def turn(self, unit: Fighter) -> int:
        """The worth of one of its turns."""
        return self.deed(unit, self.threat(unit)) + self.prizes.get(unit.id, 0) // 8

    def blow(self, unit: Fighter, foe: Fighter, arm: Arm, edge: int = 0) -> int:
        t = self.t
        if HELPLESS in foe.conditions:
            hit = SURE
        else:
            lead = add_up(attack_terms(t, unit, foe, arm.to_hit)) - add_up(defence.ac(t, unit, foe))
            hit = hit_chance(t.rules, lead + edge)
        return (
            hit
            * self.damage(foe, arm.dice, add_up(arm.damage) - (0 if arm.energy else foe.ratings.av))
            // SURE
        )

    def attack(self, unit: Fighter, foe: Fighter, edge: int = 0) -> int:
        """All the blows of one action."""
        blows = len(unit.sheet.blows)
        if blows == 1:
            return self.blow(unit, foe, first_arm(unit), edge)
        return sum(
            [self.blow(unit, foe, arm, edge) for blow in range(blows) if (arm := melee_arm(unit, blow))]
        )

    def shot(self, unit: Fighter, foe: Fighter, arm: Arm) -> int:
        t = self.t
        hit = hit_chance(t.rules, add_up(shot_terms(t, unit, foe, arm)) - add_up(defence.ac(t, unit, foe)))
        return hit * self.damage(foe, arm.dice, add_up(arm.damage) - foe.ratings.av_missile) // SURE
