"""Plays a run's battles, here or in worker processes, and yields their rows in order."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ..agents import AgentChoice
from ..battle import Battle
from ..engine.events import Rolled
from ..scenarios.scenario import Scenario
from ..seeds import row_seed
from ..systems.common.events import TurnBegan


class Row(NamedTuple):
    battle: int
    seed: int
    winner: str | None
    ending: str
    rounds: int
    turns: int
    attack_rolls: int
    events: int
    casualties: dict[str, dict[str, int]]


@dataclass(frozen=True)
class Job:
    scenario: Scenario
    seed: int
    agents: Mapping[str, AgentChoice]

    def play(self, index: int) -> Row:
        seed = row_seed(self.seed, index)
        with Battle(self.scenario, seed) as battle:
            outcome = battle.run(self.agents)
            events = battle.events
        purposes = self.scenario._game.attack_purposes
        turns = attacks = 0
        for event in events:
            if type(event) is Rolled:
                attacks += event.purpose in purposes
            elif type(event) is TurnBegan:
                turns += 1
        return Row(
            index,
            seed,
            outcome.winner,
            outcome.ending,
            outcome.rounds,
            turns,
            attacks,
            len(events),
            outcome.casualties,
        )
