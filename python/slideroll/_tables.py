"""Exact tables."""

from __future__ import annotations

import os
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks, _native
from ._advice import Advice, collect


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
        """Solves a board such as ``"3x3"``, a name such as ``"L3t"``, or drawings joined by ``+``.

        A drawing is like ``"XXX./XXX./..../...."``.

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

    def read(self, text: str) -> NDArray[np.uint8]:
        """The exponents of a board that has ``x`` for each large tile, or ``f`` in a 4x4 code."""
        boards = self._table.read(text)
        if len(boards) != 1:
            raise ValueError(f"expected one board, but there are {len(boards)}")
        return np.log2(np.maximum(boards[0], 1)).astype(np.uint8)

    def probe(
        self, boards: ArrayLike, *, time_limit: float | None = None, memory: int | None = None
    ) -> Advice:
        """The exact values for boards of exponents.

        A board that does not fit has NaNs, and is false in ``from_table``. Where the table gives no
        move any chance, the search picks one.

        Args:
            time_limit: seconds for working out each board that the build never reached. Past a
                limit, that board has NaNs and the search's move, and is ``stopped``.
            memory: bytes for the same; 64 MiB by default.
        """
        checked = _checks.boards(boards)
        seconds, memory = _checks.seconds(time_limit), _checks.optional(memory, "memory", 0)
        return collect(checked, lambda out: self._table.probe(checked, seconds, memory, out))

    def __repr__(self) -> str:
        return f"<slideroll.Table {self.formation!r}, goal={self.goal}>"
