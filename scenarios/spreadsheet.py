"""A roster from a spreadsheet: a row with a `side` is a combatant, and one without is a creature."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec import inspect

from affray.engine.errors import ScenarioError, suggest
from affray.engine.files import read_text

from .conform import key_spelling, type_info
from .faults import Faults
from .source import MOST_BYTES, Source, spelled

_REMARKS = ("note", "notes", "comment", "comments", "remarks", "description")
_MOST_TITLE_ROWS = 20
_ATTACK = re.compile(
    r"(?P<name>.+?)\s+(?P<damage>\d*d\d+(?:\s*[+-]\s*\d+)?|\d+)(?P<rest>(?:[\s()]+(?:grab|energy|[x×]\s*\d\d?))*)[\s)]*",
    re.IGNORECASE,
)

Columns = dict[str, tuple[tuple[str, ...], bool]]
Rows = list[tuple[int, list[str]]]


def _columns(block: type) -> Columns:
    """By the spelling of its heading: the key that a column fills, and whether that is a list."""
    columns: Columns = {name: ((name,), False) for name in ("base", "count", "x", "y")}
    info = type_info(block)
    assert isinstance(info, inspect.StructType)
    for field in info.fields:
        kinds = field.type.types if isinstance(field.type, inspect.UnionType) else (field.type,)
        if isinstance(field.type, inspect.StructType):
            for inner in field.type.fields:
                for heading in (f"{field.name} {inner.name}", f"{inner.name} {field.name}"):
                    columns[spelled(heading)] = (field.name, inner.name), False
        else:
            columns[spelled(field.name)] = (
                (field.name,),
                any(isinstance(each, inspect.VarTupleType) for each in kinds),
            )
    return columns


def _heading(cell: str) -> str:
    return key_spelling(cell.replace(".", " "))


def _table(text: str, label: str, columns: Sequence[str]) -> Rows:
    """The rows from the heading on, each with its line, under whichever separator finds the most headings."""
    best: tuple[int, Rows] = 0, []
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            rows = [
                (reader.line_num, [cell.strip() for cell in row]) for row in reader if "".join(row).strip()
            ]
        except csv.Error as error:
            raise ScenarioError(
                f"{label}, line {reader.line_num}: this is not a CSV file ({error})"
            ) from None
        for start, (_, row) in enumerate(rows[:_MOST_TITLE_ROWS]):
            headings = [_heading(cell) for cell in row]
            score = sum(heading in columns for heading in headings)
            if score > best[0] and ("id" in headings or "name" in headings):
                best = score, rows[start:]
    if not best[1]:
        raise ScenarioError(
            f"{label}: no row of headings was found; a roster needs an `id` or a `name` column"
        )
    return best[1]


def _routine(cell: str) -> list[Any]:
    """`claw 1d8 grab x2; bite 1d8`."""
    attacks: list[Any] = []
    for part in _items(cell):
        found = _ATTACK.fullmatch(part[:200])
        if not found:
            raise ValueError(f"{part[:60]!r} is not an attack; write them like `claw 1d8 grab x2; bite 1d8`")
        rest = found["rest"].lower()
        attack = {
            "name": found["name"],
            "damage": found["damage"],
            "grab": "grab" in rest,
            "energy": "energy" in rest,
        }
        attacks += [attack] * int(re.sub(r"\D", "", rest)[:2] or 1)
    return attacks


def _items(cell: str) -> list[str]:
    return [item.strip() for item in re.split(r"[,;|\n]", cell) if item.strip()]


def _value(key: tuple[str, ...], listed: bool, cell: str) -> Any:
    if key == ("routine",):
        return _routine(cell)
    if listed:
        return _items(cell)
    if key[0] in ("id", "name", "side", "at", "holds", "group"):
        return cell
    # Spreadsheets write 3 as 3.0 or 3,00, and guard +2 with an apostrophe. Three zeros could be thousands.
    return re.sub(r"^([+−-]?\d+)[.,]0{1,2}$", r"\1", cell.removeprefix("'"))


def read_roster(file: Path, block: type, faults: Faults) -> Source:
    """As the data of an included file, with the line of each row."""
    label, columns = str(file), _columns(block)
    (top, headings), *rows = _table(read_text(file, MOST_BYTES, ScenarioError), label, list(columns))
    names = [_heading(cell) for cell in headings]
    for place, (cell, name) in enumerate(zip(headings, names, strict=True)):
        if name and name not in _REMARKS and name not in columns:
            faults.add_at(
                f"{label}, line {top}", f"there is no column {cell[:60]!r}; {suggest(name, columns)}"
            )
        elif name in columns and columns[name] in [columns.get(each) for each in names[:place]]:
            faults.add_at(f"{label}, line {top}", f"the column {cell!r} is given twice")
    source = Source(label, {"creatures": {}, "combatants": []}, file=file)
    source.lines = {}
    for line, cells in rows:
        if cells == headings:
            continue
        entry: dict[str, Any] = {}
        for place, cell in enumerate(cells):
            name = names[place] if place < len(names) else ""
            if cell and not name:
                faults.add_at(f"{label}, line {line}", f"{cell[:60]!r} stands under no heading")
            elif cell not in ("", "-", "–") and name in columns:
                key, listed = columns[name]
                try:
                    (entry.setdefault(key[0], {}) if key[1:] else entry)[key[-1]] = _value(key, listed, cell)
                except ValueError as error:
                    faults.add_at(f"{label}, line {line}, {name}", str(error))
        if entry:
            _enter(source, line, entry, faults)
    return source


def _enter(source: Source, line: int, entry: dict[str, Any], faults: Faults) -> None:
    place = f"{source.label}, line {line}"
    if "x" in entry or "y" in entry:
        entry["at"] = [entry.pop("x", ""), entry.pop("y", "")]
    who = entry.pop("id", None) or spelled(entry.get("name", ""))
    if not who:
        faults.add_at(place, "the row has no id or name")
    elif "side" in entry:
        source.lines["combatants", len(source.data["combatants"])] = line
        source.data["combatants"].append({"id": who, **entry})
    elif spelled(who) in source.data["creatures"]:
        faults.add_at(place, f"the creature {who!r} is given twice")
    else:
        source.lines["creatures", spelled(who)] = line
        source.data["creatures"][spelled(who)] = entry
