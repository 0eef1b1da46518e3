"""`run`, `replay` and `verify`."""

from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter
from msgspec import json as fast_json

from ..battle import Battle
from ..engine.events import Event
from ..engine.logfile import as_data
from ..replays import Replay, as_text, narrate
from .options import (
    DEFAULT_SCENARIO,
    Agents,
    Explain,
    Json,
    ScenarioName,
    Seed,
    Sets,
    agents_from,
    scenario_from,
)
from .output import diagnose, say, say_json

ReplayFile = Annotated[Path, Parameter(help="A replay, as `run --out` writes it.")]

_STYLES = {"heading": "1;4", "turn": "1", "text": "", "working": "2", "result": "1"}


def _tell(record: Replay, explain: bool, json: bool) -> None:
    """`run` tells its battle from the replay too, so the two cannot differ."""
    outcome = record.outcome
    if json:
        ending = {
            name: outcome and getattr(outcome, name) for name in ("winner", "ending", "reason", "casualties")
        }
        say_json({"seed": record.seed, **ending, "rounds": record.rounds, "state": record.state()})
        return
    say(f"{record.title} ({record.ruleset}, seed {record.seed})", "1")
    told = False
    for line in narrate(record.ruleset, record.events, explain):
        if line.style == "result" and not told:
            told = True
            say()
        say(as_text(line), _STYLES[line.style])
    if outcome is None:
        say("\nThe battle was saved here, unfinished.", "1")


def run(
    scenario: ScenarioName = DEFAULT_SCENARIO,
    /,
    *,
    seed: Seed = None,
    agents: Agents = (),
    sets: Sets = (),
    out: Annotated[Path | None, Parameter(help="Write the replay here.")] = None,
    explain: Explain = False,
    json: Json = False,
) -> None:
    """Fight one battle, and tell it."""
    loaded = scenario_from(scenario, sets)
    battle = Battle(loaded, seed)
    diagnose("battle began", scenario=scenario, seed=battle.seed)
    outcome = battle.run(agents_from(loaded, agents))
    diagnose(
        "battle ended", scenario=scenario, seed=battle.seed, ending=outcome.ending, events=len(battle.events)
    )
    # Told last: a reader that closes the pipe early must not cost the file.
    if out:
        battle.save(out)
    _tell(Replay(battle._encoded().decode()), explain, json)


def replay(file: ReplayFile, /, *, explain: Explain = False, json: Json = False) -> None:
    """Tell a recorded battle, from its events alone."""
    _tell(Replay.open(file), explain, json)


def _data(event: Event | None) -> dict[str, Any] | None:
    return None if event is None else as_data(event)


def verify(file: ReplayFile, /, *, json: Json = False) -> int:
    """Run a replay's choices again under today's rules, and name the first event that differs."""
    record = Replay.open(file)
    found = record.verify()
    recorded, replayed = (_data(found.recorded), _data(found.replayed)) if found else (None, None)
    if json:
        difference = found and {
            "n": found.n,
            "recorded": recorded,
            "replayed": replayed,
            "reason": found.reason,
        }
        say_json({"verified": found is None, "events": len(record.events), "difference": difference})
    elif found is None:
        say(f"{file}: all {len(record.events)} events come out the same.")
    else:
        keys = (
            [key for key in {**recorded, **replayed} if recorded.get(key) != replayed.get(key)]
            if recorded and replayed
            else []
        )
        say(f"{file}, line {found.n + 2}: event {found.n} differs{' in ' + ', '.join(keys) if keys else ''}.")
        say(f"  recorded: {fast_json.encode(recorded).decode() if recorded else 'nothing more'}")
        instead = fast_json.encode(replayed).decode() if replayed else f"nothing, because {found.reason}"
        say(f"  replayed: {instead}")
    return int(found is not None)
