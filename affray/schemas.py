"""JSON Schemas of scenarios, of events and of the server's messages, made from the types that read them."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, Literal, get_args

from msgspec import NODEFAULT, inspect, json, to_builtins

from .engine import logfile
from .engine.events import KERNEL_EVENTS, Event
from .scenarios import includes, loader
from .scenarios.bestiary import bestiary
from .scenarios.roster import Count
from .server import messages
from .server.operations import OPERATIONS
from .systems import RULESETS, game
from .systems.common.schema import AGENTS

Name = Literal["scenario", "events", "messages"]
NAMES: tuple[Name, ...] = get_args(Name)

Schema = dict[str, Any]

_HOME = "#/$defs/"
_DICE = r"^\s*(\d*[dD]\d+(\s*[+−-]\s*\d+)?|[+−-]?\s*\d+)\s*$"

_TABLES = {
    "weapon": "weapons",
    "off_hand": "weapons",
    "sidearm": "weapons",
    "missile": "missiles",
    "armor": "armor",
    "size": "sizes",
    "spells": "spells",
    "skill": "skills",
}
"""For a combatant's key, the table of rules that it names a row of. A scenario may add rows."""

_ABOUT = {
    "ruleset": "Which game this is.",
    "format": "The version of the scenario format.",
    "include": "Files of rules and creatures, by their paths from this one.",
    "rules": "Any of the rulebook's switches and numbers.",
    "creatures": "Stat blocks that combatants may use as their `base`.",
    "max_rounds": "After so many rounds the battle times out.",
    "map": "A row a line: . floor, # wall, ~ rough, o cover, ^ hazard, _ drop.",
    "objectives": "Ways to win without beating everyone.",
    "at": "[x, y], from the top left. By default the sides deploy facing each other.",
    "base": "A creature whose values stand wherever this one gives none.",
    "count": "So many of it, as ID-1, ID-2 and so on, placed around `at`.",
    "holds": "The id of the enemy that it starts out holding.",
}


def _limits(**limits: object) -> Schema:
    return {key: value for key, value in limits.items() if value is not None}


class _Writer:
    """From a type to what the loader takes for it, short of other spellings."""

    def __init__(self, words: Mapping[str, Schema]) -> None:
        self._words = words

    def any(self, info: inspect.Type, key: str = "", whole: bool = False, default: Any = None) -> Schema:
        match info:
            case inspect.Metadata():
                inner = self.any(info.type, key, whole, default) | (info.extra_json_schema or {})
                reads = (info.extra or {}).get("reads")
                if reads == "dice":
                    return {"type": ["string", "integer"], "pattern": _DICE, "examples": ["1d6", "2d8+1"]}
                return inner | self._words.get(key, {}) if reads == "name" else inner
            case inspect.UnionType():
                return {"anyOf": [self.any(each, key, whole, default) for each in info.types]}
            case inspect.NoneType():
                return {"type": "null"}
            case inspect.BoolType():
                return {"type": "boolean"}
            case inspect.IntType():
                return _limits(type="integer", minimum=info.ge, maximum=info.le)
            case inspect.StrType():
                return _limits(type="string", minLength=info.min_length, maxLength=info.max_length)
            case inspect.LiteralType():
                return {"enum": list(info.values)}
            case inspect.TupleType():
                size = len(info.item_types)
                return _limits(type="array", items=self.any(info.item_types[0]), minItems=size, maxItems=size)
            case inspect.VarTupleType():
                # A list is replaced and never merged, so what is in it must be whole. One needs no brackets.
                item = self.any(info.item_type, key, whole=True)
                many = _limits(type="array", items=item, minItems=info.min_length, maxItems=info.max_length)
                return {"anyOf": [many, item]}
            case inspect.DictType():
                return self._table(info, default or {})
            case inspect.StructType():
                return self.struct(info, whole, default or {})
        return {}

    def _table(self, info: inspect.DictType, rows: Mapping[str, Any]) -> Schema:
        row = self.any(info.value_type)
        if isinstance(info.key_type, inspect.LiteralType):
            named = dict.fromkeys(info.key_type.values, row)
            return {"type": "object", "properties": named, "additionalProperties": False}
        return {"type": "object", "properties": dict.fromkeys(rows, row), "additionalProperties": row}

    def struct(self, info: inspect.StructType, whole: bool, defaults: Mapping[str, Any]) -> Schema:
        properties = {}
        for field in info.fields:
            key = field.encode_name
            default = defaults.get(key, None if field.default is NODEFAULT else to_builtins(field.default))
            shown = None if isinstance(default, dict) else default
            about = _limits(description=_ABOUT.get(key), default=shown)
            properties[key] = about | self.any(field.type, key, whole, default)
        required = [field.encode_name for field in info.fields if field.required and whole]
        return _limits(
            type="object", properties=properties, required=required or None, additionalProperties=False
        )


