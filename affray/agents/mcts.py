"""Monte Carlo search over the tactician's short list, for either game."""

from math import isqrt

from ..engine.decisions import Decision
from ..engine.errors import AgentError
from ..engine.runner import Runner
from ..engine.streams import Rng
from ..view import View
from .chance import WHOLE, best
from .force.tactician import Tactician as ForceTactician
from .goals import headway
from .strata import Batch, StratifiedDice
from .violence.tactician import Tactician as ViolenceTactician
from .weigher import Weigher

_GUIDES: dict[str, Weigher] = {"force": ForceTactician(), "violence": ViolenceTactician()}

_TRIFLES = ("warding-wield", "interpose")
"""Decisions that a search would not make better."""

_BATCH = 8
_WIDTH = 4
_EXTRA_TURNS = 3
_MOST_TURNS = 12
"""A simulation plays a turn for everyone standing and a few more, up to this many."""
_PLAUSIBLE = 35
"""The percentage of the best score that an action or an Intention needs to be tried at all."""
_DOUBT = 40
"""The percentage of a standard error by which a rival must lead the tactician's own choice."""


class Mcts:
    """Tries its best few options on forks with fresh dice, and plays each on for a few turns.

    All options meet the same dice. Those that fall behind are dropped, and the budget goes to the rest.
    """

    def __init__(self, simulations: int = 96) -> None:
        if type(simulations) is not int or simulations < 0:
            raise AgentError(f"mcts needs a whole number of simulations, 0 or more, not {simulations!r}")
        self.simulations = simulations
        """The most that it spends on one decision."""

    def choose(self, view: View, decision: Decision, rng: Rng) -> str | tuple[str, str]:
        guide = _GUIDES[view.ruleset]
        rivals = self._short_list(guide, view, decision, rng)
        habit, left = rivals[0], self.simulations
        results: dict[str, list[int]] = {action: [] for action in rivals}
        while len(rivals) > 1 and left >= len(rivals) * _BATCH:
            left -= len(rivals) * _BATCH
            batch = Batch(rng.randrange(1 << 32), _BATCH)
            for action in rivals:
                results[action] += [_simulate(guide, view, action, batch, each) for each in range(_BATCH)]
            rivals = [habit, *_survivors(results[habit], {action: results[action] for action in rivals[1:]})]
        if not results[habit]:
            return habit
        leads = [(_lead(results[action], results[habit], -_DOUBT), action) for action in rivals[1:]]
        choice = best([(0, habit), *(each for each in leads if each[0] > 0)], rng)
        outlook = 50 + 50 * sum(results[choice]) // (WHOLE * len(results[choice]))
        return choice, f"outlook {outlook}% after {self.simulations - left} simulations"

    def _short_list(self, guide: Weigher, view: View, decision: Decision, rng: Rng) -> list[str]:
        """The tactician's choice first."""
        habit = guide.choose(view, decision, rng)
        # Two who each waited for the other to step in would wait for ever.
        late = decision.kind == "move" and 2 * view.round > view._table.setup.max_rounds
        if late or decision.topic in _TRIFLES:
            return [habit]
        scored = guide.weigh(view._table, decision, rng, widely=True)
        rng.shuffle(scored)
        scored.sort(key=lambda each: -each[0])
        if decision.kind != "move":
            scored = [each for each in scored if 100 * each[0] >= _PLAUSIBLE * scored[0][0]]
        width = min(_WIDTH, self.simulations // _BATCH)
        return list(dict.fromkeys([habit, *(action for _, action in scored)]))[: max(1, width)]


def _lead(results: list[int], standard: list[int], errors: int) -> int:
    """The mean gain over the standard on the same dice, plus a percentage of its standard error."""
    gains = [result - other for result, other in zip(results, standard, strict=True)]
    mean = sum(gains) // len(gains)
    error = isqrt(sum([(gain - mean) ** 2 for gain in gains])) // len(gains)
    return mean + error * errors // 100


def _survivors(standard: list[int], rivals: dict[str, list[int]]) -> list[str]:
    """Those that may yet beat the standard, without the worst of them unless it is the only one."""
    hopes = {action: _lead(results, standard, 30) for action, results in rivals.items()}
    alive = sorted((action for action in rivals if hopes[action] > 0), key=lambda action: -hopes[action])
    return alive[: max(1, len(rivals) - 1)]


def _simulate(guide: Weigher, view: View, action: str, batch: Batch, number: int) -> int:
    """How the side stands a few turns after the action, from -WHOLE to WHOLE."""
    seed = batch.seed + number
    with view.fork(seed) as fork:
        runner = fork._runner
        t = runner.table
        t.dice = StratifiedDice(batch, number, t.clock)
        horizon = min(_MOST_TURNS, len(t.standing()) + _EXTRA_TURNS)
        runner.choose(action)
        turn, turns = (t.clock.round, t.clock.turn), 0
        while (decision := runner.decision) is not None:
            if turn != (t.clock.round, t.clock.turn):
                turn, turns = (t.clock.round, t.clock.turn), turns + bool(t.clock.turn)
                if turns > horizon:
                    break
            rng = Rng(f"{seed}\0{decision.unit.id}", t.clock.round)
            runner.choose(best(guide.weigh(t, decision, rng), rng))
        return _standing(guide, runner, view.side)


def _standing(guide: Weigher, runner: Runner, side: str) -> int:
    if runner.outcome is not None:
        winner = runner.outcome.winner
        return 0 if winner is None else WHOLE if winner == side else -WHOLE
    ours, theirs = guide.strength(runner.table, side)
    standing = WHOLE * (ours - theirs) // (ours + theirs or 1) + headway(runner.table, side)
    return max(-WHOLE, min(WHOLE, standing))
