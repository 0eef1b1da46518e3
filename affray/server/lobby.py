"""The battles in memory. Idle ones leave, and come back from the archive when they are asked for."""

import asyncio
from pathlib import Path
from time import monotonic

from msgspec import json

from .archive import Archive, Filed
from .match import Match
from .refusals import Refusal, as_refusal
from .room import Lanes, Room, in_lane
from .terms import secret

IDLE_SECONDS = 300.0
MOST_ROOMS = 2000
_MOST_ODDS = 64
_STOPPING = Refusal("busy", "the server is stopping")


class Lobby:
    def __init__(self, db: Path | None, idle: float = IDLE_SECONDS) -> None:
        self.archive = Archive(db)
        self.lanes = Lanes()
        self.rooms: dict[str, Room] = {}
        self.odds = asyncio.Semaphore(_MOST_ODDS)
        self._idle, self._stopping = idle, False
        self._reviving: dict[str, asyncio.Task[None]] = {}
        self._sweeper: asyncio.Task[None] | None = None

    async def open(self, match: Match) -> Room:
        """Store a new battle."""
        room = Room(secret(), match, self.archive, self.lanes)
        progress = await in_lane(self.lanes.quick, match.progress)
        await in_lane(self.lanes.quick, lambda: room.chronicle.extend(progress.events, progress.pending))
        room.key = await self.archive.create(
            room.name, json.encode(match.terms), match.header(), progress.entry
        )
        self._admit(room)
        return room

    async def find(self, name: str) -> Room:
        while (room := self.rooms.get(name)) is None or room.gone:
            if name not in self._reviving:
                self._reviving[name] = asyncio.create_task(self._revive(name))
            # All who ask at once get the same copy, whichever of them gives up.
            await asyncio.shield(self._reviving[name])
        return room

    async def _revive(self, name: str) -> None:
        try:
            if self._stopping:
                raise _STOPPING
            self.rooms.pop(name, None)
            filed = await self.archive.find(name)
            if filed is None:
                raise Refusal("not-found", f"there is no battle {name[:60]!r}")
            room = await in_lane(self.lanes.quick, lambda: self._unpack(name, filed))
            # Under changed rules, resuming itself logs events.
            progress = room.match.progress()
            if progress.events:
                await self.archive.append(room.key, progress.entry)
            room.chronicle.extend(progress.events, progress.pending)
            self._admit(room)
        except Exception as error:
            raise as_refusal(error) from None
        finally:
            del self._reviving[name]

    def _unpack(self, name: str, filed: Filed) -> Room:
        room = Room(name, Match.revive(filed), self.archive, self.lanes)
        room.key, start = filed.key, 0
        for entry in filed.entries:
            if entry.decision is not None:
                room.answers[entry.decision] = start
            start = entry.total
        room.chronicle.extend(room.match.battle.events[:start], None)
        return room

    def _admit(self, room: Room) -> None:
        if len(self.rooms) >= MOST_ROOMS:
            self.sweep(keep=MOST_ROOMS * 9 // 10)
        self.rooms[room.name] = room
        room.wake_agents()
        self._sweeper = self._sweeper or asyncio.create_task(self._keep_sweeping())

    def sweep(self, keep: int = MOST_ROOMS) -> None:
        """Drop the idle, and then the longest unvisited until there are only so many."""
        now = monotonic()
        for room in sorted(self.rooms.values(), key=lambda room: room.visited):
            wanted = len(self.rooms) <= keep and now - room.visited < self._idle
            if not (wanted or room.guests or room.agents):
                del self.rooms[room.name]

    async def _keep_sweeping(self) -> None:
        while True:
            await asyncio.sleep(min(max(self._idle / 2, 0.05), 30))
            self.sweep()

    def dismiss(self) -> None:
        """Send away those who wait, because the server is stopping."""
        self._stopping = True
        for room in self.rooms.values():
            room.abandon(_STOPPING)

    async def close(self) -> None:
        self.dismiss()
        tasks = [self._sweeper, *self._reviving.values(), *(room.agents for room in self.rooms.values())]
        running = [task for task in tasks if task and task.cancel()]
        await asyncio.gather(*running, return_exceptions=True)
        self.lanes.close()
        await self.archive.close()
