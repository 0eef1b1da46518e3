"""The creatures and scenarios that come with affray."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from affray.systems import game

from .conform import conform

_HERE = Path(__file__).parent


@cache
def bestiary(ruleset: str) -> dict[str, dict[str, Any]]:
    if ruleset != "force":
        return {}
    entries = tomllib.loads((_HERE / "bestiary.toml").read_text("utf-8"))
    block = game(ruleset).block
    return {
        name: conform({"monster": True, **entry}, block, _broken, False) for name, entry in entries.items()
    }


def _broken(path: object, message: str) -> None:
    raise ValueError(f"the bestiary is broken at {path}: {message}")


def bundled() -> dict[str, Path]:
    return {path.stem: path for path in sorted((_HERE / "bundled").glob("*.toml"))}