def _struct(kind: Any, words: Mapping[str, Schema], defaults: Mapping[str, Any]) -> Schema:
    return _Writer(words).any(inspect.type_info(kind), default=defaults)


def _closed(words: Iterable[str]) -> Schema:
    return {"enum": list(words)}


def _of_ruleset(name: str) -> Schema:
    found = game(name)
    words = {
        key: {"examples": list(found.defaults[rows])}
        for key, rows in _TABLES.items()
        if rows in found.defaults
    }
    words["agent"] = _closed(AGENTS)
    if name == "force":
        from .systems.force.traits import SPECIALIZATIONS, TRAITS

        words |= {"traits": _closed(TRAITS), "specialization": _closed(SPECIALIZATIONS)}
    rules, creature = _struct(found.rules, {}, found.defaults), _struct(found.block, words, {})
    creature["properties"]["base"] = {
        "description": _ABOUT["base"],
        "type": "string",
        "examples": list(bestiary(name)),
    }
    count = {"description": _ABOUT["count"], **_struct(Count, {}, {})}
    combatant = creature | {
        "properties": creature["properties"] | {"count": count},
        "anyOf": [{"required": ["id", "side"]}, {"required": ["base"]}],
    }
    document = _struct(loader.Document, {}, {})
    top = document["properties"]
    top["$schema"] = {"type": "string"}
    top["ruleset"] = {"const": name}
    top["format"]["maximum"] = includes.FORMAT
    top["rules"] = {"description": _ABOUT["rules"], **rules}
    top["creatures"]["additionalProperties"] = creature
    top["combatants"] = {"type": "array", "minItems": 1, "items": combatant}
    top.update({key: rules["properties"][key] for key in found.setting})
    return document


def _scenario() -> Schema:
    return {
        "type": "object",
        "required": ["ruleset"],
        "properties": {"ruleset": {"description": _ABOUT["ruleset"], **_closed(RULESETS)}},
        "allOf": [
            {
                "if": {"required": ["ruleset"], "properties": {"ruleset": {"const": name}}},
                "then": {"$ref": _HOME + name},
            }
            for name in RULESETS
        ],
        "$defs": {name: _of_ruleset(name) for name in RULESETS},
    }


def _types(home: str, *more: Any) -> dict[str, Schema]:
    """These types and every event, by name. `Event` is any one of the events."""
    kinds = list(dict.fromkeys([*KERNEL_EVENTS, *(kind for name in RULESETS for kind in game(name).events)]))
    links, types = json.schema_components([*kinds, Event, *more], ref_template=home + "{name}")
    events = list(links[: len(kinds)])
    for link in events:
        event = types[link["$ref"].removeprefix(home)]
        event["required"] = list(dict.fromkeys(["type", "n", *event["required"]]))
        event["properties"]["n"] = {"type": "integer", "minimum": 0}
    types["Event"] = {
        "description": "Later releases add types. Any event's `changes` can be folded.",
        "anyOf": events,
    }
    return types


def message_types(home: str) -> dict[str, Schema]:
    bodies = [kind for operation in OPERATIONS.values() for kind in (operation.request, operation.reply)]
    return _types(home, *bodies, messages.Failure)


def _messages() -> Schema:
    types = message_types(_HOME)
    tag = {"description": "Anything, to be sent back with the reply.", "type": ["string", "number", "null"]}
    requests = []
    for name, operation in OPERATIONS.items():
        body = types[operation.request.__name__]
        place = (
            {"battle": {"type": "string"}, "token": {"type": ["string", "null"]}}
            if operation.on_battle
            else {}
        )
        requests.append(
            body
            | {
                "title": name,
                "description": f"{operation.summary} Its result is a {operation.reply.__name__}.",
                "properties": {"id": tag, "op": {"const": name}, **place, **body["properties"]},
                "required": ["op", *(["battle"] if place else []), *body["required"]],
            }
        )
    results = [
        {"$ref": _HOME + name} for name in dict.fromkeys(each.reply.__name__ for each in OPERATIONS.values())
    ]
    types["Request"] = {"oneOf": requests}
    types["Reply"] = {
        "type": "object",
        "properties": {"id": tag, "result": {"anyOf": results}, "error": {"$ref": f"{_HOME}Problem"}},
        "oneOf": [{"required": ["id", "result"]}, {"required": ["id", "error"]}],
    }
    return {"anyOf": [{"$ref": f"{_HOME}Request"}, {"$ref": f"{_HOME}Reply"}], "$defs": types}


def _events() -> Schema:
    return {"$ref": f"{_HOME}Event", "$defs": _types(_HOME)}


@cache
def schema(name: Name) -> Schema:
    version, title, body = {
        "scenario": (includes.FORMAT, "An affray scenario", _scenario),
        "events": (logfile.FORMAT, "An event of an affray battle", _events),
        "messages": (messages.PROTOCOL, "A line to or from `affray serve --stdio`", _messages),
    }[name]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$id": f"urn:affray:{name}:{version}",
        "title": title,
        "version": version,
        **body(),
    }
