"""The search with no spawns, on one 2048 board of face values, with 0 for an empty cell."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from . import _checks, _native


class Move(IntEnum):
    """A direction. Its number is also the environment's action."""

    LEFT = 0
    UP = 1
    RIGHT = 2
    DOWN = 3


class UnprovenWarning(UserWarning):
    """The time limit ended a search before its tile was proven best."""


@dataclass(frozen=True)
class Play:
    """The best tile, and moves that make it.

    Attributes:
        upper_bound: No larger tile can be made.
        exact: Whether the tile is proven best. Only a time limit makes it false.
        shortest: Whether these are the fewest moves, and of those the first in the order of `Move`.
    """

    tile: int
    moves: tuple[Move, ...]
    upper_bound: int
    exact: bool
    shortest: bool


def _solve(
    board: ArrayLike, moves: int, shortest: bool | None, time_limit: float | None, threads: int
) -> Play:
    tile, upper_bound, play, stopped = _native.solve(
        _checks.array(board, "board", 2, np.uint64),
        _checks.integer(moves, "moves", 0, 255),
        shortest is not None,
        bool(shortest),
        _checks.seconds(time_limit),
        _checks.threads(threads),
    )
    is_shortest = bool(shortest) and not stopped
    return Play(tile, tuple(map(Move, play)), upper_bound, tile == upper_bound, is_shortest)


def best_tile(
    board: ArrayLike, moves: int = 5, *, time_limit: float | None = None, threads: int = 0
) -> int:
    """The largest tile that at most ``moves`` moves can make, with no spawns.

    The board holds face values that sum to at most 2**60, and ``moves`` is at most 255.

    If ``time_limit`` seconds pass first, this warns with `UnprovenWarning` and gives the best tile
    so far. With ``threads=0``, a large search uses all cores.
    """
    play = _solve(board, moves, None, time_limit, threads)
    if not play.exact:
        message = f"time limit reached: {play.tile} is unproven, and at most {play.upper_bound}"
        warnings.warn(message, UnprovenWarning, stacklevel=2)
    return play.tile


def best_play(
    board: ArrayLike,
    moves: int = 5,
    *,
    shortest: bool = True,
    time_limit: float | None = None,
    threads: int = 0,
) -> Play:
    """As `best_tile`, with the moves. The result says whether it is proven, and nothing warns.

    With many moves to spare, ``shortest=False`` is far quicker: it takes any moves that will do.
    """
    return _solve(board, moves, bool(shortest), time_limit, threads)
