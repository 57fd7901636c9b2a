"""The built-in player, on one board of face values or on many of exponents."""

from __future__ import annotations

import functools
import math
import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import _checks, _native
from ._advice import Advice, Meaning, collect
from ._tables import Table
from ._tiles import Move


@dataclass(frozen=True)
class Hint:
    """The best move of the real game.

    Attributes:
        move: None if the game is over.
        values: For each `Move`; None if it is not legal.
        stopped: Whether a limit cut the work short.
        meaning: What the values are.
        goal: The tile whose chance they are, or None.
        from_table: Whether they are a table's.
    """

    move: Move | None
    values: tuple[float | None, ...]
    stopped: bool
    meaning: Meaning = Meaning.ORDER
    goal: int | None = None
    from_table: bool = False


# The tables stay open, with the parts of them that have been read.
_endgames = functools.lru_cache(maxsize=1)(_native.Endgames)


def _tables(
    table: Table | Sequence[Table], odds: Mapping[int, float] | None
) -> tuple[list[_native.Table], _native._Weights]:
    """The tables, and the odds of the game: by default, those of the first."""
    tables = table if isinstance(table, Sequence) else [table]
    if not all(isinstance(one, Table) for one in tables):
        raise TypeError("table must be a Table or a list of them; open a file with Table.open")
    own = [one._table for one in tables]
    return own, own[0].odds() if own and odds is None else _checks.weights(odds)


def _settings(
    shape: tuple[int, ...],
    effort: int | None,
    think: float | None,
    time_limit: float | None,
    memory: int | None,
    weights: _native._Weights,
    tables: list[_native.Table],
    endgames: str | os.PathLike[str] | None,
) -> _native.Settings:
    if effort is not None and think is not None:
        raise ValueError("give an effort or a time to think, not both")
    effort, memory = _checks.optional(effort, "effort", 0), _checks.optional(memory, "memory", 0)
    think, time_limit = _checks.seconds(think, "think"), _checks.seconds(time_limit)
    opened = None
    if endgames is not None and _native.Endgames.serve(shape, weights):
        opened = _endgames(os.path.abspath(endgames))
    elif endgames is not None:
        message = "the endgame tables serve only 4x4 with the usual odds, so the search plays"
        warnings.warn(message, stacklevel=3)
    return _native.Settings(effort, think, time_limit, memory, weights, tables, opened)


def hint(
    board: ArrayLike,
    *,
    effort: int | None = None,
    think: float | None = None,
    time_limit: float | None = None,
    memory: int | None = None,
    odds: Mapping[int, float] | None = None,
    table: Table | Sequence[Table] = (),
    endgames: str | os.PathLike[str] | None = None,
    threads: int = 0,
) -> Hint:
    """The best move of the real game, where tiles spawn, and the value of each move.

    The board holds face values, so pass an observation through `face_values`.

    Args:
        effort: the search's budget of nodes for a board.
        think: seconds to search each board for, in place of an effort.
        time_limit: seconds after which the work on a board is stopped.
        memory: bytes for the search's cache; 64 MiB by default.
        odds: as in `spawn`; by default those of the first table, if there is one.
        table: exact tables. The first that fits a board and gives a move some chance answers.
        endgames: a folder for the tables that make play on 4x4 with the usual odds far stronger.
            Those that are missing are built first, which takes 1.2 GB and up to a minute.
        threads: each board takes one, and 0 stands for all cores. No result depends on it.
    """
    tiles, (tables, weights) = _checks.array(board, "board", 2, np.uint64), _tables(table, odds)
    _checks.threads(threads)
    settings = _settings(tiles.shape, effort, think, time_limit, memory, weights, tables, endgames)
    (move, meaning, goal, from_table, stopped), found = _native.hint(tiles, settings)
    values = tuple(None if math.isnan(value) else value for value in found)
    best = None if values[move] is None else Move(move)
    return Hint(best, values, bool(stopped), Meaning(meaning), goal or None, bool(from_table))


def hints(
    boards: ArrayLike,
    *,
    effort: int | None = None,
    think: float | None = None,
    time_limit: float | None = None,
    memory: int | None = None,
    odds: Mapping[int, float] | None = None,
    table: Table | Sequence[Table] = (),
    endgames: str | os.PathLike[str] | None = None,
    threads: int = 0,
) -> Advice:
    """`hint`, with the same options, for boards of exponents."""
    (tables, weights), threads = _tables(table, odds), _checks.threads(threads)
    checked = _checks.boards(boards, spawns=weights)
    shape = checked.shape[-2:]
    settings = _settings(shape, effort, think, time_limit, memory, weights, tables, endgames)
    return collect(checked, lambda out: _native.hints(checked, settings, threads, out))
