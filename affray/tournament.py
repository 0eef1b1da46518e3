"""A round robin of agents: every pair, in every arena, with sides swapped on the same seeds."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

from . import elo
from .agents import AgentChoice
from .battle import Battle
from .chances import wilson
from .engine.errors import AgentError
from .pool import Crew
from .scenarios.scenario import Scenario
from .seeds import row_seed

_CHUNK = 4
"""Few, because a searching agent takes seconds over a battle."""


class Arena(NamedTuple):
    name: str
    """As the command line gave it."""
    mirror: str | None
    """The side whose army fights its reflection."""
    scenario: Scenario

    @property
    def label(self) -> str:
        return self.name if self.mirror is None else f"{self.name} ({self.mirror})"


class Fixture(NamedTuple):
    arena: int
    seed: int
    first: str
    """The agent of the scenario's first side. The second has all the others."""
    second: str


class Bout(NamedTuple):
    fixture: Fixture
    winner: str | None
    ending: str
    rounds: int
    standing: float
    """The share of the winning side that is not out."""


@dataclass(frozen=True)
class Tournament:
    arenas: Sequence[Arena]
    agents: Mapping[str, AgentChoice | None]
    """By name. None plays as the scenario says."""
    seed: int
    seeds: int
    """How many each pair plays in each arena, twice over."""

    @cached_property
    def pairs(self) -> list[tuple[str, str]]:
        return list(combinations(self.agents, 2))

    def __len__(self) -> int:
        return 2 * self.seeds * len(self.pairs) * len(self.arenas)

    def fixture(self, index: int) -> Fixture:
        index, swapped = divmod(index, 2)
        index, pair = divmod(index, len(self.pairs))
        number, arena = divmod(index, len(self.arenas))
        one, other = self.pairs[pair]
        seed = row_seed(row_seed(self.seed, arena), number)
        return Fixture(arena, seed, other, one) if swapped else Fixture(arena, seed, one, other)

    def seats(self, fixture: Fixture) -> dict[str, str]:
        first, *others = self.arenas[fixture.arena].scenario.sides
        return {first: fixture.first, **dict.fromkeys(others, fixture.second)}

    def fight(self, fixture: Fixture) -> Battle:
        arena, seats = self.arenas[fixture.arena], self.seats(fixture)
        battle = Battle(arena.scenario, fixture.seed)
        try:
            battle.run({side: agent for side in seats if (agent := self.agents[seats[side]]) is not None})
        except AgentError as error:
            cast = " and ".join(f"{side}={name}" for side, name in seats.items())
            raise AgentError(f"{arena.label}, with {cast}: {error}") from error.__cause__
        return battle

    def bout(self, index: int) -> Bout:
        fixture = self.fixture(index)
        with self.fight(fixture) as battle:
            outcome = battle.outcome
            assert outcome is not None
            left = [not unit.out for unit in battle._runner.table.roster if unit.side == outcome.winner]
        winner = self.seats(fixture).get(outcome.winner or "")
        return Bout(fixture, winner, outcome.ending, outcome.rounds, sum(left) / max(1, len(left)))

    def play(self, workers: int | None) -> Iterator[Bout]:
        with Crew(workers) as crew:
            yield from crew.results(self.bout, len(self), _CHUNK)


def _match(one: str, other: str, bouts: Iterable[Bout]) -> dict[str, Any]:
    own = [bout for bout in bouts if {bout.fixture.first, bout.fixture.second} == {one, other}]
    wins, endings = Counter(bout.winner for bout in own), Counter(bout.ending for bout in own)
    decided = endings["victory"]
    return {
        "agent": one,
        "opponent": other,
        "battles": len(own),
        "wins": wins[one],
        "losses": wins[other],
        "draws": endings["draw"],
        "timeouts": endings["timeout"],
        "win_rate": wins[one] / decided if decided else None,
        "interval": [round(end, 6) for end in wilson(wins[one] / decided, decided)] if decided else None,
    }


def _ratings(names: Sequence[str], bouts: Sequence[Bout]) -> dict[str, dict[str, Any]]:
    """Best first. A draw or a timeout is half a point each."""
    points = {one: dict.fromkeys(names, 0.0) for one in names}
    for (_, _, first, second), winner, *_ in bouts:
        points[first][second] += 0.5 if winner is None else winner == first
        points[second][first] += 0.5 if winner is None else winner == second
    fitted = zip(names, elo.ratings([list(row.values()) for row in points.values()]), strict=True)
    rated = {
        name: {"rating": round(rating), "interval": [round(rating - half), round(rating + half)]}
        for name, (rating, half) in fitted
    }
    return {name: rated[name] for name in sorted(names, key=lambda name: -sum(points[name].values()))}


def summary(tournament: Tournament, bouts: Sequence[Bout]) -> dict[str, Any]:
    """The results as plain data. In each match, `agent` is the one with the higher rating."""
    ratings = _ratings(list(tournament.agents), bouts)
    pairs = list(combinations(ratings, 2))
    arenas = []
    for number, arena in enumerate(tournament.arenas):
        there = [bout for bout in bouts if bout.fixture.arena == number]
        about = {"scenario": arena.name, "mirror": arena.mirror, "ruleset": arena.scenario.ruleset}
        arenas.append(about | {"matches": [_match(*pair, there) for pair in pairs]})
    return {
        "seed": tournament.seed,
        "battles": len(bouts),
        "ratings": ratings,
        "matches": [_match(*pair, bouts) for pair in pairs],
        "scenarios": arenas,
    }


def notable(bouts: Sequence[Bout], ratings: Mapping[str, Mapping[str, Any]]) -> dict[str, Bout]:
    """Battles worth watching, by what makes them so. Of equals, the first played."""

    def odds_against(bout: Bout) -> int:
        loser = bout.fixture.second if bout.winner == bout.fixture.first else bout.fixture.first
        return int(ratings[loser]["rating"] - ratings[bout.winner or ""]["rating"])

    won = [bout for bout in bouts if bout.winner is not None]
    upsets = [bout for bout in won if odds_against(bout) > 0]
    found = {
        "upset": max(upsets, key=lambda bout: (odds_against(bout), bout.standing), default=None),
        "closest": min(won, key=lambda bout: (bout.standing, -bout.rounds), default=None),
        "quickest": min(won, key=lambda bout: (bout.rounds, -bout.standing), default=None),
        "longest": max(won, key=lambda bout: bout.rounds, default=None),
        "timeout": next((bout for bout in bouts if bout.ending == "timeout"), None),
    }
    return {why: bout for why, bout in found.items() if bout is not None}
