"""Keyed randomness: BLAKE2b in counter mode, the same on every machine and Python version."""

import struct
from collections.abc import Iterable, MutableSequence, Sequence
from hashlib import blake2b
from typing import Any, Protocol, TypeVar

from msgspec import Struct

T = TypeVar("T")

Stream = tuple[str, str]
"""A roller and a purpose."""

Throw = tuple[Stream, tuple[int, ...]]

_WORD = 1 << 16
_WIDE = 1 << 64
_SAFE = _WIDE - _WORD
_first_word = struct.Struct("<Q").unpack_from
_words = struct.Struct("<32H").unpack


class DiceSource(Protocol):
    def throw(self, who: str, purpose: str, count: int, sides: int) -> tuple[int, ...]: ...

    def put_back(self, throws: Sequence[Throw]) -> None:
        """Undo the latest throws, so that they come again."""

    def copy(self) -> "DiceSource": ...


class KeyedDice:
    """One stream per roller and purpose, so that an extra roll shifts nobody else's.

    The nth die of a stream depends on n alone. A stream's position is therefore the number of
    its dice in the log, and a save needs to hold nothing more.
    """

    __slots__ = ("_blocks", "positions", "seed")

    def __init__(self, seed: int, positions: dict[Stream, int] | None = None) -> None:
        self.seed = seed
        self.positions = {} if positions is None else positions
        self._blocks: dict[Stream, tuple[int, ...]] = {}

    def throw(self, who: str, purpose: str, count: int, sides: int) -> tuple[int, ...]:
        if count != 1:
            return tuple([self.throw(who, purpose, 1, sides)[0] for _ in range(count)])
        stream = (who, purpose)
        positions = self.positions
        position = positions.get(stream, 0)
        positions[stream] = position + 1
        slot = position % 32
        block = self._blocks.get(stream) if slot else None
        if block is None:
            block = self._blocks[stream] = self._block(stream, position // 32, 0)
        word = block[slot]
        # The top of the range would favour the low faces.
        if word + sides > _WORD:
            retry = 0
            while word >= _WORD - _WORD % sides:
                retry += 1
                word = self._block(stream, position // 32, retry)[slot]
        return (word % sides + 1,)

    def _block(self, stream: Stream, number: int, retry: int) -> tuple[int, ...]:
        key = f"dice\0{self.seed}\0{stream[0]}\0{stream[1]}\0{number}\0{retry}"
        return _words(blake2b(key.encode()).digest())

    def skip(self, throws: Iterable[Throw]) -> None:
        """Move past throws that a log already holds."""
        for stream, faces in throws:
            self.positions[stream] = self.positions.get(stream, 0) + len(faces)
        self._blocks.clear()

    def put_back(self, throws: Sequence[Throw]) -> None:
        for stream, faces in throws:
            self.positions[stream] -= len(faces)
        self._blocks.clear()

    def copy(self) -> "KeyedDice":
        twin = KeyedDice(self.seed, self.positions.copy())
        twin._blocks = self._blocks.copy()
        return twin


class Rng(Struct, gc=False):
    """An agent's randomness for one decision. It never touches the battle's dice."""

    _key: str
    _decision: int = 0
    _drawn: int = 0

    def __repr__(self) -> str:
        return "Rng()"  # The key holds the seed.

    def randrange(self, stop: int) -> int:
        """A whole number from 0 up to, but not including, `stop`."""
        if not 0 < stop <= _WIDE:
            raise ValueError(f"randrange needs a number from 1 to 2**64, not {stop}")
        while True:
            self._drawn += 1
            key = f"rng\0{self._key}\0{self._decision}\0{self._drawn}"
            word: int = _first_word(blake2b(key.encode()).digest())[0]
            if (word < _SAFE and stop < _WORD) or word < _WIDE - _WIDE % stop:
                return word % stop

    def randint(self, low: int, high: int) -> int:
        return low + self.randrange(high - low + 1)

    def random(self) -> float:
        return self.randrange(1 << 53) / (1 << 53)

    def choice(self, among: Sequence[T]) -> T:
        return among[0] if len(among) == 1 else among[self.randrange(len(among))]

    def shuffle(self, items: MutableSequence[Any]) -> None:
        for last in range(len(items) - 1, 0, -1):
            other = self.randrange(last + 1)
            items[last], items[other] = items[other], items[last]
