"""What reports must know of each game: its word for harm, and the roll that decides each maneuver."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Final

GONE: Final = ("dead", "fallen")
"""The fates of those who do not survive."""

HELD: Final = "grappled"
PRONE: Final = "prone"

EXCHANGE: Final = "exchange"
"""Stands for a roll's purpose where a whole opposed exchange decides."""

FAILING: Final = ("miss", "failure", "shield", "unharmed", "no")

VICTIMS_ROLL: Final = {"stand": ("failure",), "injury": ("injury", "down")}
"""Rolls that the victim makes, with the bands that mean the maneuver worked."""

_PLAIN: Final = ("move", "fight", "pass", "decline")


@dataclass(frozen=True)
class Dialect:
    harm: str
    gauge: str
    """The field that harm changes."""
    vigour: Callable[[Any], int]
    """From the gauge, what one who is still in the fight adds to its side's strength."""
    ceiling: str | None
    """The field that has the gauge's value when unhurt, unless that is 0."""
    fells: str
    fates: tuple[str, ...]
    deciding: Mapping[str, str]
    """The purpose of the roll that settles each maneuver. The rest cannot fail."""
    words: tuple[str, ...]
    """What else a battle can have had, beside the maneuvers above and what the scenario names."""


DIALECTS: Final = {
    "force": Dialect(
        "damage",
        "hp",
        int,
        "max_hp",
        "kills",
        ("dead", "fallen", "unconscious"),
        {
            **dict.fromkeys(("attack", "parting-blow", "chain", "feint-follow-up"), "attack"),
            **dict.fromkeys(("shove", "defensive-shove", "push-out"), "shove"),
            **dict.fromkeys(("wrestle", "takedown", "grip", "snatch"), "grip"),
            **dict.fromkeys(("stomp", "tail-sweep"), "stand"),
            **{word: word for word in ("trip", "grind", "escape", "feint", "throw", "disarm")},
            **{word: word for word in ("swallow", "launch", "cut-free", "free-weapon")},
            "shoot": "shot",
        },
        (
            *("stance", "declare-spell", "cast", "catch-breath", "warding-wield", "steel-wall"),
            *("withdraw", "stand", "pick-up", "release", "take-off", "land"),
            *("brace", "interpose", "vault", "slip", "step", "reversal"),
            *("restrained", "helpless", "misdirected", "winded", "disarmed", "swallowed", "airborne"),
            *("weapon-stuck", "natural-20", "hazard", "fall", "wall"),
        ),
    ),
    "violence": Dialect(
        "Injuries",
        "injuries",
        lambda injuries: 60 // (1 + injuries),
        None,
        "foes\nDowned",
        ("dead", "critical", "unconscious", "fallen", "injured"),
        {"attack": EXCHANGE, "shoot": "shot", "injure": "injury", "break": "break"},
        (
            *("grapple", "shove", "go-to-ground", "slam", "pommel", "throw", "joint-lock", "pin", "choke"),
            *("stand", "pick-up", "release", "reload", "down", "injury", "hazard", "fall"),
            *("pinned", "choking", "arm-locked", "disarmed", "shield-damaged", "shield-broken"),
        ),
    ),
}


def maneuver(topic: str, action: str) -> str:
    """The name that an option is counted under, or nothing for walking and for holding back."""
    word = action.partition(" ")[0]
    if word in _PLAIN:
        return ""
    if topic == "intention" and word == "cast":
        return "declare-spell"
    # A free attack goes by what granted it.
    return topic if word == "attack" and topic not in ("action", "next-attack") else word
