"""The best move and the value of each move, for boards of exponents with any leading axes."""

from __future__ import annotations

import functools
import numbers
import os
import warnings
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks, _native


class _Pair(NamedTuple):
    moves: NDArray[np.int64]
    values: NDArray[np.float64]


# A subclass, so that it unpacks as a pair whatever it gains.
class Advice(_Pair):
    """What to play on each board: the pair ``moves, values``.

    Attributes:
        moves: Of shape (...): the best `Move`. It is 0 if the game is over, so any can be stepped.
        values: Of shape (..., 4): the value of each move, and NaN for one that is not legal.
        from_table: Of shape (...): whether the values are a table's. In `hints`, the search may
            then still pick among moves whose chances are nearly equal.
    """

    from_table: NDArray[np.bool_]


def _advice(boards: NDArray[np.uint8], write: Callable[[_native._Advice], None]) -> Advice:
    moves, values = np.empty(boards.shape[:-2], np.int64), np.empty((*boards.shape[:-2], 4))
    from_table = np.zeros(moves.shape, np.bool_)
    write((moves.ravel(), values.ravel(), from_table.ravel()))
    advice = Advice(moves[()], values)
    advice.from_table = from_table[()]
    return advice


# The tables stay open, with the parts of them that have been read.
_endgames = functools.lru_cache(maxsize=1)(_native.Endgames)


def hints(
    boards: ArrayLike,
    *,
    effort: int | None = None,
    odds: Mapping[int, float] | None = None,
    endgames: str | os.PathLike[str] | None = None,
    threads: int = 0,
) -> Advice:
    """`hint` for boards of exponents. The values of one board compare only with each other.

    Args:
        effort: as in `hint`.
        odds: as in `spawn`.
        endgames: a folder for the tables that make play on 4x4 with the usual odds far stronger.
            Those that are missing are built first, which takes 1.2 GB and up to a minute.
        threads: 0 stands for all cores. The results are the same on any number.
    """
    weights = _checks.weights(odds)
    checked = _checks.boards(boards, spawns=weights)
    effort, threads = _checks.optional(effort, "effort", 0), _checks.threads(threads)
    tables = None
    if endgames is not None and _native.Endgames.serve(checked.shape[-2:], weights):
        tables = _endgames(os.path.abspath(endgames))
    elif endgames is not None:
        message = "the endgame tables serve only 4x4 with the usual odds, so the search plays"
        warnings.warn(message, stacklevel=2)
    return _advice(
        checked, lambda out: _native.hints(checked, effort, weights, tables, threads, out)
    )


def expectimax(
    boards: ArrayLike,
    value: Callable[[NDArray[np.uint8]], ArrayLike],
    *,
    depth: int = 1,
    cut_off: float = 0.0,
    odds: Mapping[int, float] | None = None,
) -> Advice:
    """Searches ahead from boards of exponents. A move's value is the score to come, by your estimate.

    Args:
        value: gets up to 32,768 distinct afterstates, of shape (count, rows, columns), and returns
            the score to come from each, of shape (count,) or (count, 1).
        depth: the spawns in each line of play. With 0, a move's value is its reward plus the
            estimate of its afterstate. A line that loses the game adds nothing more.
        cut_off: a line also ends once its spawns together are less likely than this.
        odds: as in `spawn`.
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

    return _advice(
        checked, lambda out: _native.expectimax(checked, estimate, depth, cut_off, weights, out)
    )


class Table:
    """The exact value of every move on a small board, or in an endgame formation.

    `build` or `open` makes one.

    Attributes:
        formation: Its drawing.
        goal: The tile whose chance the values are, or None if they are the score to come.
        value: That of a new game, if the formation is a whole board.
    """

    def __init__(self, table: _native.Table) -> None:
        if not isinstance(table, _native.Table):
            raise TypeError("a Table comes from Table.build or Table.open")
        self._table = table
        self.formation, self.goal, self.value = table.describe()

    @classmethod
    def build(
        cls,
        formation: str,
        *,
        goal: int | None = None,
        max_sum: int | None = None,
        odds: Mapping[int, float] | None = None,
        threads: int = 0,
        memory: int | None = None,
    ) -> Table:
        """Solves a board such as ``"3x3"``, or a drawing such as ``"XXX./XXX./..../...."``.

        Args:
            goal: a face value. With none, the table plays for the score.
            max_sum: the largest sum of the tiles that are not locked.
            odds: as in `spawn`.
            threads: 0 stands for all cores.
            memory: a cap in bytes. A table that needs more raises `MemoryError`, with its need.
        """
        if not isinstance(formation, str):
            raise TypeError(f"formation must be text such as '3x3', not {formation!r}")
        return cls(
            _native.Table.build(
                formation,
                _checks.optional(goal, "goal", 0),
                _checks.optional(max_sum, "max_sum", 0),
                _checks.weights(odds),
                _checks.threads(threads),
                _checks.optional(memory, "memory", 0),
            )
        )

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Table:
        """Opens a saved table, and reads only what probes need."""
        return cls(_native.Table.open(path))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the file whole or not at all. The command and the Rust library read it too."""
        self._table.save(path)

    def probe(self, boards: ArrayLike) -> Advice:
        """The exact values for boards of exponents. One that does not fit raises `ValueError`."""
        checked = _checks.boards(boards)
        return _advice(checked, lambda out: self._table.probe(checked, out))

    def __repr__(self) -> str:
        return f"<slideroll.Table {self.formation!r}, goal={self.goal}>"
