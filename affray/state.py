"""The public part of a board."""

from typing import Any

from .engine.board import Board
from .engine.changes import BATTLE

State = dict[str, dict[str, Any]]

_SHOWN = (
    *("name", "side", "at", "span", "conditions", "out", "holds"),
    *("hp", "max_hp", "cb", "max_cb", "inside"),
    *("injuries", "shield", "shield_damage", "mounted"),
)


def public_state(board: Board) -> State:
    """The fields that programs may rely on. The rest is the rules' bookkeeping, and may change."""
    return {
        who: {name: fields[name] for name in _SHOWN if name in fields}
        for who, fields in board.items()
        if who != BATTLE
    }
