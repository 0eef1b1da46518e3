"""The kernel: world, dice, events, procedures, hooks, log, odds and grid. It knows no game."""

VERSION = "0.1.0"

GARBAGE = 20_000
"""The collector's threshold in a process of our own. A battle makes many tuples and hardly a cycle."""
