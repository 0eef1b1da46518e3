"""Variations on a scenario."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..scenarios.loader import load
from ..scenarios.scenario import Scenario

Source = Scenario | str | os.PathLike[str] | Mapping[str, Any]
"""A scenario, or whatever `affray.load` takes. A loaded one has no groups left to count."""


def loaded(source: Source, set: Mapping[str, Any] | None = None) -> Scenario:
    if not isinstance(source, Scenario):
        return load(source, set)
    return replace(load(source.to_dict(), set), title=source.title) if set else source
