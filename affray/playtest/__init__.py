"""Many battles, and what they add up to. The names here are public; see docs/playtest.md."""

from .comparing import compare
from .days import day
from .ranking import rulings, weights
from .results import Interrupted, Result
from .running import playtest
from .sweeping import sweep
from .tuning import tune

__all__ = ["Interrupted", "Result", "compare", "day", "playtest", "rulings", "sweep", "tune", "weights"]
