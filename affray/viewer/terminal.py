"""A board as lines of text: the map, and who is who on it."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ..engine.board import Board
from ..engine.changes import BATTLE
from ..systems.common.narration import several

OUT = "x"


def _labels(cast: Board) -> dict[str, str]:
    """A letter for the side and a number within it, so that sides differ without colour."""
    letters: dict[str, str] = {}
    counts: Counter[str] = Counter()
    labels = {}
    for who, fields in cast.items():
        side = str(fields.get("side"))
        if side not in letters:
            wanted = [*side.upper(), *"ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
            free = (each for each in wanted if "A" <= each <= "Z" and each not in letters.values())
            letters[side] = next(free, "Z")
        counts[letters[side]] += 1
        labels[who] = f"{letters[side]}{counts[letters[side]]}"
    return labels


def _facts(fields: dict[str, Any], labels: dict[str, str]) -> Iterator[str]:
    if "hp" in fields and not fields.get("out"):
        yield f"{fields['hp']}/{fields.get('max_hp')} HP"
        yield f"{fields.get('cb')}/{fields.get('max_cb')} CB"
    if fields.get("injuries"):
        yield several(fields["injuries"], "Injury", "Injuries")
    yield from map(str, fields.get("conditions", ()))
    for link in ("holds", "inside"):
        if fields.get(link):
            yield f"{link} {labels.get(str(fields[link]))}"


def _squares(fields: dict[str, Any], width: int, height: int) -> list[tuple[int, int]]:
    match fields:
        case {"at": [int(x), int(y)], "span": int(span)} if not fields.get("inside"):
            if fields.get("out"):
                return [(x, y)]
            return [(a, b) for a in range(x, min(x + span, width)) for b in range(y, min(y + span, height))]
    return []


def picture(map_text: str, board: Board) -> Iterator[str]:
    """The map in its own marks, with a label on each square that somebody takes up."""
    cast = {who: fields for who, fields in board.items() if who != BATTLE}
    labels, rows = _labels(cast), map_text.split("\n")
    across = max(map(len, rows))
    shown: dict[tuple[int, int], str] = {}
    for who, fields in sorted(cast.items(), key=lambda item: not item[1].get("out")):
        label = OUT if fields.get("out") else labels[who]
        shown |= dict.fromkeys(_squares(fields, across, len(rows)), label)
    width = max(len(str(across - 1)), *map(len, labels.values()), 1)
    margin = len(str(len(rows) - 1))
    yield " ".join([" " * margin, *(f"{x:>{width}}" for x in range(across))])
    for y, row in enumerate(rows):
        cells = (shown.get((x, y), mark * width if mark in "#_" else mark) for x, mark in enumerate(row))
        yield " ".join([f"{y:>{margin}}", *(f"{cell:>{width}}" for cell in cells)])
    yield ""
    for who, fields in cast.items():
        if not fields.get("out"):
            facts = ", ".join(_facts(fields, labels))
            name = f"{fields.get('name', who)} ({fields.get('side')})"
            yield f"{labels[who]:<{width}} {name}{': ' if facts else ''}{facts}"
    out = [
        f"{fields.get('name', who)} ({', '.join(_facts(fields, labels))})"
        for who, fields in cast.items()
        if fields.get("out")
    ]
    if out:
        yield f"{OUT:<{width}} {', '.join(out)}"
