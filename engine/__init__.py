"""The kernel: world, dice, events, procedures, hooks, log, odds and grid. It knows no game."""

VERSION = "0.1.0"
