"""Files as users stored them in format 1, and in `expected/` what each held when it was written.

Neither is ever edited or recorded anew. If one stops opening, affray needs a migration.
"""

import json
from pathlib import Path

FOLDER = Path(__file__).parent / "format-1"


def expected(name):
    return json.loads((FOLDER / "expected" / f"{name}.json").read_text("utf-8"))


def _cut_down(found, kept):
    if isinstance(found, dict) and isinstance(kept, dict):
        return {key: _cut_down(found[key], kept[key]) for key in kept if key in found}
    if isinstance(found, list | tuple) and isinstance(kept, list) and len(found) == len(kept):
        return list(map(_cut_down, found, kept))
    return found


def assert_holds(found, kept):
    """Equal, but for the keys that a later release may add."""
    assert _cut_down(found, kept) == kept, "what users stored must open whole; see docs/compatibility.md"
