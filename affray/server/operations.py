"""The table of operations. The routes, the stdio protocol and the schemas of both are made from it."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from typing import Any, NamedTuple, get_type_hints

from msgspec import Struct

from . import desk
from .lobby import Lobby
from .messages import PROTOCOL, Request, Update
from .refusals import as_refusal

ROOT = f"/v{PROTOCOL}"
BATTLE = f"{ROOT}/battles/{{battle}}"
FEED = f"{BATTLE}/feed"


class Operation(NamedTuple):
    run: Callable[..., Awaitable[Struct]]
    method: str
    path: str
    summary: str
    status: int = 200

    @property
    def request(self) -> type[Request]:
        kind: type[Request] = get_type_hints(self.run)["request"]
        return kind

    @property
    def reply(self) -> Any:
        return get_type_hints(self.run)["return"]

    @property
    def on_battle(self) -> bool:
        return self.path.startswith(BATTLE)


OPERATIONS = {
    each.run.__name__: each
    for each in (
        Operation(desk.catalog, "GET", f"{ROOT}/catalog", "The bundled scenarios and agents."),
        Operation(desk.create, "POST", f"{ROOT}/battles", "Start a battle.", 201),
        Operation(desk.overview, "GET", BATTLE, "The map, the state, and the pending decision."),
        Operation(desk.events, "GET", f"{BATTLE}/events", "The events since a number, and the position."),
        Operation(desk.story, "GET", f"{BATTLE}/story", "The events since a number, in words."),
        Operation(desk.odds, "GET", f"{BATTLE}/odds", "The chances of what one option leads to."),
        Operation(desk.choose, "POST", f"{BATTLE}/choices", "Answer the pending decision."),
        Operation(desk.undo, "POST", f"{BATTLE}/undo", "Take back this side's last choice."),
        Operation(desk.fork, "POST", f"{BATTLE}/forks", "Copy the battle, to try things in.", 201),
        Operation(desk.edit, "POST", f"{BATTLE}/edits", "As the referee, move or change a combatant."),
        Operation(desk.add, "POST", f"{BATTLE}/combatants", "As the referee, bring in a combatant."),
        Operation(desk.replay, "GET", f"{BATTLE}/replay", "The replay file."),
        Operation(desk.delete, "DELETE", BATTLE, "Forget the battle."),
    )
}


async def perform(
    lobby: Lobby, operation: Operation, battle: str, token: str | None, request: Request
) -> Struct:
    """Raises nothing but Refusal."""
    try:
        if not operation.on_battle:
            return await operation.run(lobby, request)
        room = await lobby.find(battle)
        with room.visit():
            return await operation.run(lobby, room, room.terms.caller(token), request)
    except Exception as error:
        raise as_refusal(error) from None


async def follow(lobby: Lobby, battle: str, token: str | None, since: int) -> AsyncGenerator[Update]:
    """The position now, and again after each change. A follower reads at its own pace, and nothing queues."""
    room = await lobby.find(battle)
    side, chronicle = room.terms.caller(token).side, room.chronicle
    with room.visit():
        while True:
            pending, update = chronicle.pending, desk.update(room, side, since)
            yield update
            since = update.next
            if update.outcome and not update.more and not room.terms.undo:
                return
            await room.until(lambda: chronicle.count(side) > since or chronicle.pending is not pending, None)  # noqa: B023
            room.check_present()
