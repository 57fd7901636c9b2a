"""A die that rolls over a grid of numbers from 0 to 255. Rows and columns count from 0."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks, _native

_STANDARD_DIE = (1, 2, 3, 5, 4, 6)


class _Rolls(NamedTuple):
    cells: NDArray[np.int64]
    moves: NDArray[np.int64]
    points: NDArray[np.int64]
    faces: NDArray[np.int64]


# A subclass, so that `end` is no fifth item of the tuple.
class DiceSteps(_Rolls):
    """The walk, with an entry for each roll.

    Attributes:
        cells: Of shape (rolls, 2): the row and the column reached.
        moves: The `Move` that the die made; north is up.
        faces: Of shape (rolls, 6): top, north, east, south, west and bottom after the roll.
        end: The ``die``, ``start`` and ``heading`` that go on from the last roll, as in
            ``dice_steps(grid, rolls, **steps.end)``.
    """

    end: dict[str, Any]


class Regions(NamedTuple):
    """The connected regions of equal values.

    Attributes:
        labels: For each cell. They count from 0, in reading order of each region's first cell.
        sizes: For each label.
    """

    labels: NDArray[np.uint32]
    sizes: NDArray[np.uint32]


def _start(
    die: ArrayLike, start: ArrayLike, heading: str
) -> tuple[list[int], tuple[int, int], str]:
    faces = _checks.array(die, "die", 1, np.uint8).tolist()
    cell = _checks.array(start, "start", 1, np.uint32).tolist()
    if len(faces) != 6:
        raise ValueError(f"die must have 6 faces, not {len(faces)}")
    if len(cell) != 2:
        raise ValueError(f"start must be a row and a column, not {len(cell)} numbers")
    if not isinstance(heading, str):
        raise TypeError(f"heading must be 'N', 'E', 'S' or 'W', not {heading!r}")
    return faces, (cell[0], cell[1]), heading


def dice_score(
    grid: ArrayLike,
    rolls: int,
    *,
    die: ArrayLike = _STANDARD_DIE,
    start: ArrayLike = (0, 0),
    heading: str = "E",
) -> int:
    """The exact score after any number of rolls below 2**64.

    The grid holds 0 to 255. On each roll the die reverses if it faces the edge, rolls one cell, and
    scores that cell's number times the size of its region. It then turns clockwise if its bottom
    face is greater than the number, and anticlockwise if less.

    ``die`` gives the top, north, east, south, west and bottom faces at the start. Its mirror image,
    which some problems use, is ``(1, 5, 3, 2, 4, 6)``. ``heading`` is N, E, S or W.
    """
    numbers = _checks.array(grid, "grid", 2, np.uint8)
    rolls = _checks.integer(rolls, "rolls", 0, _checks.MOST_U64)
    return _native.dice_score(numbers, rolls, _start(die, start, heading))


def dice_steps(
    grid: ArrayLike,
    rolls: int,
    *,
    die: ArrayLike = _STANDARD_DIE,
    start: ArrayLike = (0, 0),
    heading: str = "E",
) -> DiceSteps:
    """Each roll of the walk that `dice_score` sums. It takes 80 bytes a roll."""
    numbers = _checks.array(grid, "grid", 2, np.uint8)
    table = np.empty((_checks.integer(rolls, "rolls", 0, 2**32), 10), np.int64)
    faces, cell, _ = first = _start(die, start, heading)
    last_heading = "WNES"[_native.dice_steps(numbers, first, table)]
    steps = DiceSteps(table[:, :2], table[:, 2], table[:, 3], table[:, 4:])
    if len(table):
        faces, cell = steps.faces[-1].tolist(), tuple(steps.cells[-1].tolist())
    steps.end = {"die": tuple(faces), "start": cell, "heading": last_heading}
    return steps


def label_regions(grid: ArrayLike, *, connectivity: int = 4) -> Regions:
    """Labels every cell of a grid of booleans or integers, and counts the cells of each region.

    Cells of 0 make regions too. With ``connectivity=8``, cells that touch at a corner are joined.
    """
    if connectivity not in (4, 8):
        raise ValueError(f"connectivity is {connectivity!r}, not 4 or 8")
    values = _checks.any_array(grid, "grid")
    if values.dtype.kind not in "biu":
        values = _checks.array(grid, "grid", 2, np.int64)
    if values.dtype.kind == "b":
        # Any byte but 0 is true.
        values = values.view(np.uint8) != 0
    # Bytes are labelled a word at a time. For the rest, equality needs no sign or byte order.
    if values.itemsize > 1 and values.min(initial=0) >= 0 and values.max(initial=0) <= 255:
        values = values.astype(np.uint8)
    unsigned = np.dtype(f"u{values.itemsize}").type
    values = _checks.array(values.view(unsigned), "grid", 2, unsigned)
    labels = np.empty(values.shape, np.uint32)
    return Regions(labels, _native.label_regions(values, connectivity == 8, labels.ravel()))
