"""`playtest`."""

import csv as csv_format
import io
import os
import sys
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from .. import seeds
from ..chances import wilson
from ..engine.files import WholeFile
from ..playtest.rows import Job, Row
from ..pool import results
from .options import (
    DEFAULT_SCENARIO,
    POSITIVE,
    Agents,
    Json,
    ScenarioName,
    Seed,
    Sets,
    agents_from,
    scenario_from,
)
from .output import percent, say, say_json, say_table


def playtest(
    scenario: ScenarioName = DEFAULT_SCENARIO,
    /,
    *,
    battles: Annotated[int, Parameter(help="How many to fight.", validator=POSITIVE)] = 1000,
    seed: Seed = None,
    workers: Annotated[
        int | None, Parameter(help="Processes. Default: one a core.", validator=POSITIVE)
    ] = None,
    agents: Agents = (),
    sets: Sets = (),
    csv: Annotated[Path | None, Parameter(help="Write one row a battle here.")] = None,
    json: Json = False,
) -> None:
    """Fight many battles, and give win rates with 95% intervals."""
    loaded = scenario_from(scenario, sets)
    job = Job(loaded, seeds.checked(seed), agents_from(loaded, agents))
    played = results(job.play, battles, workers or os.cpu_count() or 1)
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import track

        played = iter(track(played, "Fighting", battles, console=Console(stderr=True), transient=True))
    endings: Counter[str] = Counter()
    wins = dict.fromkeys(loaded.sides, 0)
    totals = dict.fromkeys(("turns", "attack_rolls", "events"), 0)
    with ExitStack() as stack:
        writer = None
        if csv:
            file = stack.enter_context(WholeFile(csv)).file
            writer = csv_format.writer(stack.enter_context(io.TextIOWrapper(file, "utf-8", newline="")))
            writer.writerow(Row._fields[:-1])
        for row in played:
            endings[row.ending] += 1
            if row.winner is not None:
                wins[row.winner] += 1
            for name in totals:
                totals[name] += getattr(row, name)
            if writer:
                writer.writerow(f"'{c}" if isinstance(c, str) and c[0] in "=+-@" else c for c in row[:-1])
    counts = {"draws": endings["draw"], "timeouts": endings["timeout"]}
    if json:
        say_json({"battles": battles, "seed": job.seed, "wins": wins, **counts, "totals": totals})
        return
    say(f"{loaded.title}: {battles:,} battles, seed {job.seed}\n")
    table = [
        [name, n, percent(n / battles), " to ".join(map(percent, wilson(n / battles, battles)))]
        for name, n in [*wins.items(), *counts.items()]
    ]
    say_table(["outcome", "battles", "rate", "95% interval"], table, right=[1, 2])
