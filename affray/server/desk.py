"""What each operation does. HTTP and stdio both come here."""

from collections.abc import Callable
from typing import Any

from msgspec import structs

from ..battle import Battle
from ..engine.decisions import tidy
from ..engine.events import Chose
from ..replays import narrate
from ..seeds import MOST_BITS
from . import messages as m
from . import stock
from .forecast import forecast
from .lobby import Lobby
from .match import Match, replay_text
from .refusals import Refusal
from .room import Room, in_lane
from .terms import Caller, Terms, check_owner, fresh_seed, players, side_of


def _changes(room: Room, side: str | None, since: int) -> dict[str, Any]:
    count = room.chronicle.count(side)
    since = min(since, count)
    events = room.chronicle.seen(side, since)
    reached = since + len(events)
    return {"battle": room.name, "events": events, "next": reached, "more": reached < count}


def update(room: Room, side: str | None, since: int) -> m.Update:
    return m.Update(**room.chronicle.position(side), **_changes(room, side, since))


def _overview(room: Room, side: str | None) -> dict[str, Any]:
    scenario, terms = room.match.battle.scenario, room.terms
    return room.chronicle.position(side) | {
        "battle": room.name,
        "next": room.chronicle.count(side),
        "title": scenario.title,
        "ruleset": scenario.ruleset,
        "map": list(scenario._setup.grid.rows),
        "objectives": scenario._data["objectives"],
        "sides": terms.sides,
        "undo": terms.undo,
        "referee": terms.referee,
    }


def _check_pending(room: Room, decision: int | None, side: str | None = None) -> None:
    room.check_present()
    pending = room.chronicle.pending
    if decision != (pending and pending.id):
        now = f"the pending one is {pending.id}" if pending else "the battle is over"
        raise Refusal("stale", f"decision {'null' if decision is None else decision} is not pending; {now}")
    if side and pending and pending.side != side:
        raise Refusal("forbidden", f"decision {decision} is for {pending.side}, and the token for {side}")


async def _open(lobby: Lobby, battle: Battle, terms: Terms, wait: float) -> m.Created:
    terms, tokens, owner = terms.issued()
    room = await lobby.open(Match(battle, terms))
    await room.agents_rest(wait)
    return m.Created(**_overview(room, None), tokens=tokens, owner=owner)


async def catalog(lobby: Lobby, request: m.Nothing) -> m.Catalog:
    return await in_lane(lobby.lanes.quick, stock.catalog)


async def create(lobby: Lobby, request: m.Create) -> m.Created:
    scenario = await in_lane(lobby.lanes.quick, lambda: stock.scenario(request.scenario, request.set))
    wanted = {scenario.sides[0]: m.PERSON} if request.sides is None else request.sides
    sides = players(dict.fromkeys(scenario.sides, m.SCRIPTED), wanted)
    terms = Terms(sides=sides, undo=request.undo, referee=request.referee)
    if request.seed is not None and terms.contested:
        raise Refusal("forbidden", "seed: the server picks the seed of a battle between people")
    seed = fresh_seed() if request.seed is None else int(request.seed)
    if seed.bit_length() > MOST_BITS:
        raise Refusal("malformed", f"seed: it has {MOST_BITS} bits at most")
    battle = await in_lane(lobby.lanes.quick, lambda: Battle(scenario, seed))
    return await _open(lobby, battle, terms, request.wait)


async def overview(lobby: Lobby, room: Room, caller: Caller, request: m.Nothing) -> m.Overview:
    return m.Overview(**_overview(room, caller.side))


async def events(lobby: Lobby, room: Room, caller: Caller, request: m.Events) -> m.Update:
    chronicle, side = room.chronicle, caller.side

    def ready() -> bool:
        # The enemy's secret choice hands over the decision with no event that this side sees.
        return (
            chronicle.count(side) > request.since or not chronicle.pending or chronicle.pending.side == side
        )

    await room.until(ready, request.wait)
    if not ready():
        room.check_present()
    return update(room, side, request.since)


async def story(lobby: Lobby, room: Room, caller: Caller, request: m.Tell) -> m.Story:
    ruleset, count = room.match.battle.scenario.ruleset, room.chronicle.count(caller.side)

    def tell() -> m.Story:
        lines = narrate(ruleset, room.chronicle.seen(caller.side, 0, count), request.explain)
        # A turn's heading is told with the first thing that happens in it, which may be a reply later.
        told: list[m.Line] = []
        for line in reversed(list(lines)):
            if line.n < request.since and not (told and line.style == "turn"):
                break
            told.append(m.Line(*line))
        return m.Story(told[::-1], count)

    return await in_lane(lobby.lanes.quick, tell)


def _repeats(room: Room, side: str, request: m.Choose) -> bool:
    """Only a side's own choices are compared, or it could guess at another's secret."""
    n = room.answers.get(request.decision)
    event = None if n is None else room.chronicle.events[n]
    return (
        isinstance(event, Chose)
        and room.chronicle.side_of(event.who) == side
        and event.action in (request.action, tidy(request.action))
    )


