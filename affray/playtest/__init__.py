"""Many battles, and what they add up to. The names here are public; see docs/playtest.md."""

from .intervals import Estimate
from .report import Report
from .results import Interrupted, Result
from .running import playtest

__all__ = ["Estimate", "Interrupted", "Report", "Result", "playtest"]
