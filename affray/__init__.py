"""An event-sourced tabletop combat simulator. The names here are its public API; see docs/python.md."""

from .battle import Battle
from .chances import Odds, odds
from .engine import VERSION as __version__
from .engine.decisions import Decision
from .engine.errors import AffrayError, AgentError, IllegalAction, OddsBudgetError, ReplayError, ScenarioError
from .engine.events import Event, Outcome
from .engine.streams import Rng
from .replays import Replay, RewoundWarning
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
    "RewoundWarning",
    "Rng",
    "Scenario",
    "ScenarioError",
    "View",
    "__version__",
    "load",
    "odds",
]
