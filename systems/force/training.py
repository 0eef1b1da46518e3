"""Training between battles (F10.6)."""

from collections.abc import Mapping
from fractions import Fraction

from .rules import Rank, Training, at_least


def chance(rules: Training, base: Fraction, rank: Rank, partner: Rank | None) -> Fraction:
    if partner is not None and at_least(partner, rank):
        return base
    return base * rules.unpartnered_percent / 100


def iron_body_lacks(rules: Training, motes: Mapping[str, str], days: float, hours_a_day: float) -> list[str]:
    needs = {
        "the Knowledge Arcana Mote at Magical Engineering": motes.get("knowledge-arcana")
        == "magical-engineering",
        "a Meditation Mote": "meditation" in motes,
        f"{rules.iron_body_days} days": days >= rules.iron_body_days,
        f"{rules.iron_body_hours} hours a day": hours_a_day >= rules.iron_body_hours,
    }
    return [need for need, met in needs.items() if not met]
