"""Dice for a search: a few simulations that between them cover the faces of every die evenly."""

from collections.abc import Sequence
from functools import cache

from ..engine.streams import Rng, Stream, Throw

_FINE = 1 << 16
_ORDERS = 256


@cache
def _orders(size: int) -> list[list[int]]:
    rng, orders = Rng("strata"), [list(range(size)) for _ in range(_ORDERS)]
    for order in orders:
        rng.shuffle(order)
    return orders


class Batch:
    """A Latin hypercube: in `size` simulations, the nth die of a stream falls once in each of `size` bands.

    Any one simulation has fair dice, and the mean of a batch is far steadier than chance would make it.
    """

    def __init__(self, seed: int, size: int) -> None:
        self.seed, self.size = seed, size
        self._dealt: dict[tuple[Stream, int], list[int]] = {}

    def points(self, stream: Stream, position: int) -> list[int]:
        """Where that die falls in each simulation, from 0 to `_FINE`."""
        found = self._dealt.get((stream, position))
        if found is None:
            word = Rng(f"{self.seed}\0{stream[0]}\0{stream[1]}", position).randrange(_FINE * _ORDERS)
            shift, order = divmod(word, _ORDERS)
            found = [(band * _FINE // self.size + shift) % _FINE for band in _orders(self.size)[order]]
            self._dealt[stream, position] = found
        return found


class StratifiedDice:
    """One simulation of a batch."""

    def __init__(self, batch: Batch, number: int) -> None:
        self._batch, self._number = batch, number
        self._positions: dict[Stream, int] = {}

    def throw(self, who: str, purpose: str, count: int, sides: int) -> tuple[int, ...]:
        stream = (who, purpose)
        start = self._positions.get(stream, 0)
        self._positions[stream] = start + count
        points, number = self._batch.points, self._number
        return tuple(
            [points(stream, each)[number] * sides // _FINE + 1 for each in range(start, start + count)]
        )

    def put_back(self, throws: Sequence[Throw]) -> None:
        for stream, faces in throws:
            self._positions[stream] -= len(faces)

    def copy(self) -> "StratifiedDice":
        twin = StratifiedDice(self._batch, self._number)
        twin._positions = self._positions.copy()
        return twin
