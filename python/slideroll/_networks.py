"""n-tuple networks."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks, _native


@dataclass(frozen=True)
class Report:
    """How a span of games went in a training.

    Attributes:
        games: Those finished so far.
        moves: Those made so far.
        seconds: The time since the start.
        mean_score: That of the span.
        reached: For each tile that was the largest of a game in the span, the share that made it.
    """

    games: int
    moves: int
    seconds: float
    mean_score: float
    reached: dict[int, float]


class Network:
    """Estimates the score to come from an afterstate, by look-up tables over a few cells each.

    A new one is all zeros. A tile above 32768 counts as 32768.

    Args:
        shape: the rows and columns, from 1 to 8.
        tuples: lists of cells from 0 in reading order, or a text such as ``"012345 456789"``. By
            default, good ones for the shape, which on 4x4 take 256 MiB.
        odds: as in `spawn`, for training and by default for hints.

    Attributes:
        shape: The rows and columns.
        tuples: The cells of each tuple.
    """

    def __init__(
        self,
        shape: tuple[int, int] = (4, 4),
        tuples: str | Sequence[Sequence[int]] | None = None,
        *,
        odds: Mapping[int, float] | None = None,
    ) -> None:
        rows, columns = (_checks.integer(side, "a side", 1, 8) for side in shape)
        if tuples is not None and not isinstance(tuples, str):
            numbers = [[_checks.integer(cell, "a cell", 0, 63) for cell in one] for one in tuples]
            tuples = " ".join(",".join(map(str, cells)) + "," for cells in numbers)
        self._wrap(_native.Network((rows, columns), tuples, _checks.weights(odds)))

    def _wrap(self, network: _native.Network) -> None:
        self._network = network
        self.shape, self.tuples = network.describe()

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Network:
        """Reads a safetensors file of ours, or TDL2048's format if the name ends in ``.w``."""
        network = cls.__new__(cls)
        network._wrap(_native.Network.open(path))
        return network

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the file whole or not at all, in the format that `open` takes its name for."""
        self._network.save(path)

    def weights(self, index: int) -> NDArray[np.float32]:
        """A copy of one tuple's weights, in the order of `tuple_indices`."""
        return self._network.weights(_checks.integer(index, "index", 0, len(self.tuples) - 1))

    def _boards(self, boards: ArrayLike, name: str = "boards") -> NDArray[np.uint8]:
        checked = _checks.boards(boards, name, self._network.odds())
        if checked.shape[-2:] != self.shape:
            raise ValueError(f"{name} has the shape {checked.shape}; the network's is {self.shape}")
        return checked

    def values(self, boards: ArrayLike) -> NDArray[np.float32]:
        """The score to come from afterstates of exponents, with any leading axes."""
        checked = self._boards(boards)
        values = np.empty(checked.shape[:-2], np.float32)
        self._network.values(checked, values.ravel())
        return values

    def update(self, boards: ArrayLike, changes: ArrayLike) -> None:
        """Spreads each change evenly over the weights of its afterstate, for a learner of your own."""
        checked = self._boards(boards)
        amounts = np.broadcast_to(np.asarray(changes, np.float32), checked.shape[:-2])
        if not np.isfinite(amounts).all():
            raise ValueError("changes must be finite")
        self._network.update(checked, amounts.flatten())

    def train(
        self,
        games: int | None = None,
        *,
        moves: int | None = None,
        time_limit: float | None = None,
        seed: int = 0,
        threads: int = 1,
        learning_rate: float | None = None,
        td_lambda: float = 0.4,
        coherence: bool = True,
        optimistic_start: float = 0.0,
        start_boards: ArrayLike | None = None,
        report_every: int = 1000,
    ) -> list[Report]:
        """Learns by playing, and gives the learning curve. Ctrl-C keeps what has been learnt.

        With no ``games``, ``moves`` or ``time_limit``, it makes 100 million moves.

        Args:
            seed: on one thread, it always gives the same weights.
            threads: 0 stands for all cores.
            learning_rate: from 0 to 1; by default 1, or 0.1 without temporal ``coherence``.
            optimistic_start: the value of every board in a new network.
            start_boards: exponents; each game starts from a random one.
            report_every: the games in each report.
        """
        starts = np.empty((0, *self.shape), np.uint8)
        if start_boards is not None:
            starts = self._boards(start_boards, "start_boards")
        settings = {
            "games": _checks.optional(games, "games", 0),
            "moves": _checks.optional(moves, "moves", 0),
            "time_limit": _checks.seconds(time_limit),
            "seed": _checks.integer(seed, "seed", 0, _checks.MOST_U64),
            "threads": _checks.threads(threads),
            "learning_rate": learning_rate,
            "td_lambda": td_lambda,
            "coherence": bool(coherence),
            "optimistic_start": optimistic_start,
            "report_every": _checks.integer(report_every, "report_every", 1, _checks.MOST_U64),
        }
        rows = self._network.train(starts, settings)
        return [Report(row[0], row[1], row[2], row[3], dict(row[4])) for row in rows]

    def __repr__(self) -> str:
        return f"<slideroll.Network {self.shape}, tuples={self.tuples}>"
