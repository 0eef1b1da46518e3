"""From the grid's sets of squares to the rows and columns of the spaces."""

from typing import Any

from numpy.typing import NDArray

from ..engine.grid import Grid

Array = NDArray[Any]

_ONES = bytes.maketrans(b"01", b"\0\1")


def plane(grid: Grid, squares: int, width: int) -> bytes:
    """A one or a zero for each square, in rows of this width. It stops after the last row that has a one."""
    bits = f"{squares >> grid.square((0, 0)):b}"[::-1].encode().translate(_ONES)
    own = grid.width
    return bytes(width - own).join([bits[start : start + own] for start in range(0, len(bits), grid.stride)])
