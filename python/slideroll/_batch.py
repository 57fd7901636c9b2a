"""Moves, spawns and symmetries of many boards at once, for your own search or learner.

These boards hold exponents, as the environment's observations do: 0 if empty, 1 for a 2. Their shape
is (..., rows, columns), and the results keep the leading axes. `exponents` makes them from tiles.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks, _native


class Afterstates(NamedTuple):
    """Each board after each `Move`, before any tile spawns.

    Attributes:
        boards: Of shape (..., 4, rows, columns).
        rewards: Of shape (..., 4): the sum of the tiles that the merges made.
        legal: Of shape (..., 4): whether the move changed the board.
    """

    boards: NDArray[np.uint8]
    rewards: NDArray[np.int64]
    legal: NDArray[np.bool_]


class Spawns(NamedTuple):
    """Every spawn of every board, in one list: by board, then by cell, then from the smallest tile.

    Attributes:
        parents: The board that each came from, counted through all leading axes.
        probabilities: These sum to 1 for each parent.
    """

    boards: NDArray[np.uint8]
    parents: NDArray[np.int64]
    probabilities: NDArray[np.float64]


class Canonical(NamedTuple):
    """The one form that stands for all the symmetric forms of each board.

    Attributes:
        symmetries: Of shape (...): which of the `symmetries` of the board that form is.
    """

    boards: NDArray[np.uint8]
    symmetries: NDArray[np.int64]


def _form_count(boards: NDArray[np.uint8]) -> int:
    return 8 if boards.shape[-2] == boards.shape[-1] else 4


def face_values(exponents: ArrayLike) -> NDArray[np.int64]:
    """The tiles of exponents of any shape, as `hint` and `best_tile` take them."""
    checked = _checks.array(exponents, "exponents", None, np.uint8)
    if checked.max(initial=0) > _checks.MOST_EXPONENT:
        raise ValueError(f"exponents holds {checked.max()}, not 0 to 60")
    return (1 << checked.astype(np.int64)) & ~1


def exponents(tiles: ArrayLike) -> NDArray[np.uint8]:
    """The exponents of tiles of any shape, with 0 for an empty cell: the inverse of `face_values`."""
    checked = _checks.array(tiles, "tiles", None, np.int64)
    every_tile = face_values(np.arange(_checks.MOST_EXPONENT + 1))
    found = np.searchsorted(every_tile, checked).clip(max=_checks.MOST_EXPONENT)
    for index in map(tuple, np.argwhere(every_tile[found] != checked)[:1]):
        cell = _checks.place("tiles", index)
        raise ValueError(f"{cell} is {checked[index]}, not 0 or a power of two from 2 to 2**60")
    return found.astype(np.uint8)


def afterstates(boards: ArrayLike) -> Afterstates:
    """Makes all four moves on each board of exponents."""
    boards = _checks.boards(boards)
    moves = (*boards.shape[:-2], 4)
    after = np.empty(moves + boards.shape[-2:], np.uint8)
    rewards, legal = np.empty(moves, np.int64), np.zeros(moves, np.bool_)
    _native.afterstates(boards, after.ravel(), rewards.ravel(), legal.ravel())
    return Afterstates(after, rewards, legal)


def spawn(
    boards: ArrayLike,
    rng: np.random.Generator | int | None = None,
    *,
    odds: Mapping[int, float] | None = None,
) -> NDArray[np.uint8]:
    """The boards of exponents, each with one random new tile. A full board stays as it is.

    ``rng`` is a numpy generator or a seed. ``odds`` gives up to eight face values a weight each, and
    is ``{2: 9, 4: 1}`` by default.
    """
    weights = _checks.weights(odds)
    boards = _checks.boards(boards, spawns=weights)
    random = np.random.default_rng(rng).integers(
        2**64, size=boards[..., 0, 0].size, dtype=np.uint64
    )
    spawned = np.empty(boards.shape, np.uint8)
    _native.spawn(boards, weights, random, spawned.ravel())
    return spawned


def all_spawns(boards: ArrayLike, *, odds: Mapping[int, float] | None = None) -> Spawns:
    """Every spawn on boards of exponents, with ``odds`` as in `spawn`. A full board has none."""
    weights = _checks.weights(odds)
    boards = _checks.boards(boards, spawns=weights)
    most = (boards.size - int(np.count_nonzero(boards))) * len(weights)
    spawned = np.empty((most, *boards.shape[-2:]), np.uint8)
    parents, probabilities = np.empty(most, np.int64), np.empty(most, np.float64)
    count = _native.all_spawns(boards, weights, spawned.ravel(), parents, probabilities)
    return Spawns(spawned[:count], parents[:count], probabilities[:count])


def symmetries(boards: ArrayLike) -> NDArray[np.uint8]:
    """The symmetric forms of exponent boards, of shape (..., 8, rows, columns), or 4 if not square.

    In order: as it is, flipped left to right, flipped top to bottom, a half turn; then transposed,
    turned clockwise, turned anticlockwise, and flipped in the other diagonal.
    """
    boards = _checks.boards(boards)
    forms = np.empty((*boards.shape[:-2], _form_count(boards), *boards.shape[-2:]), np.uint8)
    _native.symmetries(boards, forms.ravel())
    return forms


def symmetry_moves() -> NDArray[np.int64]:
    """Of shape (8, 4): ``[s, m]`` is the move on form ``s`` that matches move ``m`` on the board."""
    return np.array(_native.symmetry_moves(), np.int64)


def canonical(boards: ArrayLike) -> Canonical:
    """One symmetric form of each board of exponents, which all its forms share."""
    boards = _checks.boards(boards)
    forms, which = np.empty(boards.shape, np.uint8), np.empty(boards.shape[:-2], np.int64)
    _native.canonical(boards, forms.ravel(), which.ravel())
    return Canonical(forms, which[()])


def tuple_indices(
    boards: ArrayLike, tuples: Iterable[ArrayLike], *, bits: int = 4, symmetric: bool = False
) -> NDArray[np.int64]:
    """Each board's index into each table of an n-tuple network, of shape (..., tuples).

    A tuple lists up to 8 cells by their numbers in reading order, for up to 32 bits in all.
    Each cell gives ``bits`` bits of the index,
    the first cell the lowest, and an exponent that needs more counts as the largest that fits. With
    ``symmetric``, every one of the `symmetries` is read, and the shape is (..., forms, tuples).
    """
    boards = _checks.boards(boards)
    cells = [
        _checks.array(one, f"tuples[{place}]", 1, np.uint32).tolist()
        for place, one in enumerate(tuples)
    ]
    forms = _form_count(boards) if symmetric else 1
    indices = np.empty((*boards.shape[:-2], forms, len(cells)), np.int64)
    _native.tuple_indices(
        boards, cells, _checks.integer(bits, "bits", 1, 8), forms, indices.ravel()
    )
    return indices if symmetric else indices[..., 0, :]