async def choose(lobby: Lobby, room: Room, caller: Caller, request: m.Choose) -> m.Chosen:
    side = side_of(caller, "choose")
    if not (repeated := _repeats(room, side, request)):
        # First without the lock, which an agent may hold for a while.
        _check_pending(room, request.decision, side)
        async with room.lock:
            if not (repeated := _repeats(room, side, request)):
                _check_pending(room, request.decision, side)
                await room.change(
                    lambda: room.match.battle.choose(request.action, request.note), request.decision
                )
    await room.agents_rest(request.wait)
    since = (
        room.chronicle.number(side, room.answers[request.decision])
        if request.since is None
        else request.since
    )
    return m.Chosen(**room.chronicle.position(side), **_changes(room, side, since), repeated=repeated)


async def _amend(
    room: Room, side: str | None, request: m.Undo | m.Edit | m.Join, deed: Callable[[], object]
) -> m.Update:
    async with room.lock:
        room.check_present()
        if request.decision is not None or isinstance(request, m.Undo):
            _check_pending(room, request.decision)
        since = room.chronicle.count(side) if request.since is None else request.since
        await room.change(deed, slow=True)
    await room.agents_rest(request.wait)
    return update(room, side, since)


async def undo(lobby: Lobby, room: Room, caller: Caller, request: m.Undo) -> m.Update:
    side = side_of(caller, "undo")
    if not room.terms.undo:
        raise Refusal("forbidden", "this battle was created without `undo`")
    return await _amend(room, side, request, lambda: room.match.undo(side))


def _check_referee(room: Room, caller: Caller, data: dict[str, Any]) -> None:
    check_owner(caller, "referee")
    if not room.terms.referee:
        raise Refusal("forbidden", "this battle was created without `referee`")
    stock.check_depth(data)


async def edit(lobby: Lobby, room: Room, caller: Caller, request: m.Edit) -> m.Update:
    _check_referee(room, caller, request.set)

    def deed() -> None:
        room.match.battle.edit(
            request.who,
            at=request.at,
            set=request.set,
            add=request.add,
            remove=request.remove,
            note=request.note,
        )

    return await _amend(room, None, request, deed)


async def add(lobby: Lobby, room: Room, caller: Caller, request: m.Join) -> m.Update:
    _check_referee(room, caller, request.combatant)

    def deed() -> None:
        if len(room.match.battle.state()) >= stock.MOST_COMBATANTS:
            raise Refusal("too-large", f"a served battle has {stock.MOST_COMBATANTS} combatants at most")
        room.match.battle.add(request.combatant, request.note)

    return await _amend(room, None, request, deed)


async def odds(lobby: Lobby, room: Room, caller: Caller, request: m.Weigh) -> m.Chances:
    side = side_of(caller, "ask for odds")
    _check_pending(room, request.decision, side)
    if lobby.odds.locked():
        raise Refusal("busy", "too many odds are being worked out; try again")
    async with lobby.odds:
        async with room.lock:
            _check_pending(room, request.decision, side)
            copy = await room.work(room.match.battle.fork)
        return await in_lane(lobby.lanes.odds, lambda: forecast(copy, request.action, request.prefer))


async def fork(lobby: Lobby, room: Room, caller: Caller, request: m.Fork) -> m.Created:
    terms = structs.replace(room.terms, sides=players(room.terms.sides, request.sides))
    if not caller.owner or room.terms.contested:
        side_of(caller, "fork a battle between people" if caller.owner else "fork")
    if request.dice == "same" and (caller.side or terms.contested):
        raise Refusal("forbidden", "dice: only the owner may have the same, and never between people")
    async with room.lock:
        room.check_present()
        battle = room.match.battle
        if room.chronicle.pending is None:
            raise Refusal("illegal", "the battle is over")
        seed = None if request.dice == "same" else fresh_seed()
        copy = await room.work(lambda: battle.fork(seed, as_side=caller.side))
    if caller.side:
        # Secrets that were not yet out have been drawn anew. Older ones, and all notes, stay hidden.
        veil = min((each.n for each in copy._runner.secrets()), default=copy._runner.table.count)
        veils = terms.veils | {side: veil for side in terms.sides if side != caller.side}
        terms = structs.replace(terms, seals=(*terms.seals, room.name), veils=veils)
    return await _open(lobby, copy, terms, request.wait)


async def replay(lobby: Lobby, room: Room, caller: Caller, request: m.Nothing) -> m.Recording:
    filed = await lobby.archive.find(room.name)
    if filed is None:
        raise Refusal("not-found", "the battle has been deleted")
    if not filed.entries[-1].over:
        if room.terms.contested:
            raise Refusal("forbidden", "a replay holds the seed, so between people it waits for the end")
        check_owner(caller, "have the replay, with its seed, before the end")
    for name in room.terms.seals:
        if await lobby.archive.going_on(name):
            raise Refusal(
                "forbidden", "a fork's replay holds its parent's seed, so it waits for the parent's end"
            )
    return m.Recording(replay_text(filed.header, filed.entries))


async def delete(lobby: Lobby, room: Room, caller: Caller, request: m.Nothing) -> m.Deleted:
    check_owner(caller, "delete a battle")
    async with room.lock:
        room.check_present()
        await lobby.archive.delete(room.key)
        room.abandon(Refusal("not-found", "the battle has been deleted"))
    return m.Deleted(room.name)
