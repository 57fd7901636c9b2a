"""The built-in player, on one board of face values or on many of exponents."""

from __future__ import annotations

import functools
import math
import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks, _native
from ._advice import Advice, Meaning, collect
from ._networks import Network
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
    table: Table | Sequence[Table], network: Network | None, odds: Mapping[int, float] | None
) -> tuple[list[_native.Table], _native._Weights]:
    """The tables, and the odds of the game: by default, those of the first, or of the network."""
    tables = table if isinstance(table, Sequence) else [table]
    if not all(isinstance(one, Table) for one in tables):
        raise TypeError("table must be a Table or a list of them; open a file with Table.open")
    own = [one._table for one in tables]
    if network is not None and not isinstance(network, Network):
        raise TypeError("network must be a Network; open a file with Network.open")
    if odds is None and own:
        return own, own[0].odds()
    return own, network._network.odds() if network and odds is None else _checks.weights(odds)


def _settings(
    shape: tuple[int, ...],
    reach: tuple[int | None, int | None, float | None],
    time_limit: float | None,
    memory: int | None,
    weights: _native._Weights,
    tables: list[_native.Table],
    endgames: str | os.PathLike[str] | None,
    network: Network | None,
) -> _native.Settings:
    if reach.count(None) < 2:
        raise ValueError("give an effort, a depth or a time to think, not both or all")
    effort, depth, think = reach
    depth = _checks.optional(depth, "depth", 0, 255)
    effort, memory = _checks.optional(effort, "effort", 0), _checks.optional(memory, "memory", 0)
    think, time_limit = _checks.seconds(think, "think"), _checks.seconds(time_limit)
    opened = None
    if endgames is not None and _native.Endgames.serve(shape, weights):
        opened = _endgames(os.path.abspath(endgames))
    elif endgames is not None:
        message = "the endgame tables serve only 4x4 with the usual odds, so the search plays"
        warnings.warn(message, stacklevel=3)
    own = network._network if network else None
    return _native.Settings(
        (effort, depth, think), time_limit, memory, weights, tables, opened, own
    )


def hint(
    board: ArrayLike,
    *,
    effort: int | None = None,
    depth: int | None = None,
    think: float | None = None,
    time_limit: float | None = None,
    memory: int | None = None,
    odds: Mapping[int, float] | None = None,
    table: Table | Sequence[Table] = (),
    endgames: str | os.PathLike[str] | None = None,
    network: Network | None = None,
    threads: int = 0,
) -> Hint:
    """The best move of the real game, where tiles spawn, and the value of each move.

    The board holds face values, so pass an observation through `face_values`.

    Args:
        effort: the search's budget of nodes for a board.
        depth: the spawns to look past, in place of an effort.
        think: seconds to search each board for, in place of an effort.
        time_limit: seconds after which the work on a board is stopped.
        memory: bytes for the search's cache; 64 MiB by default.
        odds: as in `spawn`; by default those of the first table, or of the network.
        table: exact tables. The first that fits a board and gives a move some chance answers.
        endgames: a folder for the tables that make play on 4x4 with the usual odds far stronger.
            Those that are missing are built first, which takes 2.2 GB and a few minutes.
        network: the search's evaluation. Its values are then the score to come.
        threads: each board takes one, and 0 stands for all cores. No result depends on it.
    """
    tiles, (tables, weights) = (
        _checks.array(board, "board", 2, np.uint64),
        _tables(table, network, odds),
    )
    _checks.threads(threads)
    settings = _settings(
        tiles.shape, (effort, depth, think), time_limit, memory, weights, tables, endgames, network
    )
    (move, meaning, goal, from_table, stopped), found = _native.hint(tiles, settings)
    values = tuple(None if math.isnan(value) else value for value in found)
    best = None if values[move] is None else Move(move)
    return Hint(best, values, bool(stopped), Meaning(meaning), goal or None, bool(from_table))


def hints(
    boards: ArrayLike,
    *,
    effort: int | None = None,
    depth: int | None = None,
    think: float | None = None,
    time_limit: float | None = None,
    memory: int | None = None,
    odds: Mapping[int, float] | None = None,
    table: Table | Sequence[Table] = (),
    endgames: str | os.PathLike[str] | None = None,
    network: Network | None = None,
    threads: int = 0,
) -> Advice:
    """`hint`, with the same options, for boards of exponents."""
    (tables, weights), threads = _tables(table, network, odds), _checks.threads(threads)
    checked = _checks.boards(boards, spawns=weights)
    shape = checked.shape[-2:]
    settings = _settings(
        shape, (effort, depth, think), time_limit, memory, weights, tables, endgames, network
    )
    return collect(checked, lambda out: _native.hints(checked, settings, threads, out))


class Grade(IntEnum):
    """How good a played move was."""

    FORCED = 0
    """No other move was legal."""
    BEST = 1
    NOT_PREFERRED = 2
    """Another move was preferred, by values that are only an order."""
    SLIP = 3
    """It keeps 99% or more of the best value."""
    INACCURACY = 4
    """It keeps 90% or more."""
    MISTAKE = 5
    """It keeps 75% or more."""
    BLUNDER = 6


@dataclass(frozen=True)
class Review:
    """The verdicts on some moves. Each array has their shape.

    Attributes:
        advice: What the judge would have played, and its values.
        grades: Each `Grade`.
        losses: As a chance or in points, or NaN where the values are only an order.
        shares_lost: The same as a share of the best value.
        accuracy: The product of played chance over best chance, or None if no table gave one.
    """

    advice: Advice
    grades: NDArray[np.int64]
    losses: NDArray[np.float64]
    shares_lost: NDArray[np.float64]
    accuracy: float | None


def review(
    boards: ArrayLike,
    moves: ArrayLike,
    *,
    effort: int | None = None,
    depth: int | None = None,
    memory: int | None = None,
    odds: Mapping[int, float] | None = None,
    table: Table | Sequence[Table] = (),
    endgames: str | os.PathLike[str] | None = None,
    network: Network | None = None,
    threads: int = 0,
) -> Review:
    """Judges the legal move that was played on each board of exponents, with the options of `hint`."""
    (tables, weights), threads = _tables(table, network, odds), _checks.threads(threads)
    checked = _checks.boards(boards, spawns=weights)
    played = _checks.array(moves, "moves", None, np.uint8)
    if played.shape != checked.shape[:-2]:
        raise ValueError(f"moves must have the shape {checked.shape[:-2]}, not {played.shape}")
    reach, shape = (effort, depth, None), checked.shape[-2:]
    settings = _settings(shape, reach, None, memory, weights, tables, endgames, network)
    found = []
    advice = collect(
        checked,
        lambda out: found.append(_native.review(checked, played.ravel(), settings, threads, out)),
    )
    rows, accuracy = found[0]
    grades, losses, shares = np.array(rows, np.float64).reshape(-1, 3).T.reshape(3, *played.shape)
    return Review(advice, grades.astype(np.int64), losses, shares, accuracy)
