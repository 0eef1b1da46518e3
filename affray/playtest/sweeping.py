"""Sweeping one or two values, and tuning one to a win rate."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any, Unpack

from ..engine.errors import AffrayError
from ..seeds import MOST_BITS
from ..shares import percent
from .bench import Bench, Settings, require_some
from .intervals import Estimate, mean, rate
from .layout import Block, Curves, Table, Text, counted, span
from .results import Failures, Study, finished
from .tally import Score
from .trials import Trial, jobs_for, side_of
from .variants import Source, loaded, written

MOST_POINTS = 400


@dataclass(frozen=True)
class Point:
    values: dict[str, Any]
    battles: int
    wins: dict[str, int]
    draws: int
    timeouts: int
    failed: int
    win_rate: Estimate
    rounds: Estimate


def _point(values: dict[str, Any], score: Score, side: str) -> Point:
    return Point(
        values,
        score.battles,
        score.wins,
        score.endings["draw"],
        score.endings["timeout"],
        score.failures.count,
        rate(score.wins[side], score.battles),
        mean(score.rounds.items()),
    )


@dataclass(frozen=True, kw_only=True)
class Sweep(Study):
    points: list[Point]

    def _axes(self) -> dict[str, list[Any]]:
        """Each path with its values, which need not hash."""
        return {
            path: list({written(point.values[path]): point.values[path] for point in self.points}.values())
            for path in self.points[0].values
        }

    def _table(self) -> Table:
        others = [
            name
            for name in ("draws", "timeouts", "failed")
            if any(getattr(each, name) for each in self.points)
        ]
        paths = [".\n".join(path.rsplit(".", 1)) for path in self._axes()]
        return Table(
            [*paths, f"{self.side}\nwin", "95% interval", *others, "rounds"],
            [
                [
                    *map(written, each.values.values()),
                    *(percent(each.win_rate.value), span(each.win_rate)),
                    *(f"{getattr(each, name):,}" for name in others),
                    f"{each.rounds.value:.1f}",
                ]
                for each in self.points
            ],
            (),
        )

    def _curves(self, target: float | None = None) -> Curves:
        (path, values), *second = self._axes().items()
        names = [written(value) for value in second[0][1]] if second else [self.side]
        curves = [
            (name, [point.win_rate for point in self.points[place :: len(names)]])
            for place, name in enumerate(names)
        ]
        caption = f"How often {self.side} win, with 95% intervals"
        caption += f"; a line for each {second[0][0]}" if second else ""
        shown = [value if type(value) in (int, float) else written(value) for value in values]
        return Curves(caption, path, f"{self.side} win", shown, curves, target)

    def _body(self) -> Iterator[Block]:
        yield self._curves()
        yield self._table()

    def _records(self) -> Iterator[Sequence[object]]:
        sides = list(dict.fromkeys(side for point in self.points for side in point.wins))
        yield (
            *self._axes(),
            *("battles", *(f"{side} wins" for side in sides), "draws", "timeouts", "failed"),
            *("win_rate", "low", "high", "rounds"),
        )
        for each in self.points:
            yield (
                *(value if type(value) in (int, float) else written(value) for value in each.values.values()),
                *(
                    each.battles,
                    *(each.wins.get(side, 0) for side in sides),
                    each.draws,
                    each.timeouts,
                    each.failed,
                ),
                *(*each.win_rate, each.rounds.value),
            )


@dataclass(frozen=True, kw_only=True)
class Tuning(Sweep):
    path: str
    target: float
    value: Any
    """Of those tried, the one nearest to the target."""
    win_rate: Estimate
    """At that value, on fresh seeds. The search would flatter the value that it picked."""
    check_seed: int | None
    """The seed of that run. None if Ctrl-C came first, and the rate is the search's own."""
    reachable: bool

    @property
    def passed(self) -> bool:
        return super().passed and self.reachable

    def _body(self) -> Iterator[Block]:
        found, target = self.win_rate, f"{100 * self.target:g}%"
        setting = f"{self.path}={written(self.value)}"
        if not self.reachable and not self.partial:
            yield Text(
                f"Both ends of the range fall on one side of {target}. Widen it, or sweep it.", "warning"
            )
        yield Text(
            f"Nearest to {target}: {setting}, where {self.side} win {percent(found.value)} ({span(found)}).",
            "lead",
        )
        yield self._curves(self.target)
        yield self._table()
        rates = [point.win_rate for point in self.points]
        steps = [(b.low > a.high) - (b.high < a.low) for n, a in enumerate(rates) for b in rates[n + 1 :]]
        if 1 in steps and -1 in steps:
            yield Text(
                "The rate both rises and falls, so the search may have missed a better value.", "warning"
            )
        if self.check_seed is not None:
            yield Text(
                f"The table is the search. The answer's rate is from a fresh run, seed {self.check_seed}.",
                "note",
            )


