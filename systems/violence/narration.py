"""How a referee tells a `violence` fight."""

from ..common.narration import Narrator, Phrases, several
from . import events as e

_RESULTS = {
    "level": "Neither gets the better of it.",
    "both-struck": "{who} wins by a hair, and both are struck.",
    "struck": "{who} wins, and {target} is struck.",
    "beaten": "{who} wins outright.",
    "unopposed": "{target} cannot fight back.",
}

_ROWS = {
    "shove": "{who} shoves {target}.",
    "go-to-ground": "{who} takes {target} to the ground.",
    "slam": "{who} slams {target}.",
    "pommel": "{who} drives a pommel into {target}.",
    "throw": "{who} throws {target}.",
    "joint-lock": "{who} goes for a joint lock on {target}.",
    "pin": "{who} bears {target} down.",
    "choke": "{who} goes for {target}'s throat.",
}


def _engaged(event: e.Engaged, n: Narrator) -> str:
    joined = ", ".join(map(n.name, event.joined))
    ending = f"; {joined} {'joins' if len(event.joined) == 1 else 'join'} in." if joined else "."
    return n.say("{who} attacks {target}", event.who, event.target) + ending


def _shield(event: e.ShieldHarmed, n: Narrator) -> str:
    return f"{n.name(event.who)}'s shield {'is gone' if event.broken else f'has {event.damage} damage'}."


def _fate(event: e.FateMet, n: Narrator) -> str:
    who = n.name(event.who)
    if event.fate == "critical":
        return f"{who} is critical, and {'is saved by a medic' if event.treated else 'dies untreated'}."
    return f"{who} is dead." if event.fate == "dead" else f"{who} is unconscious for {event.minutes} minutes."


PHRASES = Phrases(
    events={
        e.Engaged: _engaged,
        e.Exchanged: lambda v, n: n.say(_RESULTS.get(v.result, ""), v.winner, v.loser),
        e.Injured: lambda v, n: f"{n.name(v.who)} now has {several(v.injuries, 'Injury', 'Injuries')}.",
        e.ShieldHarmed: _shield,
        e.Blocked: lambda v, n: n.say("{who}'s shield turns the {means}.", v.who, means=v.weapon),
        e.Grappled: lambda v, n: n.say(_ROWS.get(v.row, ""), v.who, v.target),
        e.Unhorsed: lambda v, n: n.say("{who} is unhorsed.", v.who),
        e.Reloaded: lambda v, n: n.say("{who} reloads.", v.who),
        e.FateMet: _fate,
    },
    rolls={
        "initiative": "",
        "advantage": "",
        "disadvantage": "",
        "minutes": "",
        "melee": "{who} ({means})",
        "shot": "{who} shoots at {target} ({means})",
        "injury": "Injury Check for {who} ({means})",
        "shield": "Shield Check for {who} ({means})",
        "grapple": "{who} grapples",
        "fall": "{who} staggers",
        "break": "{who} wrenches the arm",
        "aftermath": "Aftermath for {who}",
    },
    bands={
        **{f"{side} {result}": "" for side in ("won", "lost") for result in _RESULTS},
        **{f"aftermath {fate}": "" for fate in ("dead", "critical", "unconscious")},
        "level": "",
        "down": "",
        "broken": "",
        "damaged": "",
        "injury": "an Injury",
        "holds": "and it holds",
        "hit": "a hit",
        "miss": "a miss",
        "shot shield": "into the shield",
        "fall yes": "and falls",
        "fall no": "but stays up",
        "break yes": "and it breaks",
        "break no": "but it holds",
    },
    choices={"release": "{who} lets go."},
    gained={
        "down": "{who} goes Down.",
        "fallen": "{who} falls, and is out of the fight.",
        "arm-locked": "{who}'s arm is locked.",
    },
    lost={"prone": "{who} stands up.", "disarmed": "{who} picks up the weapon."},
)
