"""The best move and the value of each move, for boards of exponents with any leading axes."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Mapping
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks, _native


class Meaning(IntEnum):
    """What the values of a board's moves are."""

    ORDER = 0
    """They compare only with each other."""
    SCORE = 1
    """The score to come, with the move's own reward."""
    CHANCE = 2
    """The chance of making the goal, by the rules of a table's formation."""
    SAFE_CHANCE = 3
    """The chance of making the goal and leaving the board safe, by an endgame table."""
    SURVIVAL = 4
    """The estimated chance of surviving until the tiles of 512 or more have grown by 512."""


class _Pair(NamedTuple):
    moves: NDArray[np.int64]
    values: NDArray[np.float64]


# A subclass, so that it unpacks as a pair whatever it gains.
class Advice(_Pair):
    """What to play on each board: the pair ``moves, values``.

    Attributes:
        moves: Of shape (...): the best `Move`. It is 0 if the game is over, so any can be stepped.
        values: Of shape (..., 4): the value of each move, and NaN for one that is not legal.
        meaning: Of shape (...): the `Meaning` of each board's values.
        goal: Of shape (...): the tile whose chance they are, or 0.
        from_table: Of shape (...): whether the values are a table's. In `hints`, the search may
            then still pick among moves whose chances are nearly equal.
        stopped: Of shape (...): whether a limit cut the work short.
    """

    meaning: NDArray[np.int64]
    goal: NDArray[np.int64]
    from_table: NDArray[np.bool_]
    stopped: NDArray[np.bool_]


def collect(boards: NDArray[np.uint8], write: Callable[[_native._Advice], None]) -> Advice:
    """The advice that a native function writes for some boards."""
    facts, values = np.empty((*boards.shape[:-2], 5), np.int64), np.empty((*boards.shape[:-2], 4))
    write((facts.ravel(), values.ravel()))
    moves, meaning, goal, from_table, stopped = np.moveaxis(facts, -1, 0).copy()
    advice = Advice(moves, values)
    advice.meaning, advice.goal = meaning, goal
    advice.from_table, advice.stopped = from_table != 0, stopped != 0
    return advice


def expectimax(
    boards: ArrayLike,
    value: Callable[[NDArray[np.uint8]], ArrayLike],
    *,
    depth: int = 1,
    cut_off: float = 0.0,
    odds: Mapping[int, float] | None = None,
    rewards: bool = True,
) -> Advice:
    """Searches ahead from boards of exponents. A move's value is the score to come, by your estimate.

    Args:
        value: gets up to 32,768 distinct afterstates, of shape (count, rows, columns), and returns
            the score to come from each, of shape (count,) or (count, 1).
        depth: the spawns in each line of play. With 0, a move's value is its reward plus the
            estimate of its afterstate. A line that loses the game adds nothing more.
        cut_off: a line also ends once its spawns together are less likely than this.
        odds: as in `spawn`.
        rewards: false leaves them out, for an estimate such as the chance of winning. A lost game
            is then worth 0, and the values are in your estimate's units.
    """
    weights = _checks.weights(odds)
    checked = _checks.boards(boards, spawns=weights)
    depth = _checks.integer(depth, "depth", 0, 255)
    if not callable(value):
        raise TypeError(f"value must be a function, not {type(value).__name__}")
    if not isinstance(cut_off, numbers.Real) or not 0.0 <= float(cut_off) <= 1.0:
        raise ValueError(f"cut_off is {cut_off!r}, not a probability")

    def estimate(exponents: NDArray[np.uint8]) -> NDArray[np.float64]:
        ends = exponents.reshape(-1, *checked.shape[-2:])
        estimates = np.asarray(value(ends))
        if (
            estimates.shape not in [(len(ends),), (len(ends), 1)]
            or estimates.dtype.kind not in "biuf"
        ):
            raise ValueError(
                f"value must return a number for each of {len(ends)} afterstates, "
                f"not {estimates.dtype} of the shape {estimates.shape}"
            )
        return estimates.astype(np.float64).ravel()

    return collect(
        checked,
        lambda out: _native.expectimax(checked, estimate, depth, cut_off, weights, rewards, out),
    )
