"""Whole batches of boards, of shape (count, rows, columns), for your own search or learner.

These boards hold exponents, as the environment's observations do: 0 if empty, 1 for a 2.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks, _native


class Afterstates(NamedTuple):
    """Each board after each `Move`, before any tile spawns.

    Attributes:
        boards: Of shape (count, 4, rows, columns).
        rewards: Of shape (count, 4): the sum of the tiles that the merges made.
        legal: Of shape (count, 4): whether the move changed the board.
    """

    boards: NDArray[np.uint8]
    rewards: NDArray[np.int64]
    legal: NDArray[np.bool_]


class Spawns(NamedTuple):
    """Every spawn of every board: by board, then by cell, then from the smallest tile.

    Attributes:
        parents: The index of the board that each came from.
        probabilities: These sum to 1 for each parent.
    """

    boards: NDArray[np.uint8]
    parents: NDArray[np.int64]
    probabilities: NDArray[np.float64]


def _checked(boards: ArrayLike) -> NDArray[np.uint8]:
    checked = _checks.array(boards, "boards", 3, np.uint8)
    if not all(1 <= side <= 64 for side in checked.shape[1:]):
        raise ValueError(f"a board has sides of 1 to 64, not the shape {checked.shape[1:]}")
    return checked


def _weights(odds: Mapping[int, float] | None) -> list[tuple[int, float]]:
    if odds is None:
        return _native.usual_odds()
    if not isinstance(odds, Mapping):
        raise TypeError(f"odds must map each tile to its weight, not be a {type(odds).__name__}")
    return [(_checks.integer(tile, "a tile in odds", 2, 32768), odds[tile]) for tile in odds]


def face_values(exponents: ArrayLike) -> NDArray[np.int64]:
    """The tiles of an array of exponents of any shape, as `hint` and `best_tile` take them."""
    checked = _checks.array(exponents, "exponents", max(np.ndim(exponents), 1), np.uint8)
    if checked.max(initial=0) > 60:
        raise ValueError(f"exponents holds {checked.max()}, not 0 to 60")
    return (1 << checked.astype(np.int64)) & ~1


def afterstates(boards: ArrayLike) -> Afterstates:
    """Makes all four moves on each board of exponents, of shape (count, rows, columns)."""
    boards = _checked(boards)
    count, rows, columns = boards.shape
    after = np.empty((count, 4, rows, columns), np.uint8)
    rewards, legal = np.empty((count, 4), np.int64), np.zeros((count, 4), np.bool_)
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
    boards = _checked(boards)
    random = np.random.default_rng(rng).integers(2**64, size=len(boards), dtype=np.uint64)
    spawned = np.empty(boards.shape, np.uint8)
    _native.spawn(boards, _weights(odds), random, spawned.ravel())
    return spawned


def all_spawns(boards: ArrayLike, *, odds: Mapping[int, float] | None = None) -> Spawns:
    """Every spawn on boards of exponents, with ``odds`` as in `spawn`. A full board has none."""
    boards, weights = _checked(boards), _weights(odds)
    most = (boards.size - int(np.count_nonzero(boards))) * len(weights)
    spawned = np.empty((most, *boards.shape[1:]), np.uint8)
    parents, probabilities = np.empty(most, np.int64), np.empty(most, np.float64)
    count = _native.all_spawns(boards, weights, spawned.ravel(), parents, probabilities)
    return Spawns(spawned[:count], parents[:count], probabilities[:count])


def symmetries(boards: ArrayLike) -> NDArray[np.uint8]:
    """The symmetric forms of exponent boards, of shape (count, 8, rows, columns), or 4 if not square.

    In order: as it is, flipped left to right, flipped top to bottom, a half turn; then transposed,
    turned clockwise, turned anticlockwise, and flipped in the other diagonal.
    """
    boards = _checked(boards)
    count, rows, columns = boards.shape
    forms = np.empty((count, 8 if rows == columns else 4, rows, columns), np.uint8)
    _native.symmetries(boards, forms.ravel())
    return forms