def _checked(vary: Mapping[str, Sequence[Any]], most: int) -> None:
    if not 1 <= len(vary) <= most:
        raise AffrayError(f"vary {'one value' if most == 1 else 'one or two values'}, not {len(vary)}")
    for path, values in vary.items():
        if isinstance(values, str) or not isinstance(values, Sequence) or not values:
            raise AffrayError(f"{path} needs a list or a range of values to try")


def sweep(
    source: Source,
    vary: Mapping[str, Sequence[Any]],
    *,
    set: Mapping[str, Any] | None = None,
    side: str | None = None,
    **settings: Unpack[Settings],
) -> Sweep:
    """A side's win rate at each value of one path, or at each pair of values of two."""
    bench = Bench(settings)
    _checked(vary, 2)
    if (size := prod(map(len, vary.values()))) > MOST_POINTS:
        raise AffrayError(
            f"that is {counted(size, 'point')}, and a sweep has {MOST_POINTS} at most; take longer steps"
        )
    axes = [{written(value): value for value in values}.values() for values in vary.values()]
    grid = [dict(zip(vary, values, strict=True)) for values in product(*axes)]
    scenarios = [loaded(source, {**(set or {}), **values}) for values in grid]
    side = side_of(side, scenarios)
    with bench:
        trial = Trial(jobs_for(scenarios, bench.seed, bench.agents), side).run(bench)
    require_some(trial.battles)
    points = [_point(values, score, side) for values, score in zip(grid, trial.scores, strict=True)]
    return finished(Sweep(**trial.head(bench), points=points))


def tune(
    source: Source,
    vary: Mapping[str, Sequence[Any]],
    target: float,
    *,
    set: Mapping[str, Any] | None = None,
    side: str | None = None,
    **settings: Unpack[Settings],
) -> Tuning:
    """The value of one path at which a side wins nearest to `target`, a share such as 0.7.

    It halves the list of values at each step, so the rate should only rise along it, or only fall.
    """
    bench = Bench(settings)
    _checked(vary, 1)
    if not 0 <= target <= 1:
        raise AffrayError(f"a target is a share from 0 to 1, not {target}")
    [(path, values)] = vary.items()
    low, high = 0, len(values) - 1
    ends = [loaded(source, {**(set or {}), path: values[place]}) for place in (low, high)]
    side = side_of(side, ends)
    trials: dict[int, Trial] = {}

    def fought(place: int, seed: int) -> Trial:
        scenario = loaded(source, {**(set or {}), path: values[place]})
        job = jobs_for([scenario, *ends], seed, bench.agents)[0]
        return Trial([job], side_of(side, [scenario])).run(bench, f"Trying {place + 1} of {len(values)}")

    def excess(place: int) -> float:
        if place not in trials:
            trials[place] = fought(place, bench.seed)
        return trials[place].win_rate(0).value - target

    with bench:
        straddled = excess(low) * excess(high) <= 0
        while straddled and high - low > 1 and not bench.interrupted:
            middle = (low + high) // 2
            low, high = (low, middle) if excess(low) * excess(middle) <= 0 else (middle, high)
        tried = sorted(place for place in trials if trials[place].battles)
        require_some(len(tried))
        best = min(tried, key=lambda place: abs(excess(place)))
        check_seed = (bench.seed + 1) % (1 << MOST_BITS)
        check = fought(best, check_seed)
    answer = check if check.battles else trials[best]
    found, every = answer.win_rate(0), [*trials.values(), check]
    totals: dict[str, Any] = {
        "failures": sum((each.failures for each in every), Failures()),
        **{name: sum(each.unended()[name] for each in every) for name in ("draws", "timeouts")},
    }
    return finished(
        Tuning(
            **answer.head(bench) | totals,
            points=[_point({path: values[place]}, trials[place].scores[0], side) for place in tried],
            path=path,
            target=target,
            value=values[best],
            win_rate=found,
            check_seed=check_seed if check.battles else None,
            reachable=straddled or found.low <= target <= found.high,
        )
    )
