"""An event-sourced tabletop combat simulator. The names here are its public API; see docs/python.md."""

from importlib import import_module as _import_module
from types import ModuleType as _ModuleType

from .battle import Battle
from .chances import Odds, odds
from .engine import VERSION as __version__
from .engine.decisions import Decision
from .engine.errors import AffrayError, AgentError, IllegalAction, OddsBudgetError, ReplayError, ScenarioError
from .engine.events import Event, Outcome
from .engine.rng import Rng
from .replays import Replay, ReplayWarning, RewoundWarning
from .scenarios.loader import load
from .scenarios.scenario import Scenario
from .view import Agent, View

__all__ = [
    "AffrayError",
    "Agent",
    "AgentError",
    "Battle",
    "Decision",
    "Event",
    "IllegalAction",
    "Odds",
    "OddsBudgetError",
    "Outcome",
    "Replay",
    "ReplayError",
    "ReplayWarning",
    "RewoundWarning",
    "Rng",
    "Scenario",
    "ScenarioError",
    "View",
    "__version__",
    "load",
    "odds",
]

_ON_DEMAND = ("envs", "house", "playtest", "testing", "training", "viewer")


def __getattr__(name: str) -> _ModuleType:
    """These modules are imported when first used, so that `import affray` is quick and needs no extra."""
    if name in _ON_DEMAND:
        return _import_module(f".{name}", __name__)
    raise AttributeError(f"module 'affray' has no attribute {name!r}")
