"""The creatures and scenarios that come with affray."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_HERE = Path(__file__).parent


@cache
def bestiary(ruleset: str) -> dict[str, dict[str, Any]]:
    if ruleset != "force":
        return {}
    entries = tomllib.loads((_HERE / "bestiary.toml").read_text("utf-8"))
    return {name: {"monster": True, **entry} for name, entry in entries.items()}


def bundled() -> dict[str, Path]:
    return {path.stem: path for path in sorted((_HERE / "bundled").glob("*.toml"))}
