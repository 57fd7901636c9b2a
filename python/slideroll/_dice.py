"""A die that rolls over a grid of numbers from 0 to 255. Rows and columns count from 0."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks, _native

_STANDARD_DIE = (1, 2, 3, 5, 4, 6)


class DiceSteps(NamedTuple):
    """The walk, with an entry for each roll.

    Attributes:
        cells: Of shape (rolls, 2): the row and the column reached.
        moves: The `Move` that the die made; north is up.
        faces: Of shape (rolls, 6): top, north, east, south, west and bottom after the roll.
    """

    cells: NDArray[np.int64]
    moves: NDArray[np.int64]
    points: NDArray[np.int64]
    faces: NDArray[np.int64]


class Regions(NamedTuple):
    """The 4-connected regions of equal numbers.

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
    _native.dice_steps(numbers, _start(die, start, heading), table)
    return DiceSteps(table[:, :2], table[:, 2], table[:, 3], table[:, 4:])


def label_regions(grid: ArrayLike) -> Regions:
    """Labels every cell, those of 0 too, and counts the cells of each region."""
    numbers = _checks.array(grid, "grid", 2, np.uint8)
    labels = np.empty(numbers.shape, np.uint32)
    return Regions(labels, _native.label_regions(numbers, labels.ravel()))
