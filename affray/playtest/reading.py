"""What one battle's events add up to. Every battle of a playtest comes through here, so it is one pass."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any, Final, NamedTuple

from ..engine.changes import Add, Remove, Set
from ..engine.events import Chose, Defaulted, Event, LotsDrawn, Rolled, Spawned
from ..engine.runner import AnyTable
from ..scenarios.scenario import Scenario
from ..systems.common.events import Moved, Mustered, OrderSet, RoundBegan, RoundEnded, TurnBegan, WentOut
from ..systems.force.events import Damaged, Revealed, Unrolled
from ..systems.violence.events import Engaged, Exchanged, Injured
from .dialects import DIALECTS, EXCHANGE, FAILING, HELD, PRONE, VICTIMS_ROLL, Dialect, maneuver

FIGURES = TURNS, TURNS_HELD, TURNS_PRONE, DEALT, TAKEN, FELLED = range(6)
"""What is counted for each combatant."""

Used = dict[tuple[str, str], int]
"""A count by side and maneuver."""

_Attempt = tuple[str, tuple[str, str]]
"""The purpose of the roll that will decide it, if any will, and its side and maneuver."""

_QUIET: Final = frozenset((Moved, Defaulted, LotsDrawn, OrderSet, RoundEnded, Spawned, Revealed, Engaged))
"""Common events that touch nothing counted here."""


def _attempt(dialect: Dialect, side: str, topic: str, action: str) -> _Attempt | None:
    name = maneuver(topic, action)
    return (dialect.deciding.get(name, ""), (side, name)) if name else None


class Reading(NamedTuple):
    attack_rolls: int
    figures: list[int]
    """Each combatant's `FIGURES`, end to end."""
    chosen: Used
    succeeded: Used
    left: dict[str, float]
    """Each side's strength at the end, as a share of all its members' when unhurt."""
    low_point: tuple[float, float, int]
    """When the winner was farthest behind: its strength, its best rival's, and the round."""


class Reader:
    """Reads battles that all start from one table."""

    def __init__(self, scenario: Scenario, start: AnyTable) -> None:
        self._dialect = dialect = DIALECTS[scenario.ruleset]
        self._attacks = frozenset(scenario._game.attack_purposes)
        self._round = start.clock.round
        roster = start.roster
        self._sides = {unit.id: unit.side for unit in roster}
        self._places = {unit.id: unit.index * len(FIGURES) for unit in roster}
        self._postures = {
            (unit.id, name) for unit in roster for name in (HELD, PRONE) if name in unit.conditions
        }
        self._vigour = {
            unit.id: dialect.vigour(start.read(unit.id, dialect.gauge)) for unit in roster if not unit.out
        }
        self._strength = dict.fromkeys(scenario.sides, 0)
        for who, vigour in self._vigour.items():
            self._strength[self._sides[who]] += vigour
        self._unhurt = {
            unit.id: dialect.vigour(start.read(unit.id, dialect.ceiling) if dialect.ceiling else 0)
            for unit in roster
        }
        self._full = dict.fromkeys(scenario.sides, 0)
        for who, vigour in self._unhurt.items():
            self._full[self._sides[who]] += vigour
        self._attempts = lru_cache(maxsize=4096)(partial(_attempt, dialect))

    def read(self, events: Sequence[Event], winner: str | None) -> Reading:
        places, sides, attacks, attempts = self._places, self._sides, self._attacks, self._attempts
        gauge, vigour_of = self._dialect.gauge, self._dialect.vigour
        postures, vigour, strength = set(self._postures), dict(self._vigour), dict(self._strength)
        full, ceiling = dict(self._full), self._dialect.ceiling
        figures = [0] * (len(places) * len(FIGURES))
        chosen: Used = {}
        succeeded: Used = {}
        trying: dict[str, _Attempt] = {}
        attack_rolls, round_now, attacker = 0, self._round, ""
        low_point = (1.0, 1.0, round_now)

        def settle(who: str, purpose: str, worked: bool) -> None:
            attempt = trying.get(who)
            # A sweep calls for several stand rolls, and works if any fails.
            if attempt and attempt[0] == purpose and (worked or purpose != "stand"):
                del trying[who]
                if worked:
                    succeeded[attempt[1]] = succeeded.get(attempt[1], 0) + 1

        def weigh() -> None:
            nonlocal low_point
            if winner is not None:
                own, rival = strength[winner] / full[winner], 0.0
                for other in strength:
                    if other != winner and strength[other] > rival * full[other]:
                        rival = strength[other] / full[other]
                if rival - own > low_point[1] - low_point[0]:
                    low_point = own, rival, round_now

        def restate(who: str, now: int) -> None:
            side, change = sides[who], now - vigour[who]
            strength[side] += change
            vigour[who] = now
            if (change < 0) == (side == winner):
                weigh()

        weigh()
        event: Any
        for event in events:
            kind = type(event)
            if kind is Chose:
                action = event.action
                if action == "fight" or action == "pass":
                    continue
                who = event.who
                attempt = attempts(sides[who], event.topic, action)
                if attempt:
                    key = attempt[1]
                    chosen[key] = chosen.get(key, 0) + 1
                    if attempt[0]:
                        trying[who] = attempt
                        attacker = who
            elif kind is Rolled:
                purpose = event.purpose
                if purpose == "initiative":
                    continue
                if purpose in attacks:
                    attack_rolls += 1
                if event.band:
                    if purpose in VICTIMS_ROLL:
                        settle(event.target, purpose, event.band in VICTIMS_ROLL[purpose])
                    else:
                        settle(event.who, purpose, event.band not in FAILING)
            elif kind is TurnBegan:
                place = places[event.who]
                figures[place + TURNS] += 1
                if postures:
                    figures[place + TURNS_HELD] += (event.who, HELD) in postures
                    figures[place + TURNS_PRONE] += (event.who, PRONE) in postures
            elif kind is RoundBegan:
                round_now = event.round
            elif kind not in _QUIET:
                if kind is Damaged or kind is Injured:
                    harm = event.lost if kind is Damaged else 1
                    figures[places[event.who] + TAKEN] += harm
                    if event.by and sides[event.by] != sides[event.who]:
                        figures[places[event.by] + DEALT] += harm
                elif kind is WentOut and event.who in vigour:
                    restate(event.who, 0)
                    del vigour[event.who]
                    if event.by and sides[event.by] != sides[event.who]:
                        figures[places[event.by] + FELLED] += 1
                elif kind is Exchanged:
                    won = event.result != "level" and sides[event.winner] == sides.get(attacker)
                    settle(attacker, EXCHANGE, won)
                elif kind is Unrolled:
                    settle(event.who, "attack", True)
                elif kind is Mustered:
                    # Hit points that are dice have been rolled by now.
                    low_point = (1.0, 1.0, round_now)
                    weigh()
                for change in event.changes:
                    form = type(change)
                    if form is Set:
                        if change.field == gauge and change.who in vigour:
                            restate(change.who, vigour_of(change.value))
                        elif change.field == ceiling:
                            full[sides[change.who]] += change.value - self._unhurt[change.who]
                    elif form is Add and change.condition in (HELD, PRONE):
                        postures.add((change.who, change.condition))
                    elif form is Remove:
                        postures.discard((change.who, change.condition))
        left = {side: strength[side] / full[side] for side in strength}
        return Reading(attack_rolls, figures, chosen, succeeded, left, low_point)
